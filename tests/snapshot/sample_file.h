/* The ways in which a test opens a sample. */
#ifndef P2D_TESTS_SAMPLE_FILE_H
#define P2D_TESTS_SAMPLE_FILE_H

#include "saves.h"

enum { ID_BODY = 1, ID_SHAPE, ID_JOINT };
#define SAMPLE_ID(kind, slot, generation) ((uint64_t)(generation) << 32 | (uint64_t)(kind) << 24 | (uint64_t)(slot))

/* A file, and how the world that it holds differs from sample.c's. */
typedef struct sample_t {
    const char *path;
    size_t size; /* 0: any. */
    host_t *(*build)(void);
    uint32_t world_flags;
    float push_force_scale;                           /* By which a load converts it. */
    int32_t added_bodies, added_shapes, added_joints; /* Made after the living part, and before the still part. */
    int32_t freed;                                    /* Of each of those, how many were then destroyed. */
    uint64_t next_body;                               /* The id that a new one gets. */
} sample_t;

/* Each test program defines its own. */
extern const sample_t sample;

bytes_t read_sample(void);
bytes_t sealed(bytes_t save);
/* Frees the save. Unlike open_save(), this leaves the checksum as it is. */
stage_t *load_sample(bytes_t save);
/* Skips the test in a release that no longer reads all of the file's caches. */
void require_caches(void);

/* Fixtures, whose state is a stage. */
int open_sample(void **state);
int open_saved_again(void **state);
int open_without_caches(void **state);
int close_sample(void **state);

#define SAMPLE_TEST(name, open)                                                                                        \
    { #name ", " #open, name, open, close_sample, NULL }
#define WITH_CACHES(name) SAMPLE_TEST(name, open_sample), SAMPLE_TEST(name, open_saved_again)
#define EVERY_WAY(name) WITH_CACHES(name), SAMPLE_TEST(name, open_without_caches)

#endif
