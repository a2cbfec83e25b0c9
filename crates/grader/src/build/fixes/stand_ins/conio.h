/* The console of DOS and Windows: a key comes from standard input, and the rest does nothing. */
#ifndef GRADER_CONIO_H
#define GRADER_CONIO_H
#include <stdio.h>
static inline int getch(void) { fflush(stdout); return getchar(); }
static inline int _getch(void) { return getch(); }
static inline int getche(void) { return getch(); }
static inline int _getche(void) { return getch(); }
static inline int kbhit(void) { return 0; }
static inline int _kbhit(void) { return 0; }
/* Programs for compilers that lack these two may define their own, to which a template yields. */
#ifdef __cplusplus
template <typename... Nothing> void clrscr(Nothing...) {}
template <typename Colour> void textcolor(Colour) {}
#else
#define clrscr() ((void)0)
#endif
#endif
