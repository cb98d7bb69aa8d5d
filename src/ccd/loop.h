/* What the files of the time-of-impact loop share. The loop only reads the world, and keeps its own account of the
 * bodies that it moves, so a callback sees the world as the step found it, and a step that fails has changed nothing.
 */
#ifndef P2_CCD_LOOP_H
#define P2_CCD_LOOP_H

#include "body/bounds.h"
#include "body/search.h"
#include "ccd/continuous.h"
#include "narrowphase/time_of_impact.h"
#include "solver/instant.h"

/* Metres of separation within which two shapes touch: eight roundings of a corner that is 250 m away. */
#define P2_TOI_TOUCHING 0.00025f

/* The loop costs about ten times the lanes for each body in each event, and events grow with the bodies. So it takes
 * what the direct solver would take whole, up to a size at which a step of impacts is a few milliseconds. The loops of
 * contacts are those of a rack of 28 balls. */
enum { P2_TOI_MAX_COLLIDERS = 128, P2_TOI_MAX_CONTACT_LOOPS = 36 };

/* Contacts between an island's bodies that bear loads. With more it is a stack or a heap, all of which every event
 * would have to solve, and whose bodies the solver already holds to their neighbours. */
enum { P2_TOI_MAX_LOADED = 4 };

/* A seed is a p2_keyed_t, so that seeds sort by time. Its keys are the bits of that time, these flags, and the index of
 * a pair or a flung body. Its value is the bits of the speed that an impact or a joint may give. A mild seed takes no
 * body far past another's middle. */
enum { P2_SEED_IMPACT = 0, P2_SEED_BOUNCE = 1, P2_SEED_IN_DOUBT = 2, P2_SEED_FLUNG = 4, P2_SEED_MILD = 8 };

typedef struct p2_past_leg {
    p2_leg_t leg;
    double end;
    const struct p2_past_leg *earlier;
} p2_past_leg_t;

typedef struct p2_toi_pair p2_toi_pair_t;

/* A body is *taken* from the solver for the whole step. A *guest* is one of a pile, or too large to take: it trades
 * impulses with taken ones, and the solver gets what they add up to. */
typedef struct p2_toi_body {
    uint32_t index, slot;
    bool is_guest, was_asleep;
    bool is_sound; /* it has ended within the world's limits */
    bool waits;    /* it keeps its velocity, but goes no further of itself in this step */
    p2_leg_t leg;
    double leg_end;
    p2_triple_t velocity, acceleration; /* on the leg, whose own rate in a sub-step is the final velocity */
    double pushed_until;         /* its velocity has had the applied forces up to then, if that is still to come */
    double forces_end;           /* of that acceleration; a guest's leg goes on past it */
    struct p2_toi_body *partner; /* the ring of those that share its sub-step, which an event cuts short for all */
    const p2_past_leg_t *past;   /* only in a world with sensors */
    p2_toi_pair_t *pairs;        /* of which it is side a */
    uint32_t work, version;      /* events in the queue with an older version are stale */
    uint32_t event, place;       /* the last event that it was in, and where */
    struct p2_toi_body *parent, *next_in_cascade; /* union-find, and a ring */
    uint32_t cascade_work;                        /* in the root */
} p2_toi_body_t;

/* Two parts that have touched in the loop, or had a contact as the step began. */
struct p2_toi_pair {
    p2_pair_t pair;
    p2_toi_pair_t *next;
    uint32_t staged;                /* its index in the step's list if it has a manifold there, or P2_NONE */
    bool is_disabled, is_asked;     /* by a callback; the pre-solve callback has been asked */
    bool is_met;                    /* it has touched in an event */
    bool bears_load;                /* to the end of the step */
    bool holds;                     /* a one-way side stays solid, at any depth */
    p2_contact_manifold_t manifold; /* its material, and its last forces */
    float first_separation;
    double since, until; /* for which those forces act */
    double impulse;
    p2_touching_pair_t impact; /* the fastest */
    p2_blow_t blow;
};

