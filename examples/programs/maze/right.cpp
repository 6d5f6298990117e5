// A right and fast solution. Cell (r, c) is bit r * stride + c, and a spare column parts the rows.
#include <cstdio>

typedef unsigned __int128 Cells;  // Enough for ten rows of eleven.
static Cells door, door_colour;
static int stride;

static int size(Cells cells) {
    return __builtin_popcountll(cells) + __builtin_popcountll(cells >> 64);
}

static Cells around(Cells cells) {
    return cells << 1 | cells >> 1 | cells << stride | cells >> stride;
}

static bool reaches(Cells here, Cells free, int left) {
    if (here == door || left == 0) return here == door && left == 0;
    Cells usable = door, before = 0;
    int distance = 1;
    while (!(around(usable) & here) && usable != before) {
        before = usable;
        usable |= around(usable) & free;
        distance++;
    }
    if (usable == before || distance > left) return false;
    do {
        before = usable;
        usable |= around(usable) & free;
    } while (usable != before);
    // The steps alternate in colour, and the last is on the door.
    if (size(usable & door_colour) < (left + 1) / 2) return false;
    if (size(usable & ~door_colour) < left / 2) return false;
    for (Cells moves = around(here) & usable; moves; moves &= moves - 1) {
        Cells next = moves & -moves;
        if (reaches(next, usable ^ next, left - 1)) return true;
    }
    return false;
}

int main() {
    int rows, cols, steps;
    char line[64];
    while (scanf("%d %d %d", &rows, &cols, &steps) == 3 && rows) {
        Cells start = 0, free = 0, even = 0;
        stride = cols + 1;
        for (int r = 0; r < rows && scanf("%63s", line) == 1; r++)
            for (int c = 0; c < cols; c++) {
                Cells cell = (Cells)1 << (r * stride + c);
                if (line[c] == 'S') start = cell;
                if (line[c] == 'D') door = cell;
                if (line[c] == '.' || line[c] == 'D') free |= cell;
                if ((r + c) % 2 == 0) even |= cell;
            }
        door_colour = door & even ? even : ~even;
        bool parity_fits = (steps % 2 == 0) == ((start & door_colour) != 0);
        puts(parity_fits && reaches(start, free, steps) ? "YES" : "NO");
    }
}
