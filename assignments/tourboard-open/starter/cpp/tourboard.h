// A chessboard that records a knight's path. See handout.md.
#ifndef TOURBOARD_H
#define TOURBOARD_H

#include "point.h"

// A Point that is used as an offset.
typedef Point Move;

// You may write the array of the knight's eight moves here, or leave it for part 2.

class TourBoard {
public:
    TourBoard(int rows, int cols);

    // Declare the methods that you will want in part 2.

private:
    int m_rows;
    int m_cols;
    int m_board[15][15];
};

#endif
