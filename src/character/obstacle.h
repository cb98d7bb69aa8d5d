/* A part as a moving character sees it: whether at all, and where. */
#ifndef P2_CHARACTER_OBSTACLE_H
#define P2_CHARACTER_OBSTACLE_H

#include "character/mover.h"

typedef struct {
    p2_part_t part;
    const p2_collider_t *collider;
    const p2_body_t *body;
    p2_vec2_t center, travel; /* of the body's centre of mass */
    p2_rot_t turn;
    bool was_entered; /* a one-way part, before it was moved ahead */
    bool is_merged;   /* a character that it passes through */
    p2_hull_t hull;
    bool strikes;    /* as in a contact */
    bool is_missile; /* no ground and no wall: it is not visited, so its contact has the character's whole speed */
} p2_obstacle_t;

/* Visits what `see` names that may be in the bounds, in no fixed order. May call the user's filter. */
typedef void p2_obstacle_fn(void *context, const p2_obstacle_t *obstacle);
void p2_visit_obstacles(const p2_mover_t *mover, p2_bounds_t bounds, uint32_t see, p2_obstacle_fn *visit,
                        void *context);
/* Whether it is solid to a probe that meets it at this normal. */
bool p2_obstacle_holds(const p2_mover_t *mover, const p2_obstacle_t *obstacle, const p2_hull_t *probe, uint32_t see,
                       p2_vec2_t normal);
/* How far the step moves a point of it. */
p2_vec2_t p2_obstacle_shift(const p2_obstacle_t *obstacle, p2_vec2_t point);
/* Likewise, for the point of its surface that has this normal. Rounding rolls on, and does not rise or fall. */
p2_vec2_t p2_surface_shift(const p2_mover_t *mover, const p2_obstacle_t *obstacle, p2_separation_t at);
bool p2_is_rider(const p2_mover_t *mover, uint32_t body);
/* Whether a dynamic body is one that carries off a character with no mass, as a kinematic one would: it is under its
 * feet, and larger than it is. */
bool p2_is_lift(const p2_mover_t *mover, const p2_obstacle_t *obstacle, p2_vec2_t normal);

#endif
