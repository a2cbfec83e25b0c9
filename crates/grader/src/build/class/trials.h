// Makes the calls that trials.txt lists on a student's board, and prints what came of each.
//
// The file begins with 1 if each answer is to be flushed. Then `B COUNT CALL...` gives the calls
// that set a board up, and each `T CALL` is tried on a board in that state. A call is its number
// and six arguments. An answer is `@@ENDING ROWS COLUMNS | NUMBERS | FIRST SECOND VALUE...`, the
// last for each changed square.
#ifndef GRADER_TRIALS_H
#define GRADER_TRIALS_H

#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <new>
#include <type_traits>

// The checks are for the student's code. In ours they would only slow the build and the run.
#define GRADER_UNCHECKED __attribute__((no_sanitize_address, no_sanitize("undefined")))

extern "C" GRADER_UNCHECKED const char *__asan_default_options() { return "symbolize=0"; }

namespace grader {

// New memory holds DIRT, so that what is never set shows on every run.
const int DIRT = 99, SIDE = 20, ARGUMENTS = 6, MOST_CALLS = 1024, MOST_NUMBERS = 512;
// The calls that are no method.
const int LOOK = -1, SHAPE = -2, WIPE = -3, SET_SQUARE = -4, SET_SIZE = -5;
const char RETURNED = 'r', THREW = 't', EXITED = 'e', ABORTED = 'a', FAULTED = 'f', NO_BODY = 'm', NO_BOARD = 'n';

struct NoBody {};
struct Call {
    int which, in[ARGUMENTS];
};
struct View {
    long rows, cols;
    int squares[SIDE][SIDE];
};

static void *board;
static void (*look_at_members)(), (*call_method)(int, const int *);
static std::size_t board_size;

struct Class {
    Class(void (*look)(), void (*call)(int, const int *), std::size_t size) {
        look_at_members = look, call_method = call, board_size = size;
    }
};

// What a call answers, as numbers. Text goes where printing does.

static long numbers[MOST_NUMBERS];
static int number_count;

GRADER_UNCHECKED static void add(long number) {
    if (number_count < MOST_NUMBERS) numbers[number_count++] = number;
}

// The highest rank that compiles is chosen.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> void keep(const T &value);
template <class T> void keep_as(const T &, Rank<0>) {}
// A student's own point may keep its coordinates private.
template <class T>
typename std::enable_if<std::is_class<T>::value && sizeof(T) == 2 * sizeof(int)>::type keep_as(const T &point, Rank<1>) {
    add(reinterpret_cast<const int *>(&point)[0]), add(reinterpret_cast<const int *>(&point)[1]);
}
template <class T> auto keep_as(const T &list, Rank<2>) -> decltype(list.begin(), void()) {
    for (const auto &item : list) keep(item);
}
template <class T>
auto keep_as(const T &pointer, Rank<2>) ->
    typename std::enable_if<std::is_pointer<T>::value && sizeof *pointer == 2 * sizeof(int)>::type {
    for (int move = 0; pointer && move < 8; ++move) keep(pointer[move]);
}
template <class T, std::size_t N> void keep_as(const T (&list)[N], Rank<3>) {
    for (const auto &item : list) keep(item);
}
template <class T> auto keep_as(const T &text, Rank<3>) -> decltype(text.c_str(), void()) { std::cout << text; }
template <class T>
typename std::enable_if<std::is_arithmetic<T>::value || std::is_enum<T>::value>::type keep_as(const T &number, Rank<3>) {
    add(static_cast<long>(number));
}
template <class T> void keep(const T &value) { keep_as(value, Rank<3>()); }

template <class T, std::size_t N> void keep_filled(const T (&list)[N]) {
    for (const T &item : list)
        if (*reinterpret_cast<const int *>(&item) != DIRT) keep(item);
}

// `(call, Keep())` keeps a result, and compiles where there is none.
struct Keep {};
template <class T> void operator,(const T &value, Keep) { keep(value); }

// The three members. Each is copied into `view` or, while `is_writing`, out of it.

static View view;
static bool is_writing;
// The board's two sides, whether it is fixed, whether it can hold 225, whether each count is an
// integer, and whether the bounds checker sees both of its indexes.
static long shape[7];

template <class T> GRADER_UNCHECKED void exchange(const T &member, long &seen) {
    if (!is_writing) seen = member;
    else if (member != static_cast<T>(seen)) const_cast<T &>(member) = static_cast<T>(seen);
}
template <class T> void rows(const T &member) { exchange(member, view.rows), shape[4] = std::is_integral<T>::value; }
template <class T> void cols(const T &member) { exchange(member, view.cols), shape[5] = std::is_integral<T>::value; }

template <class T, std::size_t N> GRADER_UNCHECKED long length(const T (&)[N]) { return N; }
template <class T> auto length(const T &list) -> decltype(long(list.size())) { return list.size(); }

template <class T> GRADER_UNCHECKED void exchange_row(T *row, long count, int *seen) {
    shape[3] = std::is_integral<T>::value && static_cast<long>(static_cast<T>(225)) == 225;
    for (long at = 0; at < count && at < SIDE; ++at) {
        if (is_writing) row[at] = static_cast<T>(seen[at]);
        else seen[at] = static_cast<int>(row[at]);
    }
}

template <class T> void squares_as(T &, Rank<0>) {}
template <class T> auto squares_as(T &flat, Rank<1>) -> decltype(length(flat), long(*&flat[0]), void()) {
    shape[0] = length(flat), shape[1] = 1;
    for (long first = 0; first < shape[0] / 15 && first < SIDE; ++first)
        exchange_row(&flat[15 * first], 15, view.squares[first]);
}
template <class T>
GRADER_UNCHECKED auto squares_as(T &grid, Rank<2>) -> decltype(length(grid), length(grid[0]), long(*&grid[0][0]), void()) {
    shape[0] = length(grid);
    for (long first = 0; first < shape[0] && first < SIDE; ++first)
        if ((shape[1] = length(grid[first]))) exchange_row(&grid[first][0], shape[1], view.squares[first]);
}
template <class T> void squares(T &member) {
    shape[2] = std::is_trivially_copyable<T>::value && !std::is_pointer<T>::value;
    shape[6] = std::rank<T>::value == 2;
    squares_as(member, Rank<2>());
}

GRADER_UNCHECKED static void look() {
    std::memset(&view, 0, sizeof view);
    if (board) look_at_members();
}

GRADER_UNCHECKED static void change_members(const Call &call) {
    look();
    if (call.which == SET_SIZE) view.rows = call.in[0], view.cols = call.in[1];
    if (call.which == SET_SQUARE) view.squares[call.in[0]][call.in[1]] = call.in[2];
    for (auto &row : view.squares)
        for (int &square : row)
            if (call.which == WIPE && square == DIRT) square = 0;
    is_writing = true, look_at_members(), is_writing = false;
}

// Making boards.

static Call base[MOST_CALLS];
static int base_count;
static void *rooms[4];

GRADER_UNCHECKED static void dirty(void *memory, std::size_t size) {
    for (std::size_t at = 0; at < size / sizeof(int); ++at) static_cast<int *>(memory)[at] = DIRT;
}

// A few are used in turn, since a copy is made while its original still stands.
GRADER_UNCHECKED static void *room() {
    static unsigned next;
    void *&memory = rooms[next++ % 4];
    if (!memory) memory = std::malloc(board_size);
    dirty(memory, board_size);
    return memory;
}

static void made(void *object) { board = object; }
static void make_again() { call_method(base[0].which, base[0].in); }

// What a method reads: the arguments that it has no parameters for, and then fives.
struct Keyboard : std::streambuf {
    const int *typed;
    int count;
    char line[16];
    GRADER_UNCHECKED int underflow() override {
        if (count > 100) std::abort();
        const int size = std::snprintf(line, sizeof line, "%d\n", count < 2 && typed[count] ? typed[count] : 5);
        ++count, setg(line, line, line + size);
        return line[0];
    }
    GRADER_UNCHECKED void begin(const int *numbers) { typed = numbers, count = 0, setg(line, line, line); }
};
static Keyboard keyboard;
static void type(const int *numbers) { keyboard.begin(numbers); }

// Coming back from a call that would end the program.

static std::jmp_buf way_back;
static volatile bool is_calling;

GRADER_UNCHECKED static void on_exit() {
    if (is_calling) std::atexit(on_exit), std::longjmp(way_back, EXITED);
}

GRADER_UNCHECKED static void on_signal(int number);
GRADER_UNCHECKED static void catch_signal(int number) {
#ifdef _WIN32
    std::signal(number, on_signal);
#else
    struct sigaction action = {};
    action.sa_handler = on_signal, action.sa_flags = SA_NODEFER;
    sigaction(number, &action, 0);
#endif
}
GRADER_UNCHECKED static void on_signal(int number) {
    if (!is_calling) std::_Exit(1);
    catch_signal(number), std::longjmp(way_back, number == SIGABRT ? ABORTED : FAULTED);
}

GRADER_UNCHECKED static char attempt(const Call &call) {
    char ending = RETURNED;
    is_calling = true;
    switch (setjmp(way_back)) {
    case EXITED: ending = EXITED; break;
    case ABORTED: ending = ABORTED; break;
    case FAULTED: ending = FAULTED; break;
    default:
        try {
            if (call.which >= 0) call_method(call.which, call.in);
            else change_members(call);
        } catch (NoBody) {
            ending = NO_BODY;
        } catch (...) {
            ending = THREW;
        }
    }
    is_calling = is_writing = false;
    return ending;
}

// The trials.

static char base_ending;
static View before;
static void *bytes_before;

GRADER_UNCHECKED static void set_up() {
    board = 0, base_ending = RETURNED;
    for (int at = 0; at < base_count && (at == 0 || board); ++at) {
        const char ending = attempt(base[at]);
        if (ending != RETURNED) base_ending = ending;
    }
    look(), before = view;
    if (board) std::memcpy(bytes_before, board, board_size);
    std::fputs("\n@@-\n", stdout);
}

GRADER_UNCHECKED static void report(char ending, const View &earlier) {
    std::printf("\n@@%c %ld %ld |", ending, view.rows, view.cols);
    for (int at = 0; at < number_count; ++at) std::printf(" %ld", numbers[at]);
    std::fputs(" |", stdout);
    const bool has_changed = std::memcmp(view.squares, earlier.squares, sizeof view.squares);
    for (int first = 0; has_changed && first < SIDE; ++first)
        for (int second = 0; second < SIDE; ++second)
            if (view.squares[first][second] != earlier.squares[first][second])
                std::printf(" %d %d %d", first, second, view.squares[first][second]);
    std::fputs("\n", stdout);
}

// Says whether the board is still as it was set up.
GRADER_UNCHECKED static bool try_call(const Call &call) {
    static View blank;
    void *const original = board;
    number_count = 0;
    if (call.which == LOOK || call.which == SHAPE) {
        for (long fact : shape)
            if (call.which == SHAPE) add(fact);
        view = before, report(base_ending, blank);
        return true;
    }
    const char ending = board ? attempt(call) : NO_BOARD;
    look(), report(ending, before);
    if (!original) return true;
    return board == original && !std::memcmp(board, bytes_before, board_size) && !std::memcmp(&view, &before, sizeof view);
}

GRADER_UNCHECKED static long read_number(char *&text) { return std::strtol(text, &text, 10); }
GRADER_UNCHECKED static void read_call(char *&text, Call &call) {
    call.which = read_number(text);
    for (int &argument : call.in) argument = read_number(text);
}

GRADER_UNCHECKED static int run() {
    static char line[64 * MOST_CALLS];
    std::FILE *const trials = std::fopen("trials.txt", "r");
    if (!trials || !call_method || !std::fgets(line, sizeof line, trials)) return 1;
    const bool flushes = line[0] == '1';
    std::setvbuf(stdout, 0, _IOFBF, 1 << 16);
    std::cin.rdbuf(&keyboard);
    bytes_before = std::malloc(board_size);
    std::atexit(on_exit), catch_signal(SIGABRT), catch_signal(SIGILL), catch_signal(SIGFPE);
#ifdef SIGTRAP
    catch_signal(SIGTRAP);
#endif
    for (bool is_set_up = false; std::fgets(line, sizeof line, trials);) {
        char *text = line + 1;
        if (line[0] == 'B') {
            base_count = read_number(text), is_set_up = false;
            for (int at = 0; at < base_count; ++at) read_call(text, base[at]);
            continue;
        }
        Call call;
        read_call(text, call);
        if (!is_set_up) set_up();
        is_set_up = try_call(call);
        if (flushes) std::fflush(stdout);
    }
    // The student's globals may not bear being destroyed after all that.
    std::fflush(stdout), std::_Exit(0);
}

}  // namespace grader

#endif
