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

void explore(Board& board, int row, int col, int number) {
    board[row][col] = number;
    if (number == static_cast<int>(board.size() * board.size())) {
        print(board);
        std::printf("\n");
    }
    for (const auto [down, across] : moves) {
        if (is_free(board, row + down, col + across)) {
            explore(board, row + down, col + across, number + 1);
        }
    }
    board[row][col] = 0;
}

int main() {
    int side = 0, row = 0, col = 0;
    if (std::scanf("%d %d %d", &side, &row, &col) != 3) return 1;
    Board board(side, std::vector<int>(side, 0));
    explore(board, row, col, 1);
}
