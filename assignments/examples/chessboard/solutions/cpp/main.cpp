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

int onward_moves(const Board& board, int row, int col) {
    int count = 0;
    for (const auto [down, across] : moves) count += is_free(board, row + down, col + across);
    return count;
}

void walk(Board& board, int row, int col) {
    for (int number = 1;; number++) {
        board[row][col] = number;
        int fewest = 9, best_row = row, best_col = col;
        for (const auto [down, across] : moves) {
            if (!is_free(board, row + down, col + across)) continue;
            const int onward = onward_moves(board, row + down, col + across);
            if (onward < fewest) {
                fewest = onward;
                best_row = row + down;
                best_col = col + across;
            }
        }
        if (fewest == 9) return;
        row = best_row;
        col = best_col;
    }
}

int main() {
    int col = 0, row = 0;
    if (std::scanf("%d %d", &col, &row) != 2) return 1;
    Board board(8, std::vector<int>(8, 0));
    walk(board, row - 1, col - 1);
    print(board);
}
