#include "body/store.h"

#include "core/records.h"
#include "shape/mass.h"

bool p2_bodies_reserve(p2_heap_t *heap, p2_bodies_t *bodies, uint32_t end) {
    if (end <= bodies->details.count) return true; /* which grows last */
    p2_bits_t *sets[] = {&bodies->awake,      &bodies->was_awake, &bodies->dirty,
                         &bodies->controlled, &bodies->moved,     &bodies->placed};
    return p2_bits_reserve_all(heap, sets, P2_LENGTH(sets), end) && p2_bits_reserve(heap, &bodies->slots.used, end) &&
           p2_pages_reserve(heap, &bodies->pages, end) && P2_EXTEND(heap, &bodies->all, end) &&
           p2_records_extend(heap, &bodies->slots, &bodies->details.any, P2_RECORD_LAYOUT(p2_body_details_t), end);
}

void p2_bodies_reset(p2_bodies_t *bodies, uint32_t index) {
    *p2_bodies_edit(bodies, index) = (p2_body_t){.rotation = {1, 0}, .thickness = 1, .state = P2_IS_AS_GIVEN};
    p2_body_details_t *details = &bodies->details.at[index];
    *details = (p2_body_details_t){.generation = details->generation,
                                   .first_shape = P2_NONE,
                                   .first_joint = P2_NONE,
                                   .island = P2_NONE,
                                   .next_in_island = P2_NONE,
                                   .character = P2_NONE};
}

void p2_bodies_move_center(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, p2_vec2_t center) {
    p2_body_t *body = &bodies->all.at[index];
    if (p2_same(center, body->local_center)) return;
    p2_point_t origin = p2_bodies_transform(bodies, units, index).position;
    p2_vec2_t r = p2_rotate(body->rotation, center);
    /* A body that was only just placed is still being built, and its velocity is meant for the final centre. */
    if (!(body->state & P2_IS_AS_GIVEN)) body->velocity = p2_velocity_at(body, p2_add(r, body->to_origin));
    body->local_center = center;
    body->to_origin = p2_neg(r);
    body->position = p2_position(units, p2_point_add(origin, r));
}

void p2_bodies_configure(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, const p2_body_def_t *def) {
    p2_bodies_store_def(bodies, index, def);
    if (def->flags & P2_BODY_CUSTOM_CENTER) p2_bodies_move_center(bodies, units, index, def->center);
}

void p2_bodies_set_pose(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, p2_point_t position,
                        float angle) {
    p2_body_t *body = p2_bodies_edit(bodies, index);
    /* An angle that is written back stays as exact as it was, which after many turns is more than a float can say. */
    if (angle != (float)p2_angle_whole(body->angle)) body->angle = p2_angle_split((double)angle);
    body->rotation = p2_rotation_by(body->angle.rest);
    body->to_origin = p2_neg(p2_rotate(body->rotation, body->local_center));
    body->position = p2_position(units, p2_point_add(position, p2_neg(body->to_origin)));
    body->delta_position = p2_vec2(0, 0);
    body->delta_angle = 0;
    body->state |= P2_IS_AS_GIVEN;
    bodies->details.at[index].given_position = position;
}

void p2_body_move(p2_body_t *body, const p2_units_t *units, p2_triple_t by) {
    p2_position_t offset = p2_position(units, p2_wide_add(p2_widened(body->position.remainder), p2_linear(by)));
    body->position =
        (p2_position_t){body->position.x + offset.x,
                        body->position.y + offset.y,
                        {p2_sanitized((double)offset.remainder.x), p2_sanitized((double)offset.remainder.y)}};
    p2_angle_t angle = p2_angle_split((double)body->angle.rest + by.angle);
    body->angle = (p2_angle_t){p2_sanitized((double)angle.rest), body->angle.turns + angle.turns};
    body->rotation = p2_rotation_by(body->angle.rest);
    body->to_origin = p2_neg(p2_rotate(body->rotation, body->local_center));
    body->delta_position = p2_add(body->delta_position, p2_vec2(p2_sanitized(by.x), p2_sanitized(by.y)));
    body->delta_angle += p2_sanitized(by.angle);
    body->state &= ~(uint32_t)P2_IS_AS_GIVEN;
}

