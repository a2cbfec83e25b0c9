/* Replaces the headers that a new Visual Studio project includes, such as stdafx.h. */
#ifndef GRADER_TCHAR_H
#define GRADER_TCHAR_H
#include <stdio.h>
#ifdef _WIN32
#include <tchar.h>
#else
typedef char _TCHAR;
typedef char TCHAR;
#define _T(text) text
#define _tmain main
#endif
#endif
