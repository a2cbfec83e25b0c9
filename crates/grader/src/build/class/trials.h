// The runtime of the grader's test code for a C++ board class. It makes the calls that trials.txt
// lists on the student's class, and prints the result of each.
//
// Each line of trials.txt is a script: a count, and then that many calls. A call is its number and
// six arguments. Each script runs in its own process, so the student's global variables are reset,
// as in a program that made only those calls. Windows cannot fork, so there a run executes only the
// first script.
//
// Each call prints `@@call NUMBER`, and then `@@answer ENDING ROWS COLUMNS | NUMBERS | CHANGES`. A
// change is the two indexes of an element of m_board and its new value. `@@call end` ends a script.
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
#ifndef _WIN32
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

// Turns the sanitizers off for a function. They are meant for the student's code, and here they
// would only slow down compiling and running.
#define GRADER_UNCHECKED __attribute__((no_sanitize_address, no_sanitize("undefined")))

extern "C" GRADER_UNCHECKED const char *__asan_default_options() { return "symbolize=0"; }

namespace grader {

// New memory is filled with DIRT, so that a value that is never initialised shows in every run.
const int DIRT = 99, SIDE = 20, ARGUMENTS = 6, MOST_NUMBERS = 512;
// The CPU time limit for one script. A correct class needs about a hundredth of this for the
// longest script.
const int MICROSECONDS_FOR_A_SCRIPT = 200000;
// The numbers of the special calls, which read or set the board's members and call no method.
const int SHAPE = -2, WIPE = -3, SET_SQUARE = -4, SET_SIZE = -5;
const char RETURNED = 'r', THREW = 't', EXITED = 'e', ABORTED = 'a', FAULTED = 'f', NO_BODY = 'm', ENDLESS = 'l';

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

// Recording a call's results. `keep` stores a result as numbers, but prints a string to stdout.

static long numbers[MOST_NUMBERS];
static int number_count;

GRADER_UNCHECKED static void add(long number) {
    if (number_count < MOST_NUMBERS) numbers[number_count++] = number;
}

// Orders overloads: of those that are valid for a type, the one with the highest Rank is chosen.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};

template <class T> void keep(const T &value);
template <class T> void keep_as(const T &, Rank<0>) {}
// Reads any class the size of two ints as a point. Its memory is read directly, because the
// coordinates may be private.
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

// `(call, Keep())` records the call's result, and still compiles if the call returns void.
struct Keep {};
template <class T> void operator,(const T &value, Keep) { keep(value); }

// Access to the student's members for the rows, the columns and the squares. Each is copied into
// `view` or, while `is_writing` is set, from `view`.

static View view;
static bool is_writing;
// Facts about the members: [0] and [1] are the board array's dimensions, [2] is whether it has a
// fixed size, [3] is whether an element can store 225, [4] and [5] are whether the row and column
// counts are integers, and [6] is whether the bounds checker sees both indexes.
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

// Allocating memory for a new board.

GRADER_UNCHECKED static void dirty(void *memory, std::size_t size) {
    for (std::size_t at = 0; at < size / sizeof(int); ++at) static_cast<int *>(memory)[at] = DIRT;
}

GRADER_UNCHECKED static void *room() {
    void *const memory = std::malloc(board_size);
    dirty(memory, board_size);
    return memory;
}

static void made(void *object) { board = object; }

// The input for a method that reads std::cin. It supplies up to two of the call's arguments that no
// parameter took, and 5 for anything else.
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

// Recovering from a call that would end the program, through exit, abort or a signal.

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
            else if (call.which != SHAPE) change_members(call);
            else for (long fact : shape) add(fact);
        } catch (NoBody) {
            ending = NO_BODY;
        } catch (...) {
            ending = THREW;
        }
    }
    is_calling = is_writing = false;
    return ending;
}

// Running the scripts.

