#include "shape/paths.h"
#include "world/disturb.h"
#include "world/edit.h"

#include "body/mass.h"

bool p2_reserve_shapes(p2_world_t *world, uint32_t body, p2_shape_room_t room, uint32_t replaced, p2_error_t *error) {
    uint32_t used = world->shapes.collider_slots.count, count = room.colliders;
    bool mobile = world->bodies.all.at[body].state & P2_IS_MOBILE;
    if (!p2_check_room(error, "shapes or convex pieces", used - replaced, count)) return false;
    return (p2_world_reserve_colliders(world, used + count, mobile ? 0 : count, mobile ? count : 0) &&
            p2_shapes_reserve(&world->heap, &world->shapes, room)) ||
           p2_refuse_memory(error);
}

bool p2_reserve_geometry(p2_world_t *world, uint32_t body, const p2_prepared_t *geometry, uint32_t replaced,
                         p2_error_t *error) {
    if ((world->bodies.all.at[body].state & P2_IS_MOBILE) && p2_geometry_kind(geometry->source.type)->is_static_only)
        return p2_refuse(error, P2_ERROR_WRONG_TYPE, "geometry is a tile map, but the body is not static");
    p2_shape_room_t room = {0};
    p2_add_shape_room(&room, geometry);
    return p2_reserve_shapes(world, body, room, replaced, error);
}

/* Once a step is enough, since a collider that comes later is marked as it comes. */
static void refilter_once(p2_world_t *world, uint32_t body) {
    const p2_running_mass_t *running = p2_running_mass(&world->bodies, &world->shapes, body);
    uint32_t step = (uint32_t)world->clock.step_count << 1 | 1; /* never 0 */
    if (running && running->refiltered_in == step) return;
    p2_refilter_body(world, body);
    if (running) p2_edit_running_mass(&world->bodies, &world->shapes, body)->refiltered_in = step;
}

/* Contacts measure from the centre of mass, so they are all redone if it moves. */
static void update_mass(p2_world_t *world, uint32_t body, bool is_counted) {
    p2_body_t *record = &world->bodies.all.at[body];
    if (!(record->state & P2_IS_MOBILE)) return;
    p2_vec2_t center = record->local_center;
    (is_counted ? p2_bodies_adjust_mass : p2_bodies_update_mass)(&world->bodies, &world->shapes, &world->units, body);
    if (p2_same(center, record->local_center)) return;
    refilter_once(world, body);
    p2_body_store_velocity(record, p2_widened(record->velocity), (double)record->angular_velocity, p2_speed_cap(world));
}

/* Of a shape that has come or changed. */
static void count_in(p2_world_t *world, uint32_t shape) {
    p2_count_mass_in(&world->bodies, &world->shapes, &world->units, shape);
    update_mass(world, world->shapes.all.at[shape].body, true);
}

/* Updates P2_COLLIDER_COMPOUND. Only the first shape can stop or start being the body's only one. */
static void update_first_shape(p2_world_t *world, uint32_t body) {
    uint32_t first = world->bodies.details.at[body].first_shape;
    if (first == P2_NONE || !p2_copy_body_traits(world, first)) return;
    P2_EACH_COLLIDER(collider, &world->shapes, first) p2_refilter_collider(world, collider);
}

void p2_after_shapes_change(p2_world_t *world, uint32_t body, bool is_counted) {
    update_mass(world, body, is_counted);
    update_first_shape(world, body);
}

uint32_t p2_attach_shape(p2_world_t *world, uint32_t body, const p2_shape_def_t *def, const p2_prepared_t *geometry) {
    uint32_t shape = p2_slots_take(&world->shapes.slots);
    p2_bodies_attach(&world->bodies, &world->shapes, body, shape);
    p2_shapes_add_colliders(&world->shapes, shape, geometry, NULL);
    p2_shapes_set_def(&world->shapes, shape, def);
    return shape;
}

uint32_t p2_add_shape(p2_world_t *world, uint32_t body, const p2_shape_def_t *def, const p2_prepared_t *geometry,
                      p2_error_t *error) {
    if (!p2_reserve_geometry(world, body, geometry, 0, error)) return P2_NONE;
    uint32_t shape = p2_attach_shape(world, body, def, geometry);
    p2_consider_running_mass(&world->bodies, &world->shapes, body);
    count_in(world, shape);
    p2_insert_proxies(world, shape, true);
    update_first_shape(world, body);
    return shape;
}

