// One tile at the centre gives each quadrant a hole of its own.
#include <cstdio>
#include <vector>

static std::vector<std::vector<int>> label;
static int tiles;

static void cover(int top, int left, int side, int row, int col) {
    if (side == 1) return;
    int half = side / 2, tile = ++tiles;
    int holed = 2 * (row >= top + half) + (col >= left + half);
{% if judge.name == "luogu" %}
    printf("%d %d %d\n", top + half + (holed < 2), left + half + (holed % 2 == 0), holed + 1);
{% endif %}
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int down = quadrant / 2, across = quadrant % 2;
        int r = quadrant == holed ? row : top + half - 1 + down;
        int c = quadrant == holed ? col : left + half - 1 + across;
        if (quadrant != holed) label[r][c] = tile;
        cover(top + down * half, left + across * half, half, r, c);
    }
}

int main() {
    int row, col, {{ "k" if "{k}" in judge.template else "side" }};
    while (scanf("%d %d %d", {{ judge.template.split() | join(", ") | replace("{", "&") | replace("}", "") }}) == 3) {
{% if "{k}" in judge.template %}
        int side = 1 << k;
{% endif %}
        label.assign(side, std::vector<int>(side, {{ judge.labels.hole }}));
        tiles = 0;
        cover(0, 0, side, {{ "side - row" if judge.from_bottom else "row - %d" % judge.origin }}, col - {{ judge.origin }});
{% if judge.name != "luogu" %}
        for (auto &line : label)
            for (int c = 0; c < side; c++) printf("%d%c", line[c], c + 1 < side ? ' ' : '\n');
{% endif %}
    }
}
