#include "tourboard.h"

TourBoard::TourBoard(int rows, int cols) {
    // Give the board its size, at most 15 a side, and set every square to 0. Then remove these two lines.
    (void)rows;
    (void)cols;
}
