/* The world that format2.p2d holds: sample.h's, with the direct solver allowed, and all that format 2 added. Once a
 * release has shipped that file, neither it nor the values here may change. Each body's user data is its name below. */
#ifndef P2D_TESTS_SAMPLE2_H
#define P2D_TESTS_SAMPLE2_H

#include "sample.h"

/* Bodies that meet share the bay of the first of them. Unless said, a body is a weightless unit box. */
enum {
    SAMPLE_KEEPER = SAMPLE_END, /* Its shape's user data is the id of the joint that went with the next. */
    SAMPLE_LOST,                /* Destroyed since the last step. */
    SAMPLE_FIELD,               /* A dynamic sensor, which has just been given its field. */
    SAMPLE_SWIMMER,             /* Has weight, and is at rest in the field. */
    SAMPLE_POOL,                /* A sensor tile map with two cells of different kinds. */
    SAMPLE_WADER,               /* Visits both. */
    SAMPLE_GATE,                /* A sensor. */
    SAMPLE_DART,                /* Went right through it in the last step. */
    SAMPLE_SHARD,               /* Gave way to the striker. */
    SAMPLE_PANE,                /* The same, but whole. */
    SAMPLE_STRIKER,
    SAMPLE_SCALE,  /* Has a force threshold. */
    SAMPLE_BURDEN, /* Weighs on it. */
    SAMPLE_BUMPER, /* It and the ball have a restitution over 1. */
    SAMPLE_BALL,
    SAMPLE_TRACK, /* A chain, one of whose segments has its own material. */
    SAMPLE_HILLS, /* An outline that was carved in place. */
    SAMPLE_DONOR, /* Its shape's user data is the id of the one that it gave to the heir, while rising. */
    SAMPLE_HEIR,
    SAMPLE_RAFT,    /* A row of boxes, enough for a running mass. */
    SAMPLE_SPRUNG,  /* Hangs by a weld with a linear spring. */
    SAMPLE_BRACKET, /* Held out one unit by a breakable weld. */
    SAMPLE_LINK,    /* Light, and hangs from the world. */
    SAMPLE_ANVIL,   /* Heavy, and hangs from the link, so they have the direct solver. */
    SAMPLE_KNOCKED, /* A character that still slides from one knock, and has yet to feel another. */
    SAMPLE_WAGON,   /* Runs on a rail. */
    SAMPLE_RIDER,   /* A character that has begun to walk on it, and still owes it momentum. */
    SAMPLE_PUSHER,  /* A character that has run into the crate, and pushes it. */
    SAMPLE_CRATE,
    SAMPLE_TETHERED, /* A character that strains at a rope. */
    SAMPLE_HOST,     /* A character with no mass. */
    SAMPLE_GHOST,    /* Another, that was put inside it and is partway out. */
    SAMPLE_LEDGE,
    SAMPLE_LIFTED, /* A character that began to rise from it in the last step. */
    SAMPLE2_END
};

enum {
    SAMPLE_PLANKS = 40,
    SAMPLE2_BODIES = SAMPLE2_END - SAMPLE_END,
    SAMPLE2_SHAPES = SAMPLE2_BODIES + SAMPLE_PLANKS, /* The raft has all but one of the extra, and the heir that. */
    SAMPLE2_JOINTS = 6,
    SAMPLE_EARLY_STEPS = 10, /* Before the characters set off. */
    SAMPLE_SPEED = 4,        /* Of whatever is thrown, knocked or driven. */
    SAMPLE_BREAK_IMPULSE = 3,
    SAMPLE_WEIGHT = SAMPLE_MASS * SAMPLE_GRAVITY,
    SAMPLE_SWIMMER_X = 4,
    SAMPLE_OWN_SEGMENT = 1,
    SAMPLE_HILL_COUNT = 32, /* Each is 2 long, and swells from 2 thick to 4. */
    SAMPLE_CRATER_X = 21,   /* The middle of the unit square that is gone from under a peak. */
    SAMPLE_ANVIL_MASS = 1000,
    SAMPLE_CRATE_MASS = 18,
    SAMPLE_PUSH = 2 /* A character's push_force, in the world's units. */
};

#define SAMPLE_RESTITUTION 1.5f
#define SAMPLE_GHOST_SPEED 0.7f
#define SAMPLE_LATE_TIME ((SAMPLE_STEPS - SAMPLE_EARLY_STEPS) * (double)SAMPLE_STEP)
#define SAMPLE_LOST_JOINT_DATA 0x0123456789ABCDEFU

p2_point_t sample_bay(uint64_t bay, double x, double y);
p2_field_def_t sample_field(void);
/* Of the body's first shape, as it was made. */
p2_shape_def_t sample_surface(uint64_t name);
p2_shape_def_t sample_segment(void);
p2_character_def_t sample_heavy_character(uint64_t name);
p2_joint_def_t sample_weld(uint64_t name, p2_body_id body);

/* Pulls the lifted character up in the next step. */
void sample_lift(stage_t *stage);

host_t *sample2_build(void);

#endif