void p2_discard_shape(p2_world_t *world, uint32_t shape) {
    p2_remove_proxies(world, shape);
    p2_bodies_detach(&world->bodies, &world->shapes, shape);
    p2_shapes_set_field(&world->shapes, shape, NULL);
    p2_shapes_remove_colliders(&world->shapes, shape);
    p2_shapes_edit(&world->shapes, shape)->generation++;
    p2_slots_free(&world->shapes.slots, shape);
}

void p2_remove_shape(p2_world_t *world, uint32_t shape) {
    p2_count_mass_out(&world->bodies, &world->shapes, shape);
    p2_discard_shape(world, shape);
    p2_after_shapes_change(world, world->shapes.all.at[shape].body, true);
}

void p2_change_shape(p2_world_t *world, uint32_t shape, const p2_shape_def_t *def) {
    p2_shape_def_t old = p2_shapes_get_def(&world->shapes, shape);
    /* A callback may now answer differently, whatever changed. */
    bool asks_again = (old.flags & P2_SHAPE_FILTER_CALLBACK) || world->def.mix;
    old.struct_size = def->struct_size, old.user_data = def->user_data;
    if (!asks_again && memcmp(&old, def, sizeof old) == 0) {
        p2_shapes_edit(&world->shapes, shape)->user_data = def->user_data;
        return;
    }
    p2_remove_proxies(world, shape);
    bool changes_mass = def->density != old.density || ((def->flags ^ old.flags) & P2_SHAPE_SENSOR);
    if (changes_mass) p2_count_mass_out(&world->bodies, &world->shapes, shape);
    p2_shapes_set_def(&world->shapes, shape, def);
    if (changes_mass) count_in(world, shape);
    p2_insert_proxies(world, shape, false);
}

bool p2_change_field(p2_world_t *world, uint32_t shape, const p2_field_def_t *def, p2_error_t *error) {
    const p2_field_def_t *old = p2_field_of(&world->shapes, shape);
    if (old && def ? memcmp((const char *)old, (const char *)def, sizeof *def) == 0 : old == def) return true;
    if (!old && !p2_reserve_field(&world->heap, &world->shapes)) return p2_refuse_memory(error);
    if (!def) p2_wake_supported(world, shape);
    p2_shapes_set_field(&world->shapes, shape, def);
    p2_wake_supported(world, shape);
    return true;
}

bool p2_reshape(p2_world_t *world, uint32_t shape, const p2_prepared_t *geometry, p2_arena_t *arena,
                p2_error_t *error) {
    uint32_t body = world->shapes.all.at[shape].body, replaced = p2_count_colliders(&world->shapes, shape);
    if (!p2_reserve_geometry(world, body, geometry, replaced, error)) return false;
    /* A dynamic body needs no survey of sleepers, since it wakes all that it touches. */
    bool is_dynamic = world->bodies.all.at[body].state & P2_IS_DYNAMIC;
    p2_survey_t survey = {0};
    if (is_dynamic) p2_wake_supported(world, shape);
    else if (!p2_survey_sleepers(world, shape, NULL, arena, &survey)) return p2_refuse_memory(error);
    p2_detach_sleepers(world, shape, &survey);
    p2_shape_def_t def = p2_shapes_get_def(&world->shapes, shape);
    p2_remove_proxies_quietly(world, shape);
    p2_count_mass_out(&world->bodies, &world->shapes, shape);
    p2_shapes_remove_colliders(&world->shapes, shape);
    p2_shapes_add_colliders(&world->shapes, shape, geometry, NULL);
    p2_shapes_set_def(&world->shapes, shape, &def);
    count_in(world, shape);
    p2_insert_proxies_quietly(world, shape, true);
    p2_wake_newly_overlapped(world, shape, &survey);
    p2_wake_unsettled(world, shape, &survey);
    return true;
}

void p2_change_segments(p2_world_t *world, uint32_t chain, uint32_t first, uint32_t end, const p2_shape_def_t *def) {
    p2_links_t links = p2_chain_links(&world->shapes, chain);
    p2_wake(world, world->shapes.all.at[chain].body);
    for (uint32_t i = p2_links_before(links, first); i < links.count && links.at[i].edge < end; i++) {
        uint32_t collider = links.at[i].collider;
        p2_wake_on_collider(world, collider);
        p2_set_segment_material(&world->shapes, collider, def);
        if (p2_broad_has(&world->broad, collider)) p2_refilter_collider(world, collider);
    }
}
