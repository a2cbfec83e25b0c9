#include <array>
#include <cstdio>
#include <vector>

using Board = std::vector<std::vector<int>>;

const std::array<std::array<int, 2>, 8> moves{
    {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};

bool is_free(const Board& board, int row, int col) {
    const int side = static_cast<int>(board.size());
    return row >= 0 && row < side && col >= 0 && col < side && board[row][col] == 0;
}

void print(const Board& board) {
    for (const auto& row : board) {
        for (const int number : row) std::printf("%3d", number);
        std::printf("\n");
    }
}

bool step(const Board& board, int& row, int& col) {
    for (const auto [down, across] : moves) {
        if (is_free(board, row + down, col + across)) {
            row += down;
            col += across;
            return true;
        }
    }
    return false;
}

int main() {
    int row = 0, col = 0, number = 1;
    if (std::scanf("%d %d", &row, &col) != 2) return 1;
    Board board(8, std::vector<int>(8, 0));
    board[row][col] = number;
    while (step(board, row, col)) board[row][col] = ++number;
    print(board);
}
