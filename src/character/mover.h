/* What the files of the character controller share.
 *
 * A character keeps a skin's width from things, but is stopped only by what would come within a quarter of that.
 * The difference is why it never catches on an internal edge: the next piece of a floor is a whole skin away. */
#ifndef P2_CHARACTER_MOVER_H
#define P2_CHARACTER_MOVER_H

#include "character/move.h"
#include "narrowphase/distance.h"

/* Of its size: how far a knock, a light plank or the character itself may go in a step. The solver is told of walls and
 * supports that far off, and a missile must be that far from all else. It is chosen, not derived: for one of 1.7 m it
 * is a step's travel at 13 m/s. */
#define P2_CHARACTER_REACH 0.125f

/* Positions are measured from where the body's origin began the step, in the world's axes. */
typedef struct {
    const p2_world_t *world;
    const p2_character_move_t *moves;
    float dt;
    uint32_t body;
    const p2_shape_t *shape;
    p2_hull_t hull;
    p2_point_t origin;
    p2_vec2_t at;
    p2_vec2_t up, side; /* zero when top-down */
    float size, skin, margin;
    float min_cosine;  /* between up and a walkable normal */
    uint32_t carrier;  /* the body that it began the step on, or P2_NONE */
    p2_vec2_t carried; /* how far that takes it */
    p2_vec2_t escaped; /* how far it has leapt to get out of the level */
    bool ahead;        /* bodies are seen where the step will leave them */
    bool passing;      /* it is part of the way through a one-way piece */
} p2_mover_t;

/* What a query looks at. The carrier counts as kinematic. */
enum {
    P2_SEE_STATIC = 1 << 0,
    P2_SEE_KINEMATIC = 1 << 1,
    P2_SEE_DYNAMIC = 1 << 2,
    P2_SEE_ALL = 7,
    P2_SEE_MOTION = 1 << 3,  /* relative to each body's motion, and not the carrier, characters or loose bodies */
    P2_SEE_BACKS = 1 << 4,   /* one-sided chains have two sides */
    P2_SEE_ENTERED = 1 << 5, /* only one-way pieces that the probe is too deep in to stand on */
    P2_SEE_NO_ONE_WAY = 1 << 6,
    P2_SEE_PRESSING = 1 << 7 /* characters, but only those that it stands on or that come at it */
};

typedef struct {
    bool found;
    bool on_face; /* the normal is one of the part's own */
    p2_part_t part;
    uint32_t body;
    uint32_t traits; /* the collider's */
    float fraction;  /* of a cast */
    p2_separation_t separation;
    p2_vec2_t shift; /* how far the step moves that point of the body */
} p2_mover_hit_t;

/* Where the probe would first come within the margin of something. */
p2_mover_hit_t p2_mover_cast(const p2_mover_t *mover, const p2_hull_t *probe, p2_vec2_t motion, uint32_t see);
/* The nearest or deepest thing within the skin of the probe. */
p2_mover_hit_t p2_mover_nearest(const p2_mover_t *mover, const p2_hull_t *probe, uint32_t see);
/* Lists what is near where it now is, nearest first, with its ground before all. */
void p2_mover_list_contacts(const p2_mover_t *mover, p2_part_t ground, p2_character_move_t *move);
/* How deep it may be in a one-way piece of the body and still be held. */
float p2_one_way_tolerance(const p2_mover_t *mover, uint32_t body);

P2_INLINE void p2_mover_hull(const p2_mover_t *mover, p2_vec2_t at, p2_hull_t *hull) {
    p2_hull_place(hull, &mover->hull, (p2_frame_t){at, {1, 0}});
}

P2_INLINE bool p2_mover_can_stand(const p2_mover_t *mover, p2_vec2_t normal) {
    return p2_dot(normal, mover->up) >= mover->min_cosine;
}

/* Moves until it is a skin from something. The fraction is of the motion, and is 1 if nothing was found. */
p2_mover_hit_t p2_mover_advance(p2_mover_t *mover, p2_vec2_t motion, uint32_t see);
/* Is moved by something else, which never forces it into the level. */
void p2_mover_shove(p2_mover_t *mover, p2_vec2_t motion);
/* Gets out of the way of kinematic bodies and lifts. Returns the last that pushed it. */
p2_mover_hit_t p2_mover_give_way(p2_mover_t *mover);
/* Gets out of overlap, and regains its skin. */
void p2_mover_depenetrate(p2_mover_t *mover);

#endif
