// Reads commands, and calls the student's list for each. If the lines between a `begin` and its `end` do
// not build with a student's class, the grader leaves them out, and the other commands still earn points.
#include <iostream>
#include <string>

#include "list.h"

static int read_number() {
    int number = 0;
    std::cin >> number;
    return number;
}

int main() {
    List list;
    std::string command;
    while (std::cin >> command) {
        if (command == "append") {
            list.append(read_number());
        }
        if (command == "print") {
            std::cout << "size " << list.size() << ":";
            for (int index = 0; index < list.size(); index++) {
                std::cout << " " << list.at(index);
            }
            std::cout << std::endl;
        }
        // begin remove: bool remove(int value)
        if (command == "remove") {
            std::cout << (list.remove(read_number()) ? "removed" : "not found") << std::endl;
        }
        // end remove
        // begin reverse: void reverse()
        if (command == "reverse") {
            list.reverse();
        }
        // end reverse
    }
}
