#include "body/mass.h"
#include "event/objects.h"
#include "world/edit.h"

bool p2_check_room(p2_error_t *error, const char *things, uint32_t count, uint32_t more) {
    return count + more <= P2_MAX_OBJECTS ||
           p2_refuse(error, P2_ERROR_LIMIT, "a world holds at most %d %s, and this would make %u", P2_MAX_OBJECTS,
                     things, (unsigned)(count + more));
}

/* A body that joins the simulation is awake, with no wake event. */
static void set_membership(p2_world_t *world, uint32_t body, bool member) {
    p2_bits_put(&world->bodies.awake, body, member);
    p2_bits_put(&world->bodies.was_awake, body, member);
    p2_bits_put(&world->bodies.dirty, body, member);
    p2_bodies_forget(&world->bodies, body);
}

uint32_t p2_add_body(p2_world_t *world, const p2_body_def_t *def, p2_error_t *error) {
    p2_bodies_t *bodies = &world->bodies;
    if (!p2_check_room(error, "bodies", bodies->slots.count - 1, 1)) return P2_NONE;
    if (!p2_bodies_reserve(&world->heap, &world->bodies, bodies->slots.count + 1))
        return p2_refuse_memory(error), P2_NONE;
    uint32_t body = p2_slots_take(&bodies->slots);
    p2_bodies_reset(bodies, body);
    p2_bodies_set_pose(bodies, &world->units, body, def->position, def->angle);
    p2_bodies_configure(bodies, &world->units, body, def);
    p2_bodies_update_mass(bodies, &world->shapes, &world->units, body);
    p2_body_store_velocity(&bodies->all.at[body], p2_widened(def->velocity), (double)def->angular_velocity,
                           p2_speed_cap(world));
    set_membership(world, body, p2_can_move(&bodies->all.at[body]));
    p2_bits_add(&world->bodies.placed, body);
    return body;
}

static void remove_body_proxies(p2_world_t *world, uint32_t body) {
    p2_wake(world, body);
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) p2_remove_proxies(world, shape);
    P2_EACH_JOINT(edge, &world->bodies, &world->joints, body) p2_wake_joined(world, edge / 2);
}

static void insert_body_proxies(p2_world_t *world, uint32_t body, bool is_new) {
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) p2_insert_proxies(world, shape, is_new);
    if (p2_can_move(&world->bodies.all.at[body])) p2_bits_add(&world->bodies.dirty, body);
}

void p2_remove_body(p2_world_t *world, uint32_t body) {
    p2_body_details_t *details = &world->bodies.details.at[body];
    remove_body_proxies(world, body);
    p2_characters_remove(&world->characters, &world->bodies, body);
    p2_bodies_edit(&world->bodies, body)->state &= ~(uint32_t)P2_IS_MOBILE;
    while (details->first_shape != P2_NONE) p2_discard_shape(world, details->first_shape);
    p2_free_running_mass(&world->bodies, &world->shapes, body);
    uint32_t first_lost = world->events.lost_count;
    while (details->first_joint != P2_NONE) p2_lose_joint(world, details->first_joint / 2);
    p2_order_lost_joints(&world->events, first_lost);
    set_membership(world, body, false);
    p2_bits_remove(&world->bodies.controlled, body);
    p2_bits_remove(&world->bodies.moved, body);
    p2_bits_remove(&world->bodies.placed, body);
    details->generation++;
    p2_slots_free(&world->bodies.slots, body);
}

void p2_disable_body(p2_world_t *world, uint32_t body) {
    remove_body_proxies(world, body);
    p2_body_def_t def = p2_bodies_get_def(&world->bodies, &world->units, body);
    def.flags |= P2_BODY_DISABLED;
    p2_bodies_store_def(&world->bodies, body, &def);
    set_membership(world, body, false);
}

void p2_teleport(p2_world_t *world, uint32_t body, p2_point_t position, float angle) {
    remove_body_proxies(world, body);
    p2_bodies_set_pose(&world->bodies, &world->units, body, position, angle);
    world->bodies.all.at[body].state |= P2_WAS_TELEPORTED;
    world->bodies.details.at[body].lent.mass = 0;
    p2_character_t *character = p2_character_of(&world->characters, &world->bodies, body);
    if (character) character->momentum = (p2_momentum_t){.velocity = character->state.velocity};
    if (world->bodies.all.at[body].state & P2_HAS_TARGET) p2_set_velocity(world, body, p2_point(0, 0), 0);
    insert_body_proxies(world, body, false);
    p2_bits_add(&world->bodies.placed, body);
}

