// Finds a knight's tour. handout.md says what the program must do. Run `grader check` as you go.
#include <iostream>

#include "tourboard.h"

// Whether the path on the board can be made into a tour. If it can, the board is left holding that tour.
// Take the parameter's name out of its /* comment */ when you come to use it.
bool solveProblem(TourBoard & /* board */) {
    return false;
}

int main() {
    int rows = 0;
    int cols = 0;
    Point start;
    std::cout << "Rows: ";
    std::cin >> rows;
    std::cout << "Columns: ";
    std::cin >> cols;
    std::cout << "Start, as (x, y): ";
    std::cin >> start;

    // In place of the next line: check the input, make a board, place the knight, search, and print the answer.
    std::cout << "The search goes here.\n";
    return 0;
}
