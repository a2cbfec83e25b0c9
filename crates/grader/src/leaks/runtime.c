/* Keeps a table of the blocks that a program has allocated and not yet freed, and reports them at exit.
   This file is appended to the student's main file, so it must be valid C and valid C++. It prefers the
   compiler's built-in functions, because the names in a header might clash with the student's. */
#include "runtime.h"
#include <stdio.h>

#ifdef __cplusplus
#include <new>
extern "C" {
#endif

#if !defined(_STDLIB_H) && !defined(_STDLIB_H_) && !defined(_INC_STDLIB)
int atexit(void (*)(void));
#endif

enum { GRADER_BUCKETS = 262139 };

struct GraderBlock {
    void *grader_address;
    int grader_site;
    unsigned long grader_order;
    struct GraderBlock *grader_next;
};

static struct GraderBlock *grader_buckets[GRADER_BUCKETS];
static unsigned long grader_allocated, grader_unfreed;
static int grader_lock, grader_has_called_exit, grader_will_report;
static __thread int grader_current_site;

static struct GraderBlock **grader_bucket_of(void *address) {
    return &grader_buckets[(__UINTPTR_TYPE__)address / 16 % GRADER_BUCKETS];
}

static void *grader_record(int site, void *address) {
    struct GraderBlock *block;
    if (!site || !address) return address;
    block = (struct GraderBlock *)__builtin_malloc(sizeof *block);
    if (!block) return address;
    while (__sync_lock_test_and_set(&grader_lock, 1)) {}
    block->grader_address = address;
    block->grader_site = site;
    block->grader_order = grader_allocated++;
    block->grader_next = *grader_bucket_of(address);
    *grader_bucket_of(address) = block;
    grader_unfreed++;
    __sync_lock_release(&grader_lock);
    return address;
}

/* Removes a block from the table. Returns the site that allocated it, or 0 if it was not in the table. */
static int grader_forget(void *address) {
    struct GraderBlock **link = grader_bucket_of(address), *block;
    int site = 0;
    while (__sync_lock_test_and_set(&grader_lock, 1)) {}
    while (*link && (*link)->grader_address != address) link = &(*link)->grader_next;
    block = *link;
    if (block) {
        site = block->grader_site;
        *link = block->grader_next;
        grader_unfreed--;
    }
    __sync_lock_release(&grader_lock);
    __builtin_free(block);
    return site;
}

void *grader_malloc(int site, __SIZE_TYPE__ size) { return grader_record(site, __builtin_malloc(size)); }

void *grader_calloc(int site, __SIZE_TYPE__ count, __SIZE_TYPE__ size) {
    return grader_record(site, __builtin_calloc(count, size));
}

void *grader_realloc(int site, void *block, __SIZE_TYPE__ size) {
    int before = grader_forget(block);
    return grader_record(site ? site : before, __builtin_realloc(block, size));
}

char *grader_strndup(int site, const char *text, __SIZE_TYPE__ most) {
    __SIZE_TYPE__ length = 0;
    char *copy;
    while (length < most && text[length]) length++;
    copy = (char *)grader_calloc(site, length + 1, 1);
    return copy ? (char *)__builtin_memcpy(copy, text, length) : copy;
}

char *grader_strdup(int site, const char *text) { return grader_strndup(site, text, (__SIZE_TYPE__)-1); }

#if !defined(_WIN32) && (!defined(__STRICT_ANSI__) || defined(_POSIX_C_SOURCE))
long grader_getline(int site, char **line, __SIZE_TYPE__ *size, void *file) {
    int before = grader_forget(*line);
    long length = getdelim(line, size, '\n', (FILE *)file);
    grader_record(before ? before : site, *line);
    return length;
}
#endif

void grader_free(void *block) {
    grader_forget(block);
    __builtin_free(block);
}

int grader_set_site(int site) {
    int before = grader_current_site;
    grader_current_site = site;
    return before;
}

void grader_calls_exit(void) { grader_has_called_exit = 1; }

/* Prints the site of the oldest leaked block, the number of leaked blocks, and whether `exit` was called. */
static void grader_report(void) {
    struct GraderBlock *oldest = 0, *block;
    int bucket;
    for (bucket = 0; grader_unfreed && bucket < GRADER_BUCKETS; bucket++)
        for (block = grader_buckets[bucket]; block; block = block->grader_next)
            if (!oldest || block->grader_order < oldest->grader_order) oldest = block;
    fprintf(stderr, "\036leaks %d %lu %d\n", oldest ? oldest->grader_site : 0, grader_unfreed,
            grader_has_called_exit);
    fflush(stderr);
}

void grader_report_at_exit(void) {
    if (!grader_will_report++) atexit(grader_report);
}

#ifdef __cplusplus
}

#if __cplusplus >= 201103L
#define GRADER_THROWS
#else
#define GRADER_THROWS throw(std::bad_alloc)
#endif

void *operator new(std::size_t size) GRADER_THROWS {
    void *block = grader_malloc(grader_current_site, size ? size : 1);
    if (!block) throw std::bad_alloc();
    return block;
}
void *operator new[](std::size_t size) GRADER_THROWS { return operator new(size); }
void operator delete(void *block) throw() { grader_free(block); }
void operator delete[](void *block) throw() { grader_free(block); }
void operator delete(void *block, std::size_t) throw() { grader_free(block); }
void operator delete[](void *block, std::size_t) throw() { grader_free(block); }
#endif
