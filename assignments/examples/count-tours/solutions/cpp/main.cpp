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

int count_tours(Board& board, int row, int col, int number) {
    if (number == static_cast<int>(board.size() * board.size())) return 1;
    board[row][col] = number;
    int count = 0;
    for (const auto [down, across] : moves) {
        if (is_free(board, row + down, col + across)) {
            count += count_tours(board, row + down, col + across, number + 1);
        }
    }
    board[row][col] = 0;
    return count;
}

int main() {
    int side = 0, row = 0, col = 0;
    if (std::scanf("%d %d %d", &side, &row, &col) != 3) return 1;
    Board board(side, std::vector<int>(side, 0));
    std::printf("There are %d tours.\n", count_tours(board, row, col, 1));
}
