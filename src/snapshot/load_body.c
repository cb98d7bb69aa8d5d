#include "snapshot/loading.h"

/* The bounds are the public limits with room for rounding and for diagonals, or else far beyond what a run can reach.
 * They keep a damaged file from overflowing the arithmetic. */
static bool is_valid_body(const p2_world_t *world, const p2_saved_body_t *saved) {
    const p2_body_t *body = &saved->body;
    double metre = (double)world->units.metre, extent = 4 * P2_MAX_EXTENT * metre,
           fastest = 1.01 * P2_MAX_SPEED * metre;
    bool dynamic = saved->def.type == P2_BODY_DYNAMIC,
         can_move = saved->def.type != P2_BODY_STATIC && !(saved->def.flags & P2_BODY_DISABLED);
    const uint32_t moving = P2_SAVED_AWAKE | P2_SAVED_WAS_AWAKE | P2_SAVED_TARGET | P2_SAVED_DROPPING;
    return p2_is_valid_position(world, body->position) && p2_within(body->angle.rest, -3.2, 3.2) &&
           p2_within(body->angle.turns, -1e15, 1e15) &&
           p2_within(p2_norm(p2_vec2(body->rotation.c, body->rotation.s)), 0.99999, 1.00001) &&
           p2_within(p2_norm(body->local_center), 0, extent / 2) && p2_within(p2_norm(body->velocity), 0, fastest) &&
           p2_within(body->angular_velocity, -P2_MAX_SPIN, P2_MAX_SPIN) &&
           p2_within(p2_norm(body->delta_position), 0, 2 * fastest) && p2_within(body->delta_angle, -1e6, 1e6) &&
           p2_within(body->max_extent, 0, 2 * extent) && p2_within(body->thickness, 1e-7, extent) &&
           p2_within(saved->details.mass, dynamic ? P2_MIN_MASS / 2 : 0, dynamic ? 2 * P2_MAX_MASS : 0) &&
           (saved->details.inertia == 0 || (dynamic && p2_within(saved->details.inertia, 1e-30, 2e30))) &&
           saved->details.time_to_target >= -1 && saved->details.time_to_target <= (double)FLT_MAX &&
           (can_move || !(saved->saved_state & moving)) &&
           (saved->details.island == P2_NONE || (can_move && !(saved->saved_state & P2_SAVED_WAS_AWAKE))) &&
           (saved->def.type != P2_BODY_STATIC || !p2_is_moving(body)) &&
           (saved->def.type == P2_BODY_KINEMATIC || !(saved->saved_state & (P2_SAVED_CHARACTER | P2_SAVED_TARGET)));
}

static bool is_valid_momentum(const p2_momentum_t *m, float metre) {
    float speeds = p2_norm(m->velocity) + p2_norm(m->knock) + p2_norm(m->delta_velocity) + p2_norm(m->frame) +
                   fabsf(m->rise) + p2_norm(m->limited_velocity);
    return p2_within(speeds, 0, 1e6 * P2_MAX_SPEED * (double)metre) && p2_within(m->debt, -1e30, 1e30) &&
           p2_norm(m->held) < 1.001f && p2_within(m->load, 0, 1e30);
}

static bool load_character(p2_loader_t *loader, uint32_t body) {
    p2_world_t *world = loader->world;
    float metre = world->units.metre;
    p2_character_t *character = p2_characters_add(&world->heap, &world->characters, &world->bodies, body);
    if (!character) return p2_refuse_memory(loader->error);
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_stream_record(stream, P2_RECORD_CHARACTER, character);
    p2_check_velocity(loader->error, "velocity", character->desired_velocity, metre);
    p2_check_velocity(loader->error, "ground_velocity", character->state.ground_velocity, 1e5f * metre);
    p2_check_vector(loader->error, "ground_normal", character->state.ground_normal, 1.001);
    /* Format 1 has it in the world's own unit of force. */
    if (stream->format == 1) character->def.push_force = p2_min(character->def.push_force / metre, 1e30f);
    if (!p2_def_check(&p2_character_def_table, &character->def, metre, loader->error) ||
        !p2_require(loader, is_valid_momentum(&character->momentum, metre), "a character's momentum is impossible"))
        return false;
    if (character->def.mass > 0) p2_bodies_set_character_mass(&world->bodies, body, character->def.mass);
    return true;
}

