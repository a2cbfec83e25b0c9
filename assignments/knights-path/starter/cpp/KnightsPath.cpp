// Knight's Path. This plays the game, but has none of its rules: handout.md says what to add.

#include <iomanip>
#include <iostream>
#include <vector>

const int SIDE = 8;

// The number of each square's visit, or 0. The square in a row and a column is at SIDE * row + col.
using Board = std::vector<int>;

void show(const Board& board) {
    for (int row = 0; row < SIDE; row++) {
        for (int col = 0; col < SIDE; col++) {
            int visit = board.at(SIDE * row + col);
            if (visit == 0) {
                std::cout << "  .";
            } else {
                std::cout << std::setw(3) << visit;
            }
        }
        std::cout << '\n';
    }
}

// Write this function. It returns true if the knight has no legal move. Name the parameters when you need them.
bool stuck(const Board& /* board */, int /* position */) {
    return false;
}

int main() {
    int row = 0;
    int col = 0;
    std::cout << "Start (row col): ";
    if (!(std::cin >> row >> col)) {
        return 0;
    }
    Board board(SIDE * SIDE, 0);
    int position = SIDE * row + col;
    int visits = 1;
    board.at(position) = visits;

    while (!stuck(board, position)) {
        show(board);
        visits++;
        int rowOffset = 0;
        int colOffset = 0;
        std::cout << "Move (row offset, column offset): ";
        if (!(std::cin >> rowOffset >> colOffset)) {
            return 0;
        }
        // This makes every move, even an illegal one. Change it to check the move first.
        position += SIDE * rowOffset + colOffset;
        board.at(position) = visits;
    }
    show(board);
    std::cout << "The knight is stuck after " << visits << " squares.\n";
}
