// Wrong: 36 cells do not fit in a mask of 32 bits, so the last four share bits with the first.
#include <stdio.h>
#include <stdlib.h>

static char grid[10][10];
static unsigned seen;
static int rows, cols, door_row, door_col;

static unsigned bit(int r, int c) { return 1u << (r * cols + c) % 32; }

static int reaches(int r, int c, int left) {
    static const int down[] = {1, 0, -1, 0}, across[] = {0, 1, 0, -1};
    int spare = left - abs(r - door_row) - abs(c - door_col);
    if (spare < 0 || spare % 2) return 0;
    if (grid[r][c] == 'D') return left == 0;
    for (int way = 0; way < 4; way++) {
        int nr = r + down[way], nc = c + across[way];
        if (nr < 0 || nc < 0 || nr >= rows || nc >= cols) continue;
        if (grid[nr][nc] == 'X' || seen & bit(nr, nc)) continue;
        seen |= bit(nr, nc);
        if (reaches(nr, nc, left - 1)) return 1;
        seen &= ~bit(nr, nc);
    }
    return 0;
}

int main(void) {
    int steps, start_row = 0, start_col = 0;
    while (scanf("%d %d %d", &rows, &cols, &steps) == 3 && rows) {
        for (int r = 0; r < rows && scanf("%9s", grid[r]) == 1; r++)
            for (int c = 0; c < cols; c++) {
                if (grid[r][c] == 'S') start_row = r, start_col = c;
                if (grid[r][c] == 'D') door_row = r, door_col = c;
            }
        seen = bit(start_row, start_col);
        puts(reaches(start_row, start_col, steps) ? "YES" : "NO");
    }
    return 0;
}
