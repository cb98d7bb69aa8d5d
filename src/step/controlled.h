/* Bodies that a controller moves: kinematic ones with a target, characters, and those dropping through a surface. */
#ifndef P2_STEP_CONTROLLED_H
#define P2_STEP_CONTROLLED_H

#include "character/step.h"
#include "contact/update.h"

typedef struct {
    uint32_t body;
    p2_vec2_t velocity; /* these two are what to go back to if the step fails */
    float angular_velocity;
    bool still_drops;
} p2_controlled_body_t;

typedef struct {
    p2_controlled_body_t *at;
    uint32_t count;
    p2_character_step_t characters;
} p2_controlled_t;

/* Sets their velocities for the step. False for lack of memory. Either it or the step can be undone. */
bool p2_start_controllers(p2_world_t *world, float dt, p2_arena_t *arena, p2_controlled_t *controlled);
void p2_undo_controllers(p2_world_t *world, const p2_controlled_t *controlled);
/* Notes who is still inside the surface that it drops through. */
void p2_note_dropping(const p2_controlled_t *controlled, const p2_bodies_t *bodies,
                      const p2_staged_contacts_t *contacts);
/* Edits the world as a user might, so it comes once the step has left all in order. */
void p2_finish_controllers(p2_world_t *world, const p2_controlled_t *controlled, float dt);

#endif
