// Wrong in the seed format: rows and columns are swapped.
#include <stdio.h>

static int label[128][128], tiles;

static void cover(int top, int left, int side, int row, int col) {
    if (side <= 1) return;
    int half = side / 2, tile = ++tiles;
    int holed = 2 * (row >= top + half) + (col >= left + half);
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int down = quadrant / 2, across = quadrant % 2;
        int r = quadrant == holed ? row : top + half - 1 + down;
        int c = quadrant == holed ? col : left + half - 1 + across;
        if (quadrant != holed) label[r][c] = tile;
        cover(top + down * half, left + across * half, half, r, c);
    }
}

int main(void) {
    int row, col, side;
    while (scanf("%d %d %d", &col, &row, &side) == 3) {
        tiles = label[row][col] = 0;
        cover(0, 0, side, row, col);
        for (int r = 0; r < side; r++)
            for (int c = 0; c < side; c++) printf("%d%c", label[r][c], c + 1 < side ? ' ' : '\n');
    }
    return 0;
}
