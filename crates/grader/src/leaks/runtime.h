/* The declarations that are pasted into each file to check for leaks. They are valid C and valid C++. */
#ifndef GRADER_LEAKS_H
#define GRADER_LEAKS_H
#ifdef __cplusplus
extern "C" {
#endif

/* `site` is the number of the place in the source that allocates. If it is 0, the block is not tracked. */
void *grader_malloc(int site, __SIZE_TYPE__ size);
void *grader_calloc(int site, __SIZE_TYPE__ count, __SIZE_TYPE__ size);
void *grader_realloc(int site, void *block, __SIZE_TYPE__ size);
char *grader_strdup(int site, const char *text);
char *grader_strndup(int site, const char *text, __SIZE_TYPE__ most);
long grader_getline(int site, char **line, __SIZE_TYPE__ *size, void *file);
void grader_free(void *block);
void grader_calls_exit(void);
void grader_report_at_exit(void);
/* Sets the site that is recorded for blocks from `new`, and returns the previous site. */
int grader_set_site(int site);

/* Registers the leak report before any global is constructed, so that it runs after their destructors. */
__attribute__((constructor(101))) static void grader_start(void) { grader_report_at_exit(); }

#ifdef __cplusplus
}

/* While a GraderSite object exists, each block from `new` is recorded with that object's site. */
struct GraderSite {
    int before;
    explicit GraderSite(int site) : before(grader_set_site(site)) {}
    ~GraderSite() { grader_set_site(before); }
};
#endif
#endif
