/* Visual Studio and MinGW have this function. microsoft.h gives its body. */
#define itoa grader_itoa
