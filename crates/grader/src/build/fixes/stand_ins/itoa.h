/* Provides the `itoa` of Visual Studio and MinGW. microsoft.h defines grader_itoa. */
#define itoa grader_itoa
