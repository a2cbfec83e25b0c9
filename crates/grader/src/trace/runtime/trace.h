// The declarations and macros that an instrumented C or C++ file uses to report its events. The
// grader pastes this file into each source file. It includes no header, because a header's names
// could clash with the student's. trace/events.rs describes the events.
#ifndef GRADER_TRACE_H
#define GRADER_TRACE_H

#ifdef __cplusplus
extern "C" {
#endif
// These two record the indices of an array access. `extent` is the length of the array, or -1 if
// the length is unknown.
void grader_first_index(int site, const void *array, long extent, long first);
void grader_second_index(int site, long extent, long second);
// These two return the indices to use: the student's own, or 0 if the access is out of range.
long grader_row(int site);
long grader_column(int site);
// Reports an access to `cell`. Returns `cell`, or a dummy cell if the access is out of range.
// `bytes` is the size of the cell, or 0 if it is not an integer.
void *grader_cell(int site, int mode, void *cell, long bytes);
void grader_wrote(int site, const void *cell, long bytes);
void grader_added(int site, long items, int numbers, long first, long second);
// Adds an argument to the next call event, if it is an integer or has the size of two ints.
void grader_argument(const void *argument, long room, long bytes);
int grader_call(int site);
void grader_leave(const int *site);
int grader_returned(int site, int value);
int grader_missing_return(int site);
void grader_turn(void);
#ifdef __cplusplus
}
#endif

// Reports a call, and reports its end when the function returns. The type is written `signed`,
// because some programs define `int` as `long long`.
#define GRADER_CALL(site) signed grader_frame __attribute__((cleanup(grader_leave))) = grader_call(site)

#ifdef __cplusplus

namespace grader {
template <class T> T &any();

// In each pair of overloads, the compiler chooses the one that takes an int if it compiles for T.
// The one that takes a long is the fallback.
template <class T> auto bytes_in(const T *, int) -> decltype(T() % 2, long()) { return sizeof(T); }
template <class T> long bytes_in(const T *, long) { return 0; }

template <class T> auto items_in(const T &list, int) -> decltype(long(list.size())) { return long(list.size()); }
template <class T> long items_in(const T &, long) { return -1; }

// The address and length of an array. A variable-length array cannot be passed to a template, so it
// is treated as a pointer with the unknown length -1.
struct Array {
    const void *address;
    long extent;
};
template <class T, unsigned long Items> Array array_of(const T (&array)[Items]) { return Array{array, long(Items)}; }
template <class T> auto array_of(const T &list) -> decltype(list.size(), Array()) { return Array{&list, long(list.size())}; }
template <class T> auto array_of(const T &owner) -> decltype(owner.get(), Array()) { return Array{owner.get(), -1}; }
inline Array array_of(const void *pointer) { return Array{pointer, -1}; }

inline void first_index(int site, Array array, long first) { grader_first_index(site, array.address, array.extent, first); }

template <class T> T &cell(int site, int mode, T &place) {
    return *static_cast<T *>(grader_cell(site, mode, (void *)&place, bytes_in(&place, 0)));
}
// Overloads for vector<bool>. Indexing a const one returns a bool, and indexing any other returns a
// proxy object for one bit.
inline bool cell(int site, int mode, bool &&bit) { return *static_cast<bool *>(grader_cell(site, mode == 3 ? 0 : mode, &bit, 1)); }
template <class Bit> struct ReportedBit {
    Bit bit;
    bool seen;
    operator bool() const { return seen; }
    ReportedBit &operator=(bool value) {
        bit = seen = value;
        return *this;
    }
};
template <class Bit> auto cell(int site, int mode, Bit &&bit) -> decltype(bit.flip(), ReportedBit<Bit>{bit, false}) {
    return ReportedBit<Bit>{bit, cell(site, mode, bool(bit))};
}

template <class T> auto wrote(int site, const T &bit, int) -> decltype(any<T>().flip(), bool(bit), void()) {
    const bool value = bit;
    grader_wrote(site, &value, 1);
}
template <class T> void wrote(int site, const T &place, long) { grader_wrote(site, &place, bytes_in(&place, 0)); }

// Reports an item that is added to a list, if it is an int or has the size of two ints.
template <class List, class T> T &&added(int site, const List &list, T &&item) {
    int numbers[2] = {0, 0};
    const bool is_number = bytes_in(&item, 0) == sizeof(int);
    if (is_number || (sizeof item == sizeof numbers && bytes_in(&item, 0) == 0)) {
        __builtin_memcpy(numbers, (const void *)&item, is_number ? sizeof(int) : sizeof numbers);
        grader_added(site, items_in(list, 0), is_number ? 1 : 2, numbers[0], numbers[1]);
    }
    return static_cast<T &&>(item);
}

template <class T> void argument(const T &value) { grader_argument((const void *)&value, sizeof value, bytes_in(&value, 0)); }
template <class T> void argument(T *const &) {}
} // namespace grader

#define GRADER_FIRST(site, array, first) grader::first_index(site, grader::array_of(array), long(first))
#define GRADER_EXTENT(array) grader::array_of(array).extent
#define GRADER_CELL(site, mode, indices, place) ((indices), grader::cell(site, mode, place))
#define GRADER_WROTE(site, place) grader::wrote(site, place, 0)
#define GRADER_ARGUMENT(name) grader::argument(name)

#else

#define GRADER_EXTENT(array) \
    (__builtin_types_compatible_p(__typeof__(array), __typeof__(&(array)[0])) ? -1L : (long)(sizeof(array) / sizeof((array)[0])))
#define GRADER_FIRST(site, array, first) grader_first_index(site, array, GRADER_EXTENT(array), (long)(first))
// The size of an integer value, or 0 for any other type. Type classes up to 4 are the integer
// types.
#define GRADER_BYTES(place) (__builtin_classify_type(place) <= 4 ? (long)sizeof(place) : 0L)
#define GRADER_CELL(site, mode, indices, place) \
    (*((indices), (__typeof__(place) *)grader_cell(site, mode, (void *)&(place), GRADER_BYTES(place))))
#define GRADER_WROTE(site, place) grader_wrote(site, &(place), GRADER_BYTES(place))
// Adds an argument to the next call event, unless it is a pointer (type class 5).
#define GRADER_ARGUMENT(name) grader_argument(&(name), __builtin_classify_type(name) == 5 ? 0L : (long)sizeof(name), GRADER_BYTES(name))

#endif

#define GRADER_ONE(site, mode, array, first) \
    GRADER_CELL(site, mode, GRADER_FIRST(site, array, first), (array)[grader_row(site)])
#define GRADER_TWO(site, mode, array, first, second)                                                   \
    GRADER_CELL(site, mode,                                                                            \
                (GRADER_FIRST(site, array, first),                                                     \
                 grader_second_index(site, GRADER_EXTENT((array)[grader_row(site)]), (long)(second))), \
                (array)[grader_row(site)][grader_column(site)])

#endif
