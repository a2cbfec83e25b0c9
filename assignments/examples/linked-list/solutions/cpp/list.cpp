#include "list.h"

List::List() : m_head(nullptr) {}

List::~List() {
    while (m_head != nullptr) {
        Node* first = m_head;
        m_head = first->next;
        delete first;
    }
}

void List::append(int value) {
    Node** link = &m_head;
    while (*link != nullptr) {
        link = &(*link)->next;
    }
    *link = new Node{value, nullptr};
}

int List::size() const {
    int count = 0;
    for (const Node* node = m_head; node != nullptr; node = node->next) {
        count++;
    }
    return count;
}

int List::at(int index) const {
    const Node* node = m_head;
    for (int step = 0; step < index; step++) {
        node = node->next;
    }
    return node->value;
}

bool List::remove(int value) {
    for (Node** link = &m_head; *link != nullptr; link = &(*link)->next) {
        if ((*link)->value == value) {
            Node* found = *link;
            *link = found->next;
            delete found;
            return true;
        }
    }
    return false;
}

void List::reverse() {
    Node* reversed = nullptr;
    while (m_head != nullptr) {
        Node* first = m_head;
        m_head = first->next;
        first->next = reversed;
        reversed = first;
    }
    m_head = reversed;
}
