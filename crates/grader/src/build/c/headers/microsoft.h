/* Microsoft's own forms of scanf and its kin. */
#include <stdarg.h>
#include <stdio.h>

/* As sscanf, or as scanf without a text. A size follows each %c, %s and %[, and must be skipped. */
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

#define scanf_s(...) grader_scan(NULL, __VA_ARGS__)
#define sscanf_s grader_scan
#define printf_s printf
#define sprintf_s snprintf
#define strcpy_s(to, size, from) snprintf(to, size, "%s", from)
#define gets_s(to, size) fgets(to, size, stdin)
#define __int64 long long
