// Makes the calls that the grader names, on a student's TourBoard, and prints what each answers.
//
// To fit another interface, edit the lines between each `begin` and its `end`, and the declaration after
// the colon, which students are shown. A part that does not compile is left out, and costs only the cases
// that need it. docs/judges.md lists the calls and their answers.
//
// It is compiled again whenever the student's header changes, so it keeps to `printf`, which compiles quickly.
#include <iostream>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>
// For a header that counts on its own source file to have included it.
#include <vector>

namespace harness {

struct Call {
    char name[16];
    int a, b;
    Call *next;

    bool is(const char *other) const { return std::strcmp(name, other) == 0; }
};

// The marks keep whatever the class itself prints from being taken for an answer.
void say(const char *format, ...) {
    std::cout.flush();
    std::va_list values;
    va_start(values, format);
    std::vprintf(format, values);
    va_end(values);
    std::fflush(stdout);
}

// `code` may have a %d for each of the call's two numbers.
void calling(const Call &call, const char *code) {
    char filled[200];
    std::snprintf(filled, sizeof filled, code, call.a, call.b);
    say("\n@@call %s\n", filled);
}

void answer(const char *text) { say("\n@@answer %s\n", text); }
void answer_truth(bool value) { answer(value ? "true" : "false"); }
void answer_visit(long number) { number == -1 ? answer("none") : say("\n@@answer %ld\n", number); }
void answer_both(long a, long b) { say("\n@@answer (%ld, %ld)\n", a, b); }

struct Both {
    long x, y;

    Both(long x, long y) : x(x), y(y) {}
};

// A student's own Point may keep its coordinates private.
template <class P> auto both(P point, int) -> decltype(Both(point.x, point.y)) { return Both(point.x, point.y); }
template <class P> auto both(P point, long) -> decltype(Both(point.getX(), point.getY())) {
    return Both(point.getX(), point.getY());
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
    // All are read first, since the class may read input too.
    harness::Call *first = nullptr, **last = &first, call = {};
    while (std::scanf("%15s %d %d", call.name, &call.a, &call.b) == 3 && !call.is("end")) {
        *last = new harness::Call(call);
        last = &(*last)->next;
    }
    for (const harness::Call *each = first; each; each = each->next) harness::make(*each);
}

// begin header: tourboard.h
#include "tourboard.h"
// end header

void harness::make(const Call &call) {
    if (call.is("zeros")) unset = 0;
    if (call.is("moves")) {
        // begin moves: const Move MOVES[8]
        calling(call, "MOVES");
        std::string all;
        for (const auto &step : MOVES) {
            char pair[50];
            std::snprintf(pair, sizeof pair, "(%ld, %ld) ", both(step, 0).x, both(step, 0).y);
            all += pair;
        }
        answer(all.c_str());
        // end moves
        return;
    }
    // begin new: TourBoard(int rows, int cols)
    static TourBoard *board = nullptr;
    if (call.is("new")) {
        calling(call, "TourBoard board(%d, %d)");
        board = nullptr;
        try {
            board = ::new (used_memory(sizeof(TourBoard))) TourBoard(call.a, call.b);
        } catch (...) {
        }
        answer(board ? "accepted" : "refused");
    }
    if (!board) return;
    // begin size: int rows() const, int cols() const
    if (call.is("size")) {
        calling(call, "board.rows(), board.cols()");
        answer_both(board->rows(), board->cols());
    }
    // end size
    // begin number: int visitNumber(Point square) const
    if (call.is("number")) {
        calling(call, "board.visitNumber(Point(%d, %d))");
        answer_visit(board->visitNumber(Point{call.a, call.b}));
    }
    // end number
    // begin place: bool place(Point start)
    if (call.is("place")) {
        calling(call, "board.place(Point(%d, %d))");
        answer(board->place(Point{call.a, call.b}) ? "accepted" : "refused");
    }
    // end place
    // begin position: Point position() const
    if (call.is("position")) {
        calling(call, "board.position()");
        const Both square = both(board->position(), 0);
        answer_both(square.x, square.y);
    }
    // end position
    // begin legal: bool isLegal(Move step) const
    if (call.is("legal")) {
        calling(call, "board.isLegal(Move(%d, %d))");
        answer_truth(board->isLegal(Point{call.a, call.b}));
    }
    // end legal
    // begin move: bool makeMove(Move step)
    if (call.is("move")) {
        calling(call, "board.makeMove(Move(%d, %d))");
        answer(board->makeMove(Point{call.a, call.b}) ? "accepted" : "refused");
    }
    // end move
    // begin undo: void undo()
    if (call.is("undo")) {
        calling(call, "board.undo()");
        board->undo();
        answer("done");
    }
    // end undo
    // begin complete: bool isComplete() const
    if (call.is("complete")) {
        calling(call, "board.isComplete()");
        answer_truth(board->isComplete());
    }
    // end complete
    // begin print: void print() const
    if (call.is("print")) {
        calling(call, "board.print()");
        board->print();
        answer("done");
    }
    // end print
    // end new
}
