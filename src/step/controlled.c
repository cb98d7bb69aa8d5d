#include "step/controlled.h"

#include "world/edit.h"

bool p2_start_controllers(p2_world_t *world, float dt, p2_arena_t *arena, p2_controlled_t *controlled) {
    p2_bodies_t *bodies = &world->bodies;
    *controlled =
        (p2_controlled_t){P2_TAKE(arena, p2_controlled_body_t, p2_bits_count(&bodies->controlled)), .count = 0};
    if (!controlled->at) return false;
    P2_EACH_BIT(index, &bodies->controlled) {
        p2_body_t *body = &bodies->all.at[index];
        if (!p2_bits_has(&bodies->awake, index) || !(body->state & P2_IS_CONTROLLED)) continue;
        controlled->at[controlled->count++] =
            (p2_controlled_body_t){index, body->velocity, .angular_velocity = body->angular_velocity};
        float share = (float)p2_min_d(bodies->details.at[index].time_to_target / (double)dt, 1);
        if ((body->state & P2_HAS_TARGET) && share < 1)
            body->velocity = p2_scale(body->velocity, share), body->angular_velocity *= share;
    }
    return p2_start_characters(world, dt, arena, &controlled->characters);
}

void p2_undo_controllers(p2_world_t *world, const p2_controlled_t *controlled) {
    p2_undo_characters(world, &controlled->characters);
    for (uint32_t i = 0; i < controlled->count; i++) {
        p2_body_t *body = &world->bodies.all.at[controlled->at[i].body];
        body->velocity = controlled->at[i].velocity;
        body->angular_velocity = controlled->at[i].angular_velocity;
    }
}

void p2_note_dropping(const p2_controlled_t *controlled, const p2_bodies_t *bodies,
                      const p2_staged_contacts_t *contacts) {
    const p2_pair_t *pairs = contacts->pairs.at;
    for (p2_controlled_body_t *entry = controlled->at; entry < controlled->at + controlled->count; entry++) {
        if (!(bodies->all.at[entry->body].state & P2_IS_DROPPING)) continue;
        for (uint32_t i = 0; i < contacts->pairs.count; i++)
            entry->still_drops |= contacts->manifold_of[i] == P2_PASSING_THROUGH &&
                                  (pairs[i].body_a == entry->body || pairs[i].body_b == entry->body);
    }
}

void p2_finish_controllers(p2_world_t *world, const p2_controlled_t *controlled, float dt) {
    for (const p2_controlled_body_t *entry = controlled->at; entry < controlled->at + controlled->count; entry++) {
        p2_body_t *body = &world->bodies.all.at[entry->body];
        double *time_left = &world->bodies.details.at[entry->body].time_to_target;
        if (!entry->still_drops) body->state &= ~(uint32_t)P2_IS_DROPPING;
        if (body->state & P2_HAS_TARGET) {
            *time_left -= (double)dt;
            /* A ten-thousandth of a step is only the rounding of the steps that were to sum to its time. */
            if (*time_left < 1e-4 * (double)dt) p2_set_velocity(world, entry->body, p2_point(0, 0), 0);
        }
        p2_bits_put(&world->bodies.controlled, entry->body, body->state & P2_IS_CONTROLLED);
    }
}
