// The runtime of an instrumented C or C++ program: the rewritten code calls these functions to
// report its events. The grader pastes this file into the main file, after trace.h.
#include "trace.h"

#define GRADER_QUOTED(text) #text
#define GRADER_SYMBOL(prefix, name) GRADER_QUOTED(prefix) name
#ifdef __cplusplus
extern "C" {
#endif
int grader_system_write(int, const void *, unsigned long) __asm__(GRADER_SYMBOL(__USER_LABEL_PREFIX__, "write"));
void grader_system_exit(int) __asm__(GRADER_SYMBOL(__USER_LABEL_PREFIX__, "_exit"));
#ifdef __cplusplus
}
#endif

enum { GRADER_MOST_EVENTS = 1 };
enum { GRADER_MOST_SITES = 1 };
enum { GRADER_MOST_WATCHED = 256, GRADER_TURNS_FOR_EACH_EVENT = 100 };
enum { GRADER_READ, GRADER_WRITE, GRADER_TABLE, GRADER_ESCAPE };

// The latest array access at one site (a place in the source), or a cell that is watched for
// changes.
struct grader_use {
    int site, has_second, is_outside, is_unset;
    const void *array, *cell;
    long first, second, bytes;
    long long value;
};

static struct grader_use grader_uses[GRADER_MOST_SITES], grader_watched[GRADER_MOST_WATCHED];
static char grader_arguments[120];
static int grader_events, grader_watched_cells, grader_turns;

// Prints one event line without buffering, so that no event is lost if the program crashes. Ends
// the program when it reaches the limit on events.
static void grader_print(const char *text) {
    char line[160];
    const int length = __builtin_snprintf(line, sizeof line, "\036%s\n", text);
    grader_system_write(2, line, (unsigned long)length);
    if (++grader_events == GRADER_MOST_EVENTS) grader_system_exit(0);
}

static long long grader_number(const void *cell, long bytes) {
    switch (bytes) {
    case 1: return *(const signed char *)cell;
    case 2: return *(const short *)cell;
    case 4: return *(const int *)cell;
    case 8: return *(const long long *)cell;
    default: return 0;
    }
}

// Prints a write event with the value `*after`, or a read event if `after` is null.
static void grader_print_use(const struct grader_use *use, const long long *after) {
    char second[24] = "-", before[24] = "?", written[24] = "", text[150];
    if (use->has_second) __builtin_snprintf(second, sizeof second, "%ld", use->second);
    if (!use->is_outside) __builtin_snprintf(before, sizeof before, use->is_unset ? "u" : "%lld", use->value);
    if (after) __builtin_snprintf(written, sizeof written, use->is_outside ? "?" : "%lld", *after);
    __builtin_snprintf(text, sizeof text, "%c %d %lld %ld %s %s %s", after ? 'w' : 'r', use->site,
                       (long long)(__UINTPTR_TYPE__)use->array, use->first, second, before, written);
    grader_print(text);
}

// Reports a write for each watched cell whose value has changed, for example through a reference.
static void grader_report_changes(void) {
    int place;
    for (place = 0; place < grader_watched_cells; place++) {
        struct grader_use *use = &grader_watched[place];
        const long long now = grader_number(use->cell, use->bytes);
        if (now != use->value) grader_print_use(use, &now);
        use->is_unset &= now == use->value;
        use->value = now;
    }
}

static void grader_watch(const struct grader_use *use) {
    int place = 0;
    while (place < grader_watched_cells && grader_watched[place].cell != use->cell) place++;
    if (place == GRADER_MOST_WATCHED) return;
    grader_watched[place] = *use;
    grader_watched_cells += place == grader_watched_cells;
}

static void grader_report(const char *format, int site, int value) {
    char text[40];
    grader_report_changes();
    __builtin_snprintf(text, sizeof text, format, site, value);
    grader_print(text);
}

void grader_first_index(int site, const void *array, long extent, long first) {
    struct grader_use *use = &grader_uses[site];
    use->site = site;
    use->array = array;
    use->first = first;
    use->has_second = 0;
    use->is_outside = first < 0 || (extent >= 0 && first >= extent);
}

void grader_second_index(int site, long extent, long second) {
    struct grader_use *use = &grader_uses[site];
    use->second = second;
    use->has_second = 1;
    use->is_outside |= second < 0 || (extent >= 0 && second >= extent);
}

long grader_row(int site) { return grader_uses[site].is_outside ? 0 : grader_uses[site].first; }
long grader_column(int site) { return grader_uses[site].is_outside ? 0 : grader_uses[site].second; }

// Returns whether a cell is uninitialised. The compiler is told to fill such memory with a pattern,
// which is the byte 0xfe for GCC and 0xaa for clang.
static int grader_is_unset(const void *cell, long bytes) {
    return bytes > 0 && (__builtin_memcmp(cell, "\376\376\376\376\376\376\376\376", (unsigned long)bytes) == 0 ||
                         __builtin_memcmp(cell, "\252\252\252\252\252\252\252\252", (unsigned long)bytes) == 0);
}

void *grader_cell(int site, int mode, void *cell, long bytes) {
    static long long taken;
    struct grader_use *use = &grader_uses[site];
    if (mode == GRADER_TABLE && !use->is_outside) return cell;
    grader_report_changes();
    use->cell = cell;
    use->bytes = bytes > 8 ? 0 : bytes;
    use->is_unset = !use->is_outside && grader_is_unset(cell, use->bytes);
    if (use->is_unset) __builtin_memset(cell, 0, (unsigned long)use->bytes);
    use->value = grader_number(cell, use->bytes);
    if (mode != GRADER_WRITE) grader_print_use(use, 0);
    if (mode == GRADER_ESCAPE && !use->is_outside && use->bytes > 0) grader_watch(use);
    taken = 1;
    return use->is_outside && use->bytes > 0 && mode != GRADER_TABLE ? &taken : cell;
}

void grader_wrote(int site, const void *cell, long bytes) {
    const long long after = grader_number(cell, bytes);
    int place;
    for (place = 0; place < grader_watched_cells; place++)
        if (grader_watched[place].cell == cell) grader_watched[place].value = after;
    grader_print_use(&grader_uses[site], &after);
}

void grader_added(int site, long items, int numbers, long first, long second) {
    char text[100];
    __builtin_snprintf(text, sizeof text, numbers == 1 ? "a %d %ld %ld -" : "a %d %ld %ld %ld", site, items, first, second);
    grader_print(text);
}

static void grader_add_argument(long long number) {
    const unsigned long used = __builtin_strlen(grader_arguments);
    __builtin_snprintf(grader_arguments + used, sizeof grader_arguments - used, " %lld", number);
}

void grader_argument(const void *argument, long room, long bytes) {
    if (bytes > 0) {
        grader_add_argument(grader_number(argument, bytes));
    } else if (room == 2 * sizeof(int)) {
        grader_add_argument(((const int *)argument)[0]);
        grader_add_argument(((const int *)argument)[1]);
    }
}

int grader_call(int site) {
    char text[150];
    grader_report_changes();
    __builtin_snprintf(text, sizeof text, "c %d%s", site, grader_arguments);
    grader_arguments[0] = 0;
    grader_print(text);
    return site;
}

void grader_leave(const int *site) { grader_report("l %d", *site, 0); }

int grader_returned(int site, int value) {
    grader_report("v %d %d", site, value);
    return value;
}

int grader_missing_return(int site) {
    grader_report("m %d", site, 0);
    return 0;
}

void grader_turn(void) {
    if (++grader_turns % GRADER_TURNS_FOR_EACH_EVENT == 0) grader_report("t", 0, 0);
}