typedef struct {
    uint32_t index;
    p2_joint_t record;
    p2_joint_cache_t cache;
    bool is_broken;
} p2_toi_joint_t;

typedef struct {
    double time;
    uint32_t slot, version;
} p2_toi_event_t;

/* An island of the step's graph, less the contacts that are impacts. */
typedef struct {
    uint32_t body_count, joint_count, inner_contact_count, loaded_count;
    bool is_pile, is_in_crowd;
} p2_toi_island_t;

struct p2_toi_loop {
    p2_continuous_input_t in;
    const p2_scene_t *scene;
    p2_arena_t *arena, *scratch; /* the latter is for one event */
    double dt, h;                /* the step, and a sub-step */
    float touching;
    const uint32_t *island_of; /* by awake index */
    p2_toi_island_t *islands;
    uint32_t island_count;
    bool has_crowds;   /* they have been looked for */
    uint32_t *degrees; /* by awake index, while seeds are taken */
    P2_ARRAY(p2_keyed_t) seeds;
    uint32_t *slots; /* by body, plus 1 */
    P2_ARRAY(p2_toi_body_t *) bodies;
    P2_ARRAY(p2_toi_pair_t *) pairs;
    P2_ARRAY(p2_toi_pair_t *) breaks; /* those at which a shape gave way */
    P2_ARRAY(p2_toi_joint_t *) joints;
    p2_toi_joint_t **joint_of;      /* by joint */
    P2_ARRAY(p2_toi_event_t) queue; /* a binary heap */
    P2_ARRAY(p2_proxy_t) proxies;   /* by slot: around the whole path so far */
    P2_ARRAY(uint32_t) places;      /* by slot, in the tree */
    p2_tree_t tree;                 /* of the taken bodies */
    P2_ARRAY(p2_keyed_t) found;     /* by the last search */
    uint32_t event_count;
    uint64_t refusals; /* of colliders that searches met, by filters */
    p2_scene_t view;   /* `scene` with a tree for the grid, once refusals are many */

    /* For the commit. */
    P2_ARRAY(p2_touching_pair_t) touched;
    p2_body_t *records; /* by slot */
};

P2_INLINE bool p2_toi_failed(const p2_toi_loop_t *loop) { return loop->arena->failed || loop->scratch->failed; }

P2_INLINE p2_toi_body_t *p2_toi_body(const p2_toi_loop_t *loop, uint32_t body) {
    return loop->slots[body] ? loop->bodies.at[loop->slots[body] - 1] : NULL;
}

P2_INLINE bool p2_toi_has_taken(const p2_toi_loop_t *loop, uint32_t body) {
    return loop->slots[body] && !p2_toi_body(loop, body)->is_guest;
}

/* Null for a body that is not awake. */
P2_INLINE p2_toi_island_t *p2_toi_island(const p2_toi_loop_t *loop, uint32_t body) {
    uint32_t index = p2_awake_index(loop->in.graph->bodies.map, body);
    return index != P2_NONE ? &loop->islands[loop->island_of[index]] : NULL;
}

/* As the step began. */
P2_INLINE p2_triple_t p2_stored_velocity(const p2_body_t *body) {
    return (p2_triple_t){(double)body->velocity.x, (double)body->velocity.y, (double)body->angular_velocity};
}

P2_INLINE p2_triple_t p2_toi_velocity(const p2_toi_body_t *body, double time) {
    return p2_triple_mul_add(body->velocity, body->acceleration, p2_min_d(time, body->forces_end) - body->leg.start);
}

P2_INLINE p2_point_t p2_toi_center(const p2_toi_loop_t *loop, const p2_toi_body_t *body, double time) {
    return p2_wide_add(p2_center_of(loop->scene, body->index), p2_linear(p2_leg_pose(&body->leg, time)));
}

P2_INLINE const p2_contact_manifold_t *p2_staged_manifold(const p2_toi_loop_t *loop, uint32_t pair) {
    return p2_manifold_at(&loop->in.contacts->job, loop->in.contacts->job.manifold_of[pair]);
}

