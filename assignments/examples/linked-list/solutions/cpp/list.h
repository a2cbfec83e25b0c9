#ifndef LIST_H
#define LIST_H

// A list of whole numbers, kept in nodes that point to one another.
class List {
public:
    List();
    ~List();
    // The tests never copy a list.
    List(const List&) = delete;
    List& operator=(const List&) = delete;

    void append(int value);
    int size() const;
    int at(int index) const;
    bool remove(int value);
    void reverse();

private:
    struct Node {
        int value;
        Node* next;
    };
    Node* m_head;
};

#endif
