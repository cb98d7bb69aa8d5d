/* A character in the course of its move. */
#ifndef P2_CHARACTER_WALKER_H
#define P2_CHARACTER_WALKER_H

#include "character/mover.h"

typedef struct {
    p2_mover_t mover;
    float step_height, snap_distance;
    float steepest; /* the tangent of the slope limit */
    p2_vec2_t velocity;
    p2_vec2_t carried_at; /* the velocity that `velocity` is relative to */
    p2_vec2_t head_start; /* how far things that ran into it have pushed it */
    p2_mover_hit_t ground;
    p2_character_move_t *move;
} p2_walker_t;

P2_INLINE float p2_rise_of(const p2_walker_t *walker, p2_vec2_t vector) { return p2_dot(vector, walker->mover.up); }
P2_INLINE float p2_run_of(const p2_walker_t *walker, p2_vec2_t vector) { return p2_dot(vector, walker->mover.side); }

P2_INLINE p2_vec2_t p2_along_ground(const p2_walker_t *walker, p2_vec2_t normal, float run) {
    return p2_mul_add(p2_scale(walker->mover.side, run), walker->mover.up,
                      -run * p2_run_of(walker, normal) / p2_rise_of(walker, normal));
}

/* Moves down onto ground that is within `reach`, or else stays. */
bool p2_find_ground(p2_walker_t *walker, float reach);
/* Of its ground's surface. */
p2_vec2_t p2_belt_velocity(const p2_walker_t *walker);
p2_shape_id p2_locate(const p2_walker_t *walker, p2_part_t part, int32_t *column, int32_t *row);
/* Enters a wall or a ceiling in the state. */
void p2_note_obstacle(p2_walker_t *walker, p2_part_t part, p2_vec2_t normal);
/* Walks or flies at its velocity, and leaves there what obstacles let it keep. */
void p2_travel(p2_walker_t *walker);

#endif
