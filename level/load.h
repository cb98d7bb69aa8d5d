/* The state of one load: its memory, its limits and what it has to say. A refusal jumps back to p2_level_load(),
 * which gives everything back, so no reader checks a result or frees anything. */
#ifndef P2L_LOAD_H
#define P2L_LOAD_H

#include "report.h"

#include <setjmp.h>

/* Where the work is, for refusals and warnings. */
typedef struct place_t {
    const char *file;
    char part[256]; /* Such as a layer and an object. */
} place_t;

typedef struct warning_t {
    const char *what;
    int64_t count;
    place_t first;
} warning_t;

/* What has a limit. */
typedef enum total_t {
    TOTAL_BYTES,
    TOTAL_ITEMS,
    TOTAL_PROPERTIES,
    TOTAL_LAYER_CELLS,
    TOTAL_MAP_CELLS,
    TOTAL_USAGES,
    TOTAL_KINDS,
    TOTAL_SHAPES,
    TOTAL_POINTS,
    TOTAL_COUNT
} total_t;

typedef struct load_t {
    jmp_buf on_refusal;
    p2_status_t status;
    p2_level_def_t def;
    p2_world_def_t world_def;
    p2_level_t *level;
    affine_t to_world; /* From pixels. */

    arena_t memory;    /* Lasts for the load. */
    arena_t temporary; /* Emptied after each file, chunk and tile map. */
    P2L_LIST(struct cJSON *) documents;
    p2_world_t *draft; /* The copy of the world that is built in. */
    char draft_error[512];

    const char *path; /* As the game gave it. */
    place_t place;    /* In that file, or in one that it refers to. */
    P2L_LIST(warning_t) warnings;
    int64_t totals[TOTAL_COUNT];
} load_t;

/* Each sets the part of the place. */
P2L_PRINTF(2) void p2l_at(load_t *load, const char *format, ...);
void p2l_at_item(load_t *load, const item_t *item);
void p2l_at_tile(load_t *load, const item_t *layer, const item_t *tile);
P2L_PRINTF(3) _Noreturn void p2l_refuse(load_t *load, p2_status_t status, const char *format, ...);
/* `what` is a constant. Each is said once, with the sum of its counts and its first place. */
void p2l_warn(load_t *load, const char *what, int64_t count);
void p2l_send_warnings(const load_t *load);
/* Adds to one of the totals, and refuses if that passes its limit. */
void p2l_spend(load_t *load, total_t total, int64_t amount);

void *p2l_take(load_t *load, arena_t *arena, size_t count, size_t size);
/* A copy that lasts as long as the level. */
const char *p2l_keep_text(load_t *load, const char *text);

/* Returns an array with room for one more. */
void *p2l_grow(load_t *load, arena_t *arena, void *array, int32_t count, int32_t *capacity, size_t size);
/* Adds a zeroed element to a P2L_LIST, and gives its address. */
#define P2L_APPEND(load, arena, list)                                                                                  \
    ((list).at = p2l_grow(load, arena, (void *)(list).at, (list).count, &(list).capacity, sizeof *(list).at),          \
     &(list).at[(list).count++])

#endif
