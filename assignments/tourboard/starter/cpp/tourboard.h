// A chessboard that records a knight's path. handout.md says what each method must do.
#ifndef TOURBOARD_H
#define TOURBOARD_H

#include "point.h"

// A Point that is used as an offset.
typedef Point Move;

// The most rows, and the most columns, that a board can have.
const int MAX_SIDE = 15;

// The knight's eight moves.
extern const Move MOVES[8];

class TourBoard {
public:
    TourBoard(int rows, int cols);

    int rows() const;
    int cols() const;
    int visitNumber(Point square) const;
    Point position() const;
    bool isLegal(Move step) const;
    bool isComplete() const;
    void print() const;

    bool place(Point start);
    bool makeMove(Move step);
    void undo();

private:
    // Declare m_rows, m_cols and the array m_board here, and whatever else you need.
};

#endif
