// Wrong: the start is never marked as visited.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char grid[10][10], seen[10][10];
static int rows, cols, door_row, door_col;

static int reaches(int r, int c, int left) {
    static const int down[] = {1, 0, -1, 0}, across[] = {0, 1, 0, -1};
    int spare = left - abs(r - door_row) - abs(c - door_col);
    if (spare < 0 || spare % 2) return 0;
    if (grid[r][c] == 'D') return left == 0;
    for (int way = 0; way < 4; way++) {
        int nr = r + down[way], nc = c + across[way];
        if (nr < 0 || nc < 0 || nr >= rows || nc >= cols) continue;
        if (grid[nr][nc] == 'X' || seen[nr][nc]) continue;
        seen[nr][nc] = 1;
        if (reaches(nr, nc, left - 1)) return 1;
        seen[nr][nc] = 0;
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
        memset(seen, 0, sizeof seen);
        puts(reaches(start_row, start_col, steps) ? "YES" : "NO");
    }
    return 0;
}
