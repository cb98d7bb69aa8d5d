/* The records of a saved world. Their fields are listed one by one, in format.c and in the defs' tables, so no layout
 * in memory reaches the file. docs/save-format.md describes it. */
#ifndef P2_SNAPSHOT_FORMAT_H
#define P2_SNAPSHOT_FORMAT_H

#include "shape/field.h"
#include "snapshot/stream.h"
#include "world/world.h"

/* A body's state, beside its def's flags. */
enum {
    P2_SAVED_AS_GIVEN = 1 << 0,
    P2_SAVED_TARGET = 1 << 1,
    P2_SAVED_DROPPING = 1 << 2,
    P2_SAVED_CHARACTER = 1 << 3,
    P2_SAVED_AWAKE = 1 << 4,
    P2_SAVED_WAS_AWAKE = 1 << 5,
    P2_SAVED_DIRTY = 1 << 6,
    P2_SAVED_MOVED = 1 << 7,
    P2_SAVED_PLACED = 1 << 8,
    P2_SAVED_TELEPORTED = 1 << 9
};

/* What has been done to a piece since the last step. */
enum { P2_SAVED_EDITED = 1 << 0, P2_SAVED_REPLACED = 1 << 1 };

/* Beside a body's hold: a running mass follows, a lent mass follows, and it was crushed. */
enum {
    P2_SAVED_RUNNING_MASS = 1 << 16,
    P2_SAVED_LENT_MASS = 1 << 17,
    P2_SAVED_CRUSHED = 1 << 18,
    P2_SAVED_IN_LARGE_ISLAND = 1 << 19
};

typedef struct {
    p2_body_def_t def;
    uint32_t saved_state; /* P2_SAVED_* */
    p2_body_t body;
    p2_body_details_t details;
    float short_time_to_target; /* format 1 */
} p2_saved_body_t;

typedef struct {
    p2_joint_def_t def;
    p2_joint_t joint;
    p2_joint_cache_t cache;
} p2_saved_joint_t;

typedef struct {
    p2_pair_t pair;
    uint32_t is_stale;
    p2_contact_manifold_t manifold;
    p2_contact_load_t load;
} p2_saved_contact_t;

typedef enum {
    P2_RECORD_SETTINGS,      /* p2_world_def_t */
    P2_RECORD_CLOCK,         /* p2_clock_t */
    P2_RECORD_BODY,          /* p2_saved_body_t */
    P2_RECORD_CHARACTER,     /* p2_character_t */
    P2_RECORD_SHAPE,         /* p2_shape_def_t */
    P2_RECORD_FIELD,         /* p2_field_def_t */
    P2_RECORD_GEOMETRY,      /* p2_geometry_t, without its arrays */
    P2_RECORD_JOINT,         /* p2_saved_joint_t */
    P2_RECORD_LOST_JOINT,    /* p2_lost_joint_t */
    P2_RECORD_CONTACT,       /* p2_saved_contact_t */
    P2_RECORD_REPORTED_PAIR, /* p2_reported_pair_t */
    P2_RECORD_SOLVER_CLOCK,  /* p2_clock_t */
    P2_RECORD_RUNNING_MASS,  /* p2_running_mass_t */
    P2_RECORD_SOLVER_JOINT   /* p2_saved_joint_t */
} p2_record_t;

/* Reading refuses a number that must be finite and is not. A field that the file lacks is left alone. */
void p2_stream_record(p2_stream_t *stream, p2_record_t kind, void *record);

#endif