P2_INLINE bool p2_is_loaded(const p2_contact_manifold_t *manifold) {
    return manifold->force + manifold->second_force > 0;
}

/* Of the change in their relative velocity, which the first body takes. */
P2_INLINE float p2_share_of_impact(const p2_body_t *own, const p2_body_t *other) {
    float weight = p2_max(own->inverse_mass.x, own->inverse_mass.y);
    return weight > 0 ? weight / (weight + p2_max(other->inverse_mass.x, other->inverse_mass.y)) : 0;
}

/* seeds.c. Adds the graph's contacts that are impacts of this step to the set. */
void p2_find_seeds(p2_toi_loop_t *loop, p2_bits_t *impacts);
/* How deep the solver may leave a pair by mistake. */
float p2_slop_for(const p2_toi_loop_t *loop, const p2_pair_t *pair);

/* piles.c. Finds the islands, and returns false for lack of memory. */
bool p2_find_piles(p2_toi_loop_t *loop, const p2_bits_t *impacts);
bool p2_is_in_pile(const p2_toi_loop_t *loop, uint32_t body);
bool p2_is_in_crowd(p2_toi_loop_t *loop, uint32_t body);

/* reach.c. Whether the body may meet anything, if its joints add up to this speed in any direction. */
bool p2_has_anything_in_reach(p2_toi_loop_t *loop, uint32_t body, float extra);
/* Whether a side may meet a third collider, once a bounce at this time has changed their relative speed by `change`. */
bool p2_bounces_into_another(p2_toi_loop_t *loop, uint32_t pair, float time, float change);

/* selection.c: takes the bodies whose motion the solver's contacts would get wrong. */
void p2_select_fast_bodies(p2_toi_loop_t *loop);

/* bodies.c. Whether the body can be taken, with all that joints tie to it. */
bool p2_can_take(p2_toi_loop_t *loop, uint32_t body);
/* Those that are awake get an event at the start of the step, and sleeping ones at `time`. */
void p2_take(p2_toi_loop_t *loop, uint32_t body, double time);
p2_toi_body_t *p2_add_guest(p2_toi_loop_t *loop, uint32_t body);
/* Forgets all that the loop has done to the body. */
void p2_restart_as_guest(p2_toi_loop_t *loop, p2_toi_body_t *body);
/* Of any body. One that the loop does not move keeps its velocity. */
p2_leg_t p2_leg_of(const p2_toi_loop_t *loop, uint32_t body);
void p2_begin_leg(p2_toi_loop_t *loop, p2_toi_body_t *body, p2_leg_t leg, double end);

/* forces.c. */
p2_triple_t p2_applied_acceleration(const p2_body_t *body);
/* What gravity, fields, damping and perhaps the applied forces add in each second, from now to `seconds` later. */
p2_triple_t p2_free_acceleration(const p2_toi_loop_t *loop, const p2_toi_body_t *body, p2_triple_t velocity,
                                 double seconds, bool with_applied);
/* The solver's velocities lag by half a sub-step of gravity. The loop's are those of the true parabola. */
p2_triple_t p2_velocity_lag(const p2_toi_loop_t *loop, const p2_toi_body_t *body);
p2_triple_t p2_capped_velocity(const p2_toi_loop_t *loop, const p2_toi_body_t *body, p2_triple_t velocity);

/* queue.c. A body has one event at most: scheduling replaces it. */
void p2_schedule(p2_toi_loop_t *loop, p2_toi_body_t *body, double time);
/* Null when there is none. */
p2_toi_body_t *p2_next_event(p2_toi_loop_t *loop, double *time);

/* search.c. Every filter but the callback. Where that refuses most of what searches meet, it makes them cheaper. */
bool p2_toi_may_pair(p2_toi_loop_t *loop, uint32_t a, uint32_t b);
bool p2_toi_has_given_way(const p2_toi_loop_t *loop, const p2_collider_t *collider);
/* Lists in `found`, as the sorted keys of pairs, the parts that a taken body's colliders may meet on a leg between two
 * times: the solid ones, or else those with a sensor on either side. */
