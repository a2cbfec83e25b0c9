/* Replaces the <conio.h> of DOS and Windows. `getch` reads a key from standard input, and the
   screen functions do nothing. */
#ifndef GRADER_CONIO_H
#define GRADER_CONIO_H
#include <stdio.h>
static inline int getch(void) { fflush(stdout); return getchar(); }
static inline int _getch(void) { return getch(); }
static inline int getche(void) { return getch(); }
static inline int _getche(void) { return getch(); }
static inline int kbhit(void) { return 0; }
static inline int _kbhit(void) { return 0; }
/* A program may define its own clrscr or textcolor. These are templates so that the program's
   own function is preferred and does not clash. */
#ifdef __cplusplus
template <typename... Nothing> void clrscr(Nothing...) {}
template <typename Colour> void textcolor(Colour) {}
#else
#define clrscr() ((void)0)
#endif
#endif