static void restore_state(p2_bodies_t *bodies, const p2_units_t *units, uint32_t index, const p2_saved_body_t *saved) {
    p2_body_t *body = p2_bodies_edit(bodies, index);
    *body = saved->body;
    bodies->details.at[index] = saved->details;
    /* In the order of the P2_SAVED_* bits. */
    const uint32_t states[] = {P2_IS_AS_GIVEN, P2_HAS_TARGET, P2_IS_DROPPING, P2_IS_CHARACTER};
    p2_bits_t *sets[] = {&bodies->awake, &bodies->was_awake, &bodies->dirty, &bodies->moved, &bodies->placed};
    body->state = p2_flag_if(saved->saved_state & P2_SAVED_TELEPORTED, P2_WAS_TELEPORTED);
    for (uint32_t i = 0; i < P2_LENGTH(states); i++) body->state |= p2_flag_if(saved->saved_state >> i & 1, states[i]);
    for (uint32_t i = 0; i < P2_LENGTH(sets); i++)
        p2_bits_put(sets[i], index, saved->saved_state >> (P2_LENGTH(states) + i) & 1);
    p2_bodies_store_def(bodies, index, &saved->def);
    p2_bits_put(&bodies->controlled, index, body->state & P2_IS_CONTROLLED);
    body->to_origin = p2_neg(p2_rotate(body->rotation, body->local_center));
    if (body->state & P2_IS_AS_GIVEN)
        body->position = p2_position(units, p2_point_add(saved->details.given_position, p2_neg(body->to_origin)));
    p2_body_set_inverses(body, saved->details.mass, saved->details.inertia);
}

static bool load_body(p2_loader_t *loader, uint32_t index) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_world_t *world = loader->world;
    p2_slots_claim(&world->bodies.slots, index);
    p2_bodies_reset(&world->bodies, index);
    p2_saved_body_t saved = {p2_body_def_defaults, .body = world->bodies.all.at[index],
                             .details = world->bodies.details.at[index]};
    p2_stream_record(stream, P2_RECORD_BODY, &saved);
    if (stream->format == 1) saved.details.time_to_target = (double)saved.short_time_to_target;
    saved.def.position = saved.details.given_position;
    if (!p2_def_check(&p2_body_def_table, &saved.def, world->units.metre, loader->error) ||
        !p2_require(loader, is_valid_body(world, &saved), "a body's state is impossible"))
        return false;
    restore_state(&world->bodies, &world->units, index, &saved);
    if ((saved.saved_state & P2_SAVED_CHARACTER) && !load_character(loader, index)) return false;
    for (uint32_t count = p2_get_count(stream, 1, P2_MAX_OBJECTS); count && p2_load_shape(loader, index);) count--;
    return !loader->error->status;
}

bool p2_load_bodies(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_SECTION_BODIES];
    p2_world_t *world = loader->world;
    uint32_t shape_end = p2_get_count(stream, 1, P2_MAX_OBJECTS);
    if (!p2_shapes_reserve_indices(&world->heap, &world->shapes, shape_end, 0)) return p2_refuse_memory(loader->error);
    world->shapes.slots.end = shape_end;
    for (uint32_t i = 0; i < shape_end; i++) p2_shapes_edit(&world->shapes, i)->generation = p2_get(stream);
    p2_begin_pieces(loader);

    uint32_t end = 1 + p2_get_count(stream, 2, P2_MAX_OBJECTS);
    if (!p2_bodies_reserve(&world->heap, &world->bodies, end) ||
        !p2_shapes_reserve_indices(&world->heap, &world->shapes, shape_end, loader->collider_end) ||
        !p2_world_reserve_colliders(world, loader->collider_end + 1, 0, 0))
        return p2_refuse_memory(loader->error);
    for (uint32_t i = 1; i < end; i++) {
        world->bodies.details.at[i].generation = p2_get(stream);
        if (p2_get(stream) && !load_body(loader, i)) return false;
    }
    world->bodies.slots.end = end;
    return !loader->error->status;
}
