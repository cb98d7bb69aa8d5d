/* A check that needs no test library, so that these tests build for every target. */
#ifndef ABI_EXPECT_H
#define ABI_EXPECT_H

#include <stdbool.h>
#include <stdio.h>

static int failures;
static const char *subject = "";

static inline void expect(bool holds, const char *condition, int line) {
    if (holds) return;
    failures++;
    fprintf(stderr, "line %d: %s expected %s\n", line, subject, condition);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)

#endif