void p2_body_store_velocity(p2_body_t *body, p2_point_t velocity, double angular_velocity, float world_cap) {
    uint32_t locks = body->state & P2_IS_MOBILE ? body->state : UINT32_MAX;
    double x = locks & P2_LOCKS_X ? 0 : velocity.x, y = locks & P2_LOCKS_Y ? 0 : velocity.y;
    double cap = (double)(body->max_speed > 0 ? p2_min(body->max_speed, world_cap) : world_cap);
    double scale = x * x + y * y > cap * cap ? cap / sqrt(x * x + y * y) : 1;
    body->velocity = p2_vec2((float)(x * scale), (float)(y * scale));
    body->angular_velocity = locks & P2_LOCKS_ROTATION ? 0
                                                       : (float)(angular_velocity > P2_MAX_SPIN    ? P2_MAX_SPIN
                                                                 : angular_velocity < -P2_MAX_SPIN ? -P2_MAX_SPIN
                                                                                                   : angular_velocity);
}

void p2_body_set_inverses(p2_body_t *body, float mass, float inertia) {
    float inverse = mass > 0 ? 1 / mass : 0;
    body->inverse_mass = p2_vec2(body->state & P2_LOCKS_X ? 0 : inverse, body->state & P2_LOCKS_Y ? 0 : inverse);
    body->inverse_inertia = inertia > 0 && !(body->state & P2_LOCKS_ROTATION) ? 1 / inertia : 0;
}

void p2_bodies_attach(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t body, uint32_t shape) {
    p2_bodies_edit(bodies, body);
    uint32_t *first = &bodies->details.at[body].first_shape;
    p2_shape_t *record = p2_shapes_edit(shapes, shape);
    if (*first == P2_NONE) *first = record->previous = shape;
    record->body = body;
    record->next = *first;
    record->previous = shapes->all.at[*first].previous;
    p2_shapes_edit(shapes, record->previous)->next = shape;
    p2_shapes_edit(shapes, *first)->previous = shape;
}

void p2_bodies_detach(p2_bodies_t *bodies, p2_shapes_t *shapes, uint32_t shape) {
    const p2_shape_t *record = &shapes->all.at[shape];
    p2_bodies_edit(bodies, record->body);
    uint32_t *first = &bodies->details.at[record->body].first_shape;
    if (*first == shape) *first = record->next == shape ? P2_NONE : record->next;
    p2_shapes_edit(shapes, record->previous)->next = record->next;
    p2_shapes_edit(shapes, record->next)->previous = record->previous;
}

void p2_bodies_stamp_pages(p2_bodies_t *bodies) {
    P2_EACH_BIT(page, &bodies->pages.edited) {
        uint32_t state = 0;
        for (uint32_t i = page * P2_PAGE_ITEMS; i < p2_min_u((page + 1) * P2_PAGE_ITEMS, bodies->all.count); i++)
            state |= bodies->all.at[i].state;
        uint64_t stamp = state & P2_IS_MOBILE ? 0 : P2_PAGE_STAMP(1, &bodies->all, page);
        p2_pages_set_stamp(&bodies->pages, page, stamp ? P2_PAGE_STAMP(stamp, &bodies->details, page) : 0);
    }
}

void p2_bodies_forget(p2_bodies_t *bodies, uint32_t index) {
    p2_body_t *body = p2_bodies_edit(bodies, index);
    p2_body_details_t *details = &bodies->details.at[index];
    body->force = body->delta_position = details->held_force = p2_vec2(0, 0);
    body->torque = body->delta_angle = body->rest_time = details->held_torque = 0;
    details->time_to_target = 0, details->settling = (p2_settling_t){0};
    body->state &= ~(uint32_t)(P2_HAS_TARGET | P2_IS_DROPPING);
    details->island = P2_NONE;
}

void p2_bodies_halt(p2_bodies_t *bodies, uint32_t index) {
    p2_bodies_forget(bodies, index);
    bodies->all.at[index].velocity = p2_vec2(0, 0);
    bodies->all.at[index].angular_velocity = 0;
}

p2_transform_t p2_bodies_transform(const p2_bodies_t *bodies, const p2_units_t *units, uint32_t index) {
    return (p2_transform_t){p2_bodies_origin(bodies, units, index), bodies->all.at[index].rotation};
}
