/* Provides names that only Visual Studio's library has, such as scanf_s. Each is a macro, so
   that it cannot clash with a declaration in MinGW. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* Implements sscanf_s, or scanf_s if `text` is NULL. Those take an extra size argument for each
   %c, %s and %[, which is skipped here. */
static inline int grader_scan(const char *text, const char *format, ...) {
    void *to[12] = {0};
    int count = 0;
    const char *at = format;
    va_list arguments;
    va_start(arguments, format);
    while (*at && count < 12) {
        if (*at++ != '%') continue;
        if (*at == '%' || *at == '*') { at++; continue; }
        while ((*at >= '0' && *at <= '9') || *at == 'l' || *at == 'h' || *at == 'z') at++;
        to[count++] = va_arg(arguments, void *);
        if (*at == 'c' || *at == 's' || *at == '[') (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
#define GRADER_TARGETS to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11]
    return text ? sscanf(text, format, GRADER_TARGETS) : scanf(format, GRADER_TARGETS);
}

static inline char *grader_itoa(int number, char *to, int base) {
    unsigned rest = number < 0 && base == 10 ? 0u - (unsigned)number : (unsigned)number;
    char digits[36], *first = digits + sizeof digits - 1;
    *first = 0;
    do *--first = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % base];
    while (rest /= base);
    if (number < 0 && base == 10) *--first = '-';
    return (char *)memcpy(to, first, strlen(first) + 1);
}

static inline int grader_copy(char *to, size_t size, const char *from) {
    snprintf(to, size, "%s", from);
    return 0;
}

static inline int grader_append(char *to, size_t size, const char *from) {
    return grader_copy(to + strlen(to), size - strlen(to), from);
}

#define GRADER_FORMAT_BODY(size) \
    va_list arguments; \
    int length; \
    va_start(arguments, format); \
    length = vsnprintf(to, size, format, arguments); \
    va_end(arguments); \
    return length;

static inline int grader_format(char *to, size_t size, const char *format, ...) { GRADER_FORMAT_BODY(size) }

/* In C++, Visual Studio lets the caller leave out the size if the destination is an array. */
#ifdef __cplusplus
template <size_t Size> int grader_copy(char (&to)[Size], const char *from) { return grader_copy(to, Size, from); }
template <size_t Size> int grader_append(char (&to)[Size], const char *from) { return grader_append(to, Size, from); }
template <size_t Size> int grader_format(char (&to)[Size], const char *format, ...) { GRADER_FORMAT_BODY(Size) }
#endif

#define scanf_s(...) grader_scan(NULL, __VA_ARGS__)
#define sscanf_s grader_scan
#define printf_s printf
#define fprintf_s fprintf
#define sprintf_s grader_format
#define strcpy_s grader_copy
#define strcat_s grader_append
#define strncpy_s(to, size, from, count) snprintf(to, size, "%.*s", (int)(count), from)
#define memcpy_s(to, size, from, count) memcpy(to, from, count)
#define gets_s(to, size) fgets(to, size, stdin)
#define fopen_s(file, name, mode) ((*(file) = fopen(name, mode)) ? 0 : errno)
#define localtime_s(to, time) (*(to) = *localtime(time), 0)
#define _itoa grader_itoa
#define _itoa_s(number, to, size, base) grader_itoa(number, to, base)

/* MinGW already defines the following names. */
#ifndef _WIN32
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define _countof(array) (sizeof(array) / sizeof(array)[0])
#define _stricmp strcasecmp
#define _strdup strdup
#define _sleep(milliseconds) ((void)0)
#define errno_t int
#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#endif