void p2_find_near_parts(p2_toi_loop_t *loop, const p2_toi_body_t *body, const p2_leg_t *leg, double from, double to,
                        bool for_sensors);
/* A taken body looks for impacts with another only to the end of that one's leg, and leaves the rest to it. So when one
 * stops looking, those near it get an event at this time. */
void p2_replan_around(p2_toi_loop_t *loop, const p2_toi_body_t *body, double time);
/* Lists the body's joint edges in `found`, as first keys. They are sorted, since saving and loading changes the order
 * of the body's own list. */
void p2_find_joints(p2_toi_loop_t *loop, uint32_t body);

/* pairs.c. The part on a leg of its body, measured from `origin`. */
void p2_sweep_of(const p2_toi_loop_t *loop, p2_part_t part, const p2_leg_t *leg, p2_point_t origin, p2_sweep_t *sweep);
/* Asks the filter and mixing callbacks, unless the step has. Side a is taken, or a guest. */
p2_toi_pair_t *p2_add_toi_pair(p2_toi_loop_t *loop, p2_keyed_t key);

/* Two parts on their bodies' present legs. */
typedef struct {
    p2_toi_loop_t *loop;
    p2_pair_t pair;
    p2_toi_pair_t *record; /* or null */
    p2_point_t origin;
    p2_sweep_t sweeps[2];
} p2_swept_pair_t;

void p2_sweep_pair(p2_toi_loop_t *loop, p2_keyed_t key, p2_point_t origin, p2_swept_pair_t *swept);
/* Whether they have a contact within `margin` at this time. If so, sets the manifold and the hulls. */
bool p2_collide_at(p2_swept_pair_t *swept, double time, float margin, p2_contact_manifold_t *manifold,
                   p2_hull_t hulls[2]);
p2_toi_t p2_first_impact(p2_swept_pair_t *swept, double from, double to, float slop);

/* gather.c: the bodies that joints and touching contacts tie to one at an instant. */
typedef struct {
    double time;
    p2_instant_t instant;
    P2_ARRAY(p2_toi_body_t *) bodies;
    P2_ARRAY(p2_instant_contact_t) contacts;
    P2_ARRAY(p2_toi_pair_t *) pairs; /* beside the contacts */
    P2_ARRAY(p2_instant_joint_t) joints;
    P2_ARRAY(p2_toi_joint_t *) joint_records;
    uint32_t inner_contact_count;
    bool is_early;  /* it has met bodies that must first catch up */
    bool has_sunk;  /* a contact, further than it takes to touch */
    bool is_jammed; /* too large, or pressed too deep, to go on */
} p2_gathering_t;

void p2_gather(p2_toi_loop_t *loop, p2_toi_body_t *first, double time, p2_gathering_t *gathering);

/* cascade.c. Returns false if the gathered bodies have gone back to the solver. */
bool p2_extend_cascade(p2_toi_loop_t *loop, const p2_gathering_t *gathering);
void p2_hand_back_cascade(p2_toi_loop_t *loop, const p2_gathering_t *gathering);

/* legs.c. To the end of the step, or for a sub-step under applied forces. */
void p2_fly(p2_toi_loop_t *loop, const p2_gathering_t *gathering);
void p2_take_substep(p2_toi_loop_t *loop, p2_gathering_t *gathering, p2_direct_t *island);
void p2_wait(p2_toi_loop_t *loop, const p2_gathering_t *gathering, bool may_drift);

/* event.c: solves the body's island at this time, and sets its bodies on their next legs. */
void p2_handle_event(p2_toi_loop_t *loop, p2_toi_body_t *body, double time);
/* Adds the impulse of the pair's forces up to this time. */
void p2_end_forces(p2_toi_pair_t *record, double time);
/* Where the pair met at that time, for its events. */
void p2_place_impact(const p2_toi_loop_t *loop, p2_toi_pair_t *record, double time, p2_point_t point, p2_vec2_t normal);

/* sensors.c: adds the sensors that taken bodies pass through, or that pass over them, to `touched`. */
void p2_find_sensors_on_legs(p2_toi_loop_t *loop);

#endif
