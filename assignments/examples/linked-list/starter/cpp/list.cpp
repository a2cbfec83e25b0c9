#include "list.h"

// handout.md says what each method must do.

List::List() : m_head(nullptr) {}

List::~List() {}

void List::append(int value) {}

int List::size() const {
    return -1;
}

int List::at(int index) const {
    return 0;
}

bool List::remove(int value) {
    return false;
}

void List::reverse() {}
