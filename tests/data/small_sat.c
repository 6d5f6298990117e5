/* A small CDCL solver, with faults to plant: `small_sat FAULT FILE`. With `none` it is right.
 * Literal 2v is the variable v, and 2v + 1 is its negation. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_VARIABLES (1 << 20)

typedef struct { int size, literals[]; } Clause;
typedef struct { Clause **clauses; int size, room; } Watchers;

static const char *fault;
static int variables, assigned, propagated, level, conflicts, clauses;
static signed char value[2 * MOST_VARIABLES], phase[MOST_VARIABLES], seen[2 * MOST_VARIABLES];
static int level_of[MOST_VARIABLES], trail[MOST_VARIABLES], buffer[MOST_VARIABLES];
static double activity[MOST_VARIABLES], bump = 1;
static Clause *reason[MOST_VARIABLES];
static Watchers watchers[2 * MOST_VARIABLES];

static int planted(const char *name) { return !strcmp(fault, name); }

static void unsatisfiable(void) {
    puts("s UNSATISFIABLE");
    exit(20);
}

static void assign(int literal, Clause *why) {
    value[literal] = 1, value[literal ^ 1] = -1;
    level_of[literal / 2] = level, reason[literal / 2] = why;
    trail[assigned++] = literal;
}

static void watch(int literal, Clause *clause) {
    Watchers *list = &watchers[literal];
    if (list->size == list->room)
        list->clauses = realloc(list->clauses, (list->room += list->room + 4) * sizeof clause);
    list->clauses[list->size++] = clause;
}

static Clause *store(int size) {
    Clause *clause = malloc(sizeof *clause + size * sizeof(int));
    clause->size = size;
    memcpy(clause->literals, buffer, size * sizeof(int));
    watch(buffer[0], clause), watch(buffer[1], clause);
    return clause;
}

static void add_original(int given) {
    int size = 0, always_holds = 0;
    for (int i = 0; i < given; i++) {
        int literal = buffer[i];
        always_holds |= seen[literal ^ 1] || (seen[literal] && planted("repeated-literal"));
        if (!seen[literal]) seen[buffer[size++] = literal] = 1;
    }
    for (int i = 0; i < size; i++) seen[buffer[i]] = 0;
    if (++clauses > 5000 && planted("clause-limit")) abort();
    if (always_holds && planted("tautology")) size = size > 2 ? 2 : 1;
    else if (always_holds || (size > 8 && planted("long-clause"))) return;
    if (size == 0 || (size == 1 && value[buffer[0]] < 0 && !planted("unit-clash"))) unsatisfiable();
    if (size > 1) store(size);
    else if (!value[buffer[0]]) assign(buffer[0], NULL);
}

static void read_formula(FILE *file) {
    int size = 0, number, declared;
    if (fscanf(file, "p cnf %d %d", &variables, &declared) != 2) exit(1);
    if (planted("last-clause")) declared--;
    while (declared && fscanf(file, "%d", &number) == 1) {
        int variable = planted("variable-limit") ? (abs(number) - 1) % 4096 + 1 : abs(number);
        if (number) buffer[size++] = 2 * variable + (number < 0), activity[variable] = 1;
        else add_original(size), size = 0, declared--;
    }
}

static Clause *propagate(void) {
    while (propagated < assigned) {
        int lost = trail[propagated++] ^ 1;
        Watchers *list = &watchers[lost];
        for (int i = 0; i < list->size; i++) {
            Clause *clause = list->clauses[i];
            int *literals = clause->literals, free = 2;
            if (literals[0] == lost) literals[0] = literals[1], literals[1] = lost;
            if (value[literals[0]] > 0) continue;
            while (free < clause->size && value[literals[free]] < 0) free++;
            if (free < clause->size) {
                literals[1] = literals[free], literals[free] = lost;
                watch(literals[1], clause);
                list->clauses[i--] = list->clauses[--list->size];
            } else if (!value[literals[0]]) {
                assign(literals[0], clause);
            } else {
                if (planted("lost-watches")) list->size = i + 1;
                return clause;
            }
        }
    }
    return NULL;
}

static void backtrack(int to) {
    while (assigned && level_of[trail[assigned - 1] / 2] > to) {
        int literal = trail[--assigned];
        value[literal] = value[literal ^ 1] = 0, phase[literal / 2] = !(literal & 1);
    }
    level = to;
    if (propagated > assigned) propagated = assigned;
}

/* Resolve back to the first unique implication point, jump back, and assert it. */
static void learn(Clause *clause) {
    int size = 1, open = 0, place = assigned, pivot = 0;
    do {
        for (int i = pivot != 0; i < clause->size; i++) {
            int literal = clause->literals[i], variable = literal / 2;
            if (seen[variable] || !level_of[variable]) continue;
            seen[variable] = 1, activity[variable] += bump;
            if (level_of[variable] == level) open++;
            else buffer[size++] = literal;
        }
        while (!seen[(pivot = trail[--place]) / 2]) {}
        seen[pivot / 2] = 0, clause = reason[pivot / 2];
    } while (--open);
    buffer[0] = pivot ^ 1;
    for (int i = 1; i < size; i++) seen[buffer[i] / 2] = 0;
    if (size > 3 && planted("short-learnt-clause")) size--;
    if (size == 2 && planted("binary-as-unit")) size--;
    for (int i = 2; i < size; i++)
        if (level_of[buffer[i] / 2] > level_of[buffer[1] / 2]) {
            int higher = buffer[i];
            buffer[i] = buffer[1], buffer[1] = higher;
        }
    backtrack(size > 1 ? level_of[buffer[1] / 2] : 0);
    assign(buffer[0], size > 1 ? store(size) : NULL);
    if ((bump *= 1.05) > 1e100) {
        for (int v = 1; v <= variables; v++) activity[v] = activity[v] ? activity[v] / 1e100 + 1e-100 : 0;
        bump /= 1e100;
    }
}

/* A variable in no clause has no activity, and is never chosen. */
static int decide(void) {
    int best = 0;
    for (int v = 1; v <= variables; v++)
        if (!value[2 * v] && activity[v] > activity[best]) best = v;
    if (best) level++, assign(2 * best + !phase[best], NULL);
    return best;
}

int main(int count, char **arguments) {
    if (count != 3) return 1;
    fault = arguments[1];
    read_formula(fopen(arguments[2], "r"));
    for (Clause *conflict; (conflict = propagate()) || decide();) {
        if (!conflict) continue;
        conflicts++;
        if (!level || (conflicts > 100 && planted("unsat-after-100"))) unsatisfiable();
        if (conflicts > 2000 && planted("unsat-after-2000")) unsatisfiable();
        learn(conflict);
        if (conflicts % 200 == 0) backtrack(0);
    }
    printf("s SATISFIABLE\nv");
    for (int v = 1; v <= variables; v++) printf(" %d", value[2 * v] > 0 ? v : -v);
    puts(" 0");
    return 10;
}
