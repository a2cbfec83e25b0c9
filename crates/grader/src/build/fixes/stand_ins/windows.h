/* Replaces the parts of <windows.h> that console programs use for pauses and colours. The
   functions here do nothing. */
#ifndef GRADER_WINDOWS_H
#define GRADER_WINDOWS_H
#include <stdlib.h>
#include <string.h>
typedef void *HANDLE;
typedef int BOOL;
typedef short SHORT;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD;
typedef struct { SHORT X, Y; } COORD;
#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define CP_UTF8 65001
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
#define FOREGROUND_BLUE 1
#define FOREGROUND_GREEN 2
#define FOREGROUND_RED 4
#define FOREGROUND_INTENSITY 8
#define BACKGROUND_BLUE 16
#define BACKGROUND_GREEN 32
#define BACKGROUND_RED 64
#define BACKGROUND_INTENSITY 128
static inline void Sleep(DWORD milliseconds) {}
static inline BOOL Beep(DWORD pitch, DWORD milliseconds) { return 1; }
static inline DWORD GetTickCount(void) { return 0; }
static inline HANDLE GetStdHandle(DWORD which) { return NULL; }
static inline BOOL GetConsoleMode(HANDLE console, DWORD *mode) { *mode = 0; return 1; }
static inline BOOL SetConsoleMode(HANDLE console, DWORD mode) { return 1; }
static inline BOOL SetConsoleTextAttribute(HANDLE console, WORD colour) { return 1; }
static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD position) { return 1; }
static inline BOOL SetConsoleOutputCP(UINT page) { return 1; }
static inline BOOL SetConsoleCP(UINT page) { return 1; }
#define SetConsoleTitle(title) ((void)0)
#define SetConsoleTitleA(title) ((void)0)
#endif
