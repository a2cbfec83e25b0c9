// Finds a knight's tour. handout.md says what the program must do. Run `grader check` as you go.
#include <iostream>

#include "tourboard.h"

// Returns true if the path on the board can be extended to a tour. The board then holds that tour.
// Take the parameter's name out of its /* comment */ when you need it.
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

    // Replace the next line with your code: check the input, make a board, place the knight, search, and print the answer.
    std::cout << "The search goes here.\n";
    return 0;
}
