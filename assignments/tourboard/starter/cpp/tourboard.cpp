// Replace each body with your own, from the top down, and run `grader check` as you go.
// Take a parameter's name out of its /* comment */ when you need it.
#include "tourboard.h"

#include <iostream>

// One is given. Add the other seven, in any order.
const Move MOVES[8] = {Move(2, 1)};

// An empty board, with no side above MAX_SIDE.
TourBoard::TourBoard(int /* rows */, int /* cols */) {}

int TourBoard::rows() const {
    return 0;
}

int TourBoard::cols() const {
    return 0;
}

// 1 for the start, 0 for a square that has not been visited, and -1 off the board.
int TourBoard::visitNumber(Point /* square */) const {
    return 0;
}

// Puts the knight on its first square. Rejects a square off the board, and a second knight.
bool TourBoard::place(Point /* start */) {
    return false;
}

// Where the knight stands.
Point TourBoard::position() const {
    return Point(0, 0);
}

// Whether the knight may make this move now.
bool TourBoard::isLegal(Move /* step */) const {
    return false;
}

// Moves the knight and numbers its new square. A move that is not legal changes nothing.
bool TourBoard::makeMove(Move /* step */) {
    return false;
}

// Undoes the last move, or removes the knight if it has not moved.
void TourBoard::undo() {}

// Whether every square has been visited.
bool TourBoard::isComplete() const {
    return false;
}

// Prints the numbers with one row on each line, with (0, 0) at the bottom left.
void TourBoard::print() const {}