static bool reserve_proxies(p2_world_t *world, uint32_t body, bool mobile) {
    uint32_t count = 0;
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) count += p2_count_colliders(&world->shapes, shape);
    return p2_world_reserve_colliders(world, 0, mobile ? 0 : count, mobile ? count : 0);
}

/* Gaining or losing a mass changes the body's type as the step sees it, so its proxies are inserted again. */
bool p2_make_character(p2_world_t *world, uint32_t body, const p2_character_def_t *def, p2_error_t *error) {
    p2_bodies_t *bodies = &world->bodies;
    bool changes_type = (def->mass > 0) != (bodies->details.at[body].character_mass > 0);
    if (changes_type && !reserve_proxies(world, body, true)) return p2_refuse_memory(error);
    p2_character_t *character = p2_characters_add(&world->heap, &world->characters, bodies, body);
    if (!character) return p2_refuse_memory(error);
    bodies->all.at[body].state &= ~(uint32_t)P2_HAS_TARGET;
    p2_def_copy(&p2_character_def_table, &character->def, def);
    p2_wake(world, body);
    if (changes_type) remove_body_proxies(world, body);
    p2_bodies_set_character_mass(bodies, body, def->mass);
    if (!changes_type) return true;
    insert_body_proxies(world, body, true);
    character->momentum = (p2_momentum_t){character->state.velocity, .frame = character->state.ground_velocity};
    return true;
}

static bool mass_inputs_differ(const p2_body_def_t *a, const p2_body_def_t *b) {
    const uint32_t flags = P2_BODY_LOCK_ROTATION | P2_BODY_LOCK_X | P2_BODY_LOCK_Y | P2_BODY_CUSTOM_CENTER;
    return a->type != b->type || ((a->flags ^ b->flags) & flags) || a->mass != b->mass || a->inertia != b->inertia ||
           ((a->flags & P2_BODY_CUSTOM_CENTER) && !p2_same(a->center, b->center));
}

static bool must_stay_static(const p2_world_t *world, uint32_t body) {
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) {
        if (p2_geometry_kind(world->shapes.all.at[shape].type)->is_static_only) return true;
    }
    return false;
}

/* What the def repeats from p2_body_get_def stays exactly as it was. */
bool p2_change_body(p2_world_t *world, uint32_t body, const p2_body_def_t *def, p2_error_t *error) {
    if (def->type != world->bodies.details.at[body].type && must_stay_static(world, body))
        return p2_refuse(error, P2_ERROR_WRONG_TYPE, "type is %u, but a body with a tile map must stay static",
                         (unsigned)def->type);
    p2_bodies_t *bodies = &world->bodies;
    p2_body_def_t old = p2_bodies_get_def(bodies, &world->units, body);
    old.struct_size = def->struct_size, old.user_data = def->user_data;
    if (memcmp(&old, def, sizeof old) == 0) return p2_bodies_store_def(bodies, body, def), true;
    bool changes_type = def->type != old.type || ((def->flags ^ old.flags) & P2_BODY_DISABLED),
         mass_changed = mass_inputs_differ(def, &old);
    bool teleported = def->position.x != old.position.x || def->position.y != old.position.y || def->angle != old.angle;
    bool redirected = !p2_same(def->velocity, old.velocity) || def->angular_velocity != old.angular_velocity;
    if (changes_type && !reserve_proxies(world, body, def->type != P2_BODY_STATIC)) return p2_refuse_memory(error);

    bool slept = p2_can_move(&bodies->all.at[body]) && !p2_bits_has(&bodies->was_awake, body);
    p2_wake(world, body);
    if (changes_type) remove_body_proxies(world, body);
    if (def->type != P2_BODY_KINEMATIC) p2_characters_remove(&world->characters, &world->bodies, body);
    p2_bodies_configure(bodies, &world->units, body, def);
    if (mass_changed) p2_bodies_update_mass(bodies, &world->shapes, &world->units, body);
    p2_body_t *record = &bodies->all.at[body];
    if (changes_type) set_membership(world, body, p2_can_move(record));
    if (slept) p2_bits_remove(&bodies->was_awake, body); /* so that it reports waking */
    if (changes_type) insert_body_proxies(world, body, true);
    else if (mass_changed) p2_refilter_body(world, body);
    if (teleported) p2_teleport(world, body, def->position, def->angle);
    if (mass_changed || def->max_speed != old.max_speed)
        p2_body_store_velocity(record, p2_widened(record->velocity), (double)record->angular_velocity,
                               p2_speed_cap(world));
    if (redirected) p2_set_velocity(world, body, p2_widened(def->velocity), (double)def->angular_velocity);
    return true;
}
