/* Scenes that give the same bits on every platform. They do no I/O and use only the public API. Compile
 * them with -ffp-contract=off, from every .c file in this folder but check.c and stack.c. */
#ifndef P2D_TESTS_SCENES_H
#define P2D_TESTS_SCENES_H

#include "stage.h"

/* What a scene must be seen to do, so that its hash keeps covering what its name says. */
#define SHOWS_EVENT(type) (1U << (type))
enum {
    SHOWS_CONTACTS = 1 << 16,
    SHOWS_SLEEP = 1 << 17,
    SHOWS_CCD = 1 << 18,
    SHOWS_DIRECT_SOLVER = 1 << 19,
    SHOWS_GROUNDED_CHARACTER = 1 << 20,
    SHOWS_ALL_DIRECT = 1 << 21, /* The direct solver has every awake body. */
    SHOWS_FEW_DIRECT = 1 << 22, /* It has some, but under half. If they are all one island, that is a patch. */
    SHOWS_PIECES = 1 << 23,     /* A carve made a body. */
    SHOWS_EDGES = 1 << 24       /* An event named an edge past the first. */
};

typedef struct scene_t {
    const char *name;
    void (*exhibit)(stage_t *stage, int32_t step);
    int32_t steps;
    uint32_t shows;
} scene_t;

extern const scene_t scenes[];
extern const int32_t scene_count;

/* Null if there is none. */
const scene_t *scene_named(const char *name);

/* The def that a scene's world starts from. A test may change how the world is hosted. */
p2_world_def_t scene_world_def(void);

/* Makes the changes that come before a step. Step 0 builds the scene. */
void scene_edit(const scene_t *scene, stage_t *stage, int32_t step);
/* Takes that step, and returns a digest of the world's hash, its events, and answers to queries. */
uint64_t scene_step(const scene_t *scene, stage_t *stage, int32_t step);
/* Edits and steps from `first` to the end, and returns a digest of all those steps. */
uint64_t scene_play(const scene_t *scene, stage_t *stage, int32_t first);

typedef struct scene_result_t {
    uint64_t hash;     /* What golden.txt holds. */
    const char *error; /* Null, unless a call was refused or the scene did not show all that it should. */
} scene_result_t;

/* Plays the whole scene in a new world. */
scene_result_t scene_run(const scene_t *scene, const p2_world_def_t *def);

#endif
