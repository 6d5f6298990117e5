// The exercise's algorithm: check the Manhattan distance and its parity, then backtrack.
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

struct Maze {
    int height, width, steps;
    std::vector<std::string> rows;

    std::pair<int, int> find(char symbol) const {
        int row = 0;
        while (rows[row].find(symbol) == std::string::npos) ++row;
        return {row, static_cast<int>(rows[row].find(symbol))};
    }

    bool is_open(int row, int col) const {
        return 0 <= row && row < height && 0 <= col && col < width && rows[row][col] != 'X';
    }

    bool walk(int row, int col, int left) {
        const char symbol = rows[row][col];
        if (left == 0) return symbol == 'D';
        rows[row][col] = 'X';
        const bool found = step_to(row + 1, col, left) || step_to(row - 1, col, left) ||
                           step_to(row, col - 1, left) || step_to(row, col + 1, left);
        rows[row][col] = symbol;
        return found;
    }

    bool step_to(int row, int col, int left) {
        return is_open(row, col) && walk(row, col, left - 1);
    }

    bool has_path() {
        const auto [row, col] = find('S');
        const auto [door_row, door_col] = find('D');
        const int spare = steps - std::abs(row - door_row) - std::abs(col - door_col);
        return spare >= 0 && spare % 2 == 0 && walk(row, col, steps);
    }
};

int main() {
    Maze maze;
    while (std::cin >> maze.height >> maze.width >> maze.steps && maze.height) {
        maze.rows.resize(maze.height);
        for (auto& row : maze.rows) std::cin >> row;
        std::cout << (maze.has_path() ? "YES\n" : "NO\n");
    }
}
