/* Pasted after the first includes of each C or C++ file in which edits are tried. See repair/counting.rs. */
#ifndef GRADER_COUNT_H
#define GRADER_COUNT_H
#include <stdlib.h>
static signed grader_edit, grader_steps;
__attribute__((constructor(101))) static void grader_choose(void) {
    const char *edit = getenv("GRADER_EDIT"), *steps = getenv("GRADER_STEPS");
    grader_edit = edit ? atoi(edit) : 0;
    grader_steps = steps ? atoi(steps) : 0;
}
static signed grader_step(void) {
    if (--grader_steps < 0) _Exit(86);
    return 0;
}
#endif