GRADER_UNCHECKED static void make_call(const Call &call) {
    static View before;
    std::printf("@@call %d\n", call.which);
    number_count = 0;
    const char ending = attempt(call);
    look();
    std::printf("\n@@answer %c %ld %ld |", ending, view.rows, view.cols);
    for (int at = 0; at < number_count; ++at) std::printf(" %ld", numbers[at]);
    std::fputs(" |", stdout);
    for (int first = 0; first < SIDE; ++first) {
        if (!std::memcmp(view.squares[first], before.squares[first], sizeof view.squares[first])) continue;
        for (int second = 0; second < SIDE; ++second)
            if (view.squares[first][second] != before.squares[first][second])
                std::printf(" %d %d %d", first, second, view.squares[first][second]);
    }
    std::fputs("\n", stdout);
    before = view;
}

// Ends the process that runs a script. No destructors are run, because those of the student's
// global objects might crash.
GRADER_UNCHECKED static void end_script(char ending) {
    if (ending != RETURNED) std::printf("\n@@answer %c 0 0 | |\n", ending);
    std::fflush(stdout), std::_Exit(ending == ENDLESS ? ENDLESS : 0);
}

GRADER_UNCHECKED static long read_number(char *&text) { return std::strtol(text, &text, 10); }

GRADER_UNCHECKED static void make_calls(char *text) {
    for (long count = read_number(text); count > 0; --count) {
        Call call;
        call.which = read_number(text);
        for (int &argument : call.in) argument = read_number(text);
        make_call(call);
        if (!board) break;
    }
}

#ifdef _WIN32
GRADER_UNCHECKED static bool run_script(char *text) {
    std::setvbuf(stdout, 0, _IONBF, 0);
    make_calls(text);
    return false;
}
#else
GRADER_UNCHECKED static void on_fatal_signal(int number) { end_script(number == SIGPROF ? ENDLESS : FAULTED); }

// Catches a timeout or an invalid memory access. The handler has its own stack, because an endless
// recursion may have filled the program's stack.
GRADER_UNCHECKED static void catch_fatal_signals() {
    static char spare[1 << 16];
    stack_t stack = {};
    stack.ss_sp = spare, stack.ss_size = sizeof spare, sigaltstack(&stack, 0);
    struct sigaction action = {};
    action.sa_handler = on_fatal_signal, action.sa_flags = SA_ONSTACK;
    sigaction(SIGPROF, &action, 0), sigaction(SIGSEGV, &action, 0), sigaction(SIGBUS, &action, 0);
}

// Runs one script in a child process. Returns false if a call timed out, so that the grader can
// leave that method out.
GRADER_UNCHECKED static bool run_script(char *text) {
    const pid_t child = fork();
    if (child == 0) {
        struct itimerval timer = {};
        timer.it_value.tv_usec = MICROSECONDS_FOR_A_SCRIPT;
        catch_fatal_signals(), setitimer(ITIMER_PROF, &timer, 0);
        make_calls(text), end_script(RETURNED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) std::_Exit(1);
    return !WIFEXITED(status) || WEXITSTATUS(status) != ENDLESS;
}
#endif

// Reads the whole of trials.txt at once. A child process shares the file position, and its `exit`
// could move that position.
GRADER_UNCHECKED static char *read_scripts() {
    std::FILE *const file = std::fopen("trials.txt", "rb");
    if (!file || std::fseek(file, 0, SEEK_END)) std::_Exit(1);
    const long size = std::ftell(file);
    char *const text = static_cast<char *>(std::calloc(size + 1, 1));
    std::rewind(file);
    if (std::fread(text, 1, size, file) != static_cast<std::size_t>(size)) std::_Exit(1);
    return text;
}

GRADER_UNCHECKED static int run() {
    static char buffer[1 << 16];
    if (!call_method) return 1;
    std::setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    std::cin.rdbuf(&keyboard);
    std::atexit(on_exit), catch_signal(SIGABRT), catch_signal(SIGILL), catch_signal(SIGFPE);
#ifdef SIGTRAP
    catch_signal(SIGTRAP);
#endif
    bool goes_on = true;
    for (char *script = read_scripts(); goes_on && *script; script = std::strchr(script, '\n') + 1) {
        goes_on = run_script(script);
        std::fputs("\n@@call end\n", stdout), std::fflush(stdout);
    }
    std::_Exit(0);
}

}  // namespace grader

// AddressSanitizer calls this before it prints a report. The script cannot safely continue after
// such an error, so it ends here.
extern "C" GRADER_UNCHECKED void __asan_on_error() { grader::end_script(grader::FAULTED); }

#endif
