/* Joints and shapes that broke in the solve, and bodies that faulted. Each is reported, and then edited as a user
 * might. */
#ifndef P2_STEP_FAILURES_H
#define P2_STEP_FAILURES_H

#include "body/motion.h"
#include "contact/blow.h"
#include "joint/active.h"
#include "world/world.h"

typedef struct {
    p2_event_room_t break_events, fault_events;
    p2_bits_t faulty; /* scratch, of bodies */
    /* These three are null or have no words, unless any shape in a pair is breakable. */
    p2_blow_t *blows; /* by manifold */
    p2_bits_t broken_shapes, unreported_shapes;
} p2_failures_t;

/* False for lack of memory. */
bool p2_reserve_failures(p2_event_budget_t *budget, const p2_bodies_t *bodies, uint32_t awake_count,
                         uint32_t breakable_count, p2_arena_t *arena, p2_failures_t *failures);
void p2_break_joint(p2_world_t *world, uint32_t index, p2_failures_t *failures);
/* `broken` is by joint, or null. */
void p2_break_joints(p2_world_t *world, p2_constraints_t joints, const bool *broken, p2_failures_t *failures);
void p2_disable_faulty_bodies(p2_world_t *world, const p2_motion_t *motion, p2_failures_t *failures);
/* False for lack of memory. */
bool p2_reserve_blows(const p2_shapes_t *shapes, uint32_t manifold_count, p2_arena_t *arena, p2_failures_t *failures);
/* As an edit, once the broad phase is whole again. */
void p2_break_shapes(p2_world_t *world, const p2_failures_t *failures);

#endif
