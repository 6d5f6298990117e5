/* What a program's own C library had. Our copy of the program calls these in its place. */
#ifndef TEMPTER_SUPPLIES
#define TEMPTER_SUPPLIES
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The standard streams stay as they are. */
static FILE *tempter_freopen(const char *name, const char *mode, FILE *stream) { return stream; }

/* It takes a size after each %s, %c and %[, which scanf would mistake for the next target. */
static int tempter_scanf_s(const char *format, ...) {
    void *to[8] = {0};
    int count = 0;
    const char *at = format;
    va_list arguments;
    va_start(arguments, format);
    while (count < 8 && (at = strchr(at, '%')) && *++at) {
        if (*at == '%' || *at == '*') { at++; continue; }
        at += strspn(at, "0123456789hlL");
        to[count++] = va_arg(arguments, void *);
        if (strchr("sc[", *at)) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7]);
}

static char *tempter_gets(char *line) {
    char *end = line;
    int next = getchar();
    if (next == EOF) return NULL;
    for (; next != EOF && next != '\n'; next = getchar()) *end++ = (char)next;
    *end = '\0';
    return line;
}

/* In C++ its size may be left out. */
static char *tempter_gets_s(char *line, ...) { return tempter_gets(line); }

#endif
