/* What the entry points share. */
#ifndef P2L_API_H
#define P2L_API_H

#include <fenv.h>
#include <stdbool.h>
#include <stddef.h>

/* Larger is taken for a mistake, such as an uninitialised def. */
enum { MAX_STRUCT_SIZE = 4096 };

static inline bool is_struct_size(size_t size) { return size && size % 4 == 0 && size <= MAX_STRUCT_SIZE; }

/* A game's rounding or flush-to-zero must not change a level. Returns what to pass to fesetenv. */
static inline fenv_t enter_default_float_mode(void) {
    fenv_t callers;
    (void)fegetenv(&callers);
    (void)fesetenv(FE_DFL_ENV);
    return callers;
}

#endif
