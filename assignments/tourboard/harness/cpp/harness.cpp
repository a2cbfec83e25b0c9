// Makes the calls that the grader names, on a student's TourBoard, and prints what each answers.
//
// To fit another interface, edit the lines between each `begin` and its `end`, and the declaration after
// the colon, which students are shown. A part that does not compile is left out, and costs only the cases
// that need it. docs/judges.md lists the calls and their answers.
#include <iostream>

#include <cstdio>
#include <new>
#include <string>
#include <vector>

namespace harness {

struct Call {
    std::string name;
    int a, b;
};

// The marks keep whatever the class itself prints from being taken for an answer.
void say(const char *mark, const std::string &text) {
    std::cout.flush();
    std::printf("\n@@%s %s\n", mark, text.c_str());
    std::fflush(stdout);
}

void calling(const std::string &code) { say("call", code); }
void answer(const std::string &text) { say("answer", text); }
std::string truth(bool value) { return value ? "true" : "false"; }
std::string visit(long number) { return number == -1 ? "none" : std::to_string(number); }
std::string both(long a, long b) { return "(" + std::to_string(a) + ", " + std::to_string(b) + ")"; }

// A student's own Point may keep its coordinates private.
template <class P> auto shown(P point, int) -> decltype(both(point.x, point.y)) { return both(point.x, point.y); }
template <class P> auto shown(P point, long) -> decltype(both(point.getX(), point.getY())) {
    return both(point.getX(), point.getY());
}

// Not zero, so that a square that is never set shows on every run, unless the grader asks for `zeros`.
char unset = 99;

// With room to spare for a board that overruns its array.
void *used_memory(std::size_t size) {
    const std::size_t room = size + 65536;
    volatile char *memory = static_cast<char *>(::operator new(room));
    for (std::size_t at = 0; at < room; ++at) memory[at] = at % 4 == 0 ? unset : 0;
    return const_cast<char *>(memory);
}

void make(const Call &call);

}  // namespace harness

int main() {
    std::vector<harness::Call> calls;
    for (harness::Call call; std::cin >> call.name >> call.a >> call.b && call.name != "end";) calls.push_back(call);
    for (const harness::Call &call : calls) harness::make(call);
}

// begin header: tourboard.h
#include "tourboard.h"
// end header

void harness::make(const Call &call) {
    const std::string pair = both(call.a, call.b);
    if (call.name == "zeros") unset = 0;
    if (call.name == "moves") {
        // begin moves: const Move MOVES[8]
        calling("MOVES");
        std::string all;
        for (const auto &step : MOVES) all += shown(step, 0) + " ";
        answer(all);
        // end moves
        return;
    }
    // begin new: TourBoard(int rows, int cols)
    static TourBoard *board = nullptr;
    if (call.name == "new") {
        calling("TourBoard board" + pair);
        board = nullptr;
        try {
            board = ::new (used_memory(sizeof(TourBoard))) TourBoard(call.a, call.b);
        } catch (...) {
        }
        answer(board ? "accepted" : "refused");
    }
    if (!board) return;
    // begin size: int rows() const, int cols() const
    if (call.name == "size") {
        calling("board.rows(), board.cols()");
        answer(both(board->rows(), board->cols()));
    }
    // end size
    // begin number: int visitNumber(Point square) const
    if (call.name == "number") {
        calling("board.visitNumber(Point" + pair + ")");
        answer(visit(board->visitNumber(Point{call.a, call.b})));
    }
    // end number
    // begin place: bool place(Point start)
    if (call.name == "place") {
        calling("board.place(Point" + pair + ")");
        answer(board->place(Point{call.a, call.b}) ? "accepted" : "refused");
    }
    // end place
    // begin position: Point position() const
    if (call.name == "position") {
        calling("board.position()");
        answer(shown(board->position(), 0));
    }
    // end position
    // begin legal: bool isLegal(Move step) const
    if (call.name == "legal") {
        calling("board.isLegal(Move" + pair + ")");
        answer(truth(board->isLegal(Point{call.a, call.b})));
    }
    // end legal
    // begin move: bool makeMove(Move step)
    if (call.name == "move") {
        calling("board.makeMove(Move" + pair + ")");
        answer(board->makeMove(Point{call.a, call.b}) ? "accepted" : "refused");
    }
    // end move
    // begin undo: void undo()
    if (call.name == "undo") {
        calling("board.undo()");
        board->undo();
        answer("done");
    }
    // end undo
    // begin complete: bool isComplete() const
    if (call.name == "complete") {
        calling("board.isComplete()");
        answer(truth(board->isComplete()));
    }
    // end complete
    // begin print: void print() const
    if (call.name == "print") {
        calling("board.print()");
        board->print();
        answer("done");
    }
    // end print
    // end new
}
