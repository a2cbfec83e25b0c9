#include <cstdlib>
#include <iostream>
#include <vector>

// `columns` has the column of the queen in each row so far.
bool is_safe(const std::vector<int>& columns, int column) {
    const int row = static_cast<int>(columns.size());
    for (int above = 0; above < row; above++) {
        if (columns[above] == column || std::abs(columns[above] - column) == row - above) {
            return false;
        }
    }
    return true;
}

bool place_the_rest(std::vector<int>& columns, int size) {
    if (static_cast<int>(columns.size()) == size) {
        return true;
    }
    for (int column = 0; column < size; column++) {
        if (is_safe(columns, column)) {
            columns.push_back(column);
            if (place_the_rest(columns, size)) {
                return true;
            }
            columns.pop_back();
        }
    }
    return false;
}

int main() {
    int size = 0;
    std::cin >> size;
    std::vector<int> columns;
    if (!place_the_rest(columns, size)) {
        std::cout << "No solution\n";
        return 0;
    }
    for (const int queen : columns) {
        for (int column = 0; column < size; column++) {
            std::cout << (column == queen ? "Q " : ". ");
        }
        std::cout << '\n';
    }
}
