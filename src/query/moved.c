#include "query/moved.h"

#include "body/integrate.h"

/* From the present pose to the drawn one. A new body has no last step, so its velocity stands in for one. */
static p2_spatial_t lag_of(const p2_world_t *world, const p2_body_t *body) {
    float back = world->clock.interpolation - 1, seconds = back * world->def.fixed_step;
    if ((body->state & (P2_IS_AS_GIVEN | P2_WAS_TELEPORTED | P2_IS_DISABLED)) == P2_IS_AS_GIVEN)
        return (p2_spatial_t){p2_scale(body->velocity, seconds), body->angular_velocity * seconds};
    return (p2_spatial_t){p2_scale(body->delta_position, back), back * body->delta_angle};
}

p2_transform_t p2_interpolated_transform(const p2_world_t *world, uint32_t index) {
    const p2_body_t *body = &world->bodies.all.at[index];
    p2_spatial_t lag = lag_of(world, body);
    if (p2_is_zero(lag.linear) && lag.angular == 0) return p2_transform_of(&world->scene, index);
    p2_rot_t rotation = p2_rotation_by(body->angle.rest + lag.angular);
    p2_vec2_t offset = p2_sub(lag.linear, p2_rotate(rotation, body->local_center));
    return (p2_transform_t){p2_point_add(p2_center_of(&world->scene, index), offset), rotation};
}

static p2_body_state_t state_of(const p2_world_t *world, uint32_t index) {
    const p2_body_t *body = &world->bodies.all.at[index];
    double angle = p2_angle_whole(body->angle);
    return (p2_body_state_t){p2_body_id_of(&world->bodies, index),
                             world->bodies.details.at[index].user_data,
                             p2_transform_of(&world->scene, index).position,
                             p2_interpolated_transform(world, index).position,
                             body->velocity,
                             body->angular_velocity,
                             (float)angle,
                             p2_fine_angle(angle + (double)lag_of(world, body).angular),
                             .awake = p2_bits_has(&world->bodies.awake, index)};
}

static uint64_t listed_in(const p2_world_t *world, uint32_t word) {
    const p2_bodies_t *bodies = &world->bodies;
    const p2_bits_t *restored = &world->restored.bodies;
    return p2_bits_word(&bodies->moved, word) | p2_bits_word(&bodies->placed, word) |
           p2_bits_word(&bodies->awake, word) |
           (p2_bits_covers(restored, 64 * word) ? p2_bits_word(restored, word) & p2_bits_word(&bodies->slots.used, word)
                                                : 0);
}

static uint32_t next_listed(const p2_world_t *world, uint32_t word) {
    const p2_bodies_t *bodies = &world->bodies;
    return p2_min_u(p2_next_word_of_either(&bodies->moved, &bodies->placed, word),
                    p2_next_word_of_either(&bodies->awake, &world->restored.bodies, word));
}

uint32_t p2_list_moved(const p2_world_t *world, void *states, size_t size, uint32_t capacity) {
    uint32_t count = 0, end = p2_divide_up(world->bodies.slots.end, 64);
    for (uint32_t i = next_listed(world, 0); i < end; i = next_listed(world, i + 1))
        for (uint64_t word = listed_in(world, i); word; word &= word - 1, count++) {
            if (count >= capacity) continue;
            p2_body_state_t state = state_of(world, 64 * i + p2_lowest_bit(word));
            p2_copy_out((char *)states + count * size, size, &state, sizeof state);
        }
    return count;
}
