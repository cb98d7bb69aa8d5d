#include "core/records.h"
#include "snapshot/file.h"
#include "snapshot/saving.h"
#include "snapshot/snapshot.h"

#include <p2d/snapshot.h>

static void put_geometry(p2_stream_t *stream, const p2_geometry_t *geometry) {
    p2_put_record(stream, P2_RECORD_GEOMETRY, geometry);
    p2_put_words(stream, geometry->points, 2 * (size_t)geometry->point_count);
    p2_put_words(stream, geometry->hole_starts, (size_t)geometry->hole_count);
    for (int32_t i = 0, count = geometry->columns * geometry->rows; i < count; i += 2)
        p2_put(stream, geometry->cells[i] | (i + 1 < count ? (uint32_t)geometry->cells[i + 1] << 16 : 0));
}

static void put_points(p2_stream_t *stream, const p2_shapes_t *shapes, const p2_collider_t *collider) {
    p2_put(stream, collider->count);
    p2_put_words(stream, p2_collider_points(shapes, collider), 2 * (size_t)collider->count);
}

static void put_own_pieces(p2_stream_t *stream, const p2_shapes_t *shapes, uint32_t shape) {
    p2_put(stream, shapes->all.at[shape].has_own_pieces ? p2_count_colliders(shapes, shape) : 0);
    if (!shapes->all.at[shape].has_own_pieces) return;
    P2_EACH_COLLIDER(index, shapes, shape) {
        const p2_collider_t *piece = &shapes->colliders.at[index];
        p2_put(stream, (piece->traits & P2_COLLIDER_INTERNAL_EDGES) >> P2_INTERNAL_EDGE_SHIFT);
        put_points(stream, shapes, piece);
    }
}

static void put_material(p2_stream_t *stream, const p2_collider_t *collider) {
    p2_shape_def_t material = p2_material_of(collider);
    p2_put_record(stream, P2_RECORD_SHAPE, &material);
}

static void put_segment(p2_stream_t *stream, const p2_collider_t *segment) {
    p2_put(stream, (segment->traits & P2_COLLIDER_OWN_MATERIAL) != 0);
    if (segment->traits & P2_COLLIDER_OWN_MATERIAL) put_material(stream, segment);
}

static void put_tile_kind(p2_stream_t *stream, const p2_shapes_t *shapes, const p2_collider_t *kind) {
    p2_put(stream, (kind->traits & P2_COLLIDER_OWN_MATERIAL) != 0);
    put_material(stream, kind);
    p2_put_words(stream, &kind->radius, 1);
    put_points(stream, shapes, kind);
}

static void put_shape(p2_stream_t *stream, const p2_world_t *world, uint32_t shape) {
    const p2_shapes_t *shapes = &world->shapes;
    p2_shape_def_t def = p2_shapes_get_def(shapes, shape);
    p2_geometry_t geometry = p2_shapes_get_geometry(shapes, shape);
    p2_put(stream, shape);
    p2_put_record(stream, P2_RECORD_SHAPE, &def);
    put_geometry(stream, &geometry);
    if (geometry.type == P2_GEOMETRY_OUTLINE) put_own_pieces(stream, shapes, shape);
    P2_EACH_COLLIDER(collider, shapes, shape) {
        const p2_collider_t *record = &shapes->colliders.at[collider];
        if (record->traits & P2_COLLIDER_KIND) put_tile_kind(stream, shapes, record);
        if (geometry.type == P2_GEOMETRY_CHAIN) put_segment(stream, record);
    }
    const p2_field_def_t *field = p2_field_of(shapes, shape);
    p2_field_def_t copy = field ? *field : p2_field_def_defaults;
    p2_put(stream, field != NULL);
    if (field) p2_put_record(stream, P2_RECORD_FIELD, &copy);
}

static uint32_t state_of(const p2_world_t *world, uint32_t body, bool for_hash) {
    uint32_t state = world->bodies.all.at[body].state;
    const p2_bodies_t *bodies = &world->bodies;
    uint32_t saved = p2_flag_if(state & P2_IS_AS_GIVEN, P2_SAVED_AS_GIVEN) |
                     p2_flag_if(state & P2_HAS_TARGET, P2_SAVED_TARGET) |
                     p2_flag_if(state & P2_IS_DROPPING, P2_SAVED_DROPPING) |
                     p2_flag_if(state & P2_IS_CHARACTER, P2_SAVED_CHARACTER) |
                     p2_flag_if(p2_bits_has(&bodies->awake, body), P2_SAVED_AWAKE) |
                     p2_flag_if(p2_bits_has(&bodies->was_awake, body), P2_SAVED_WAS_AWAKE) |
                     p2_flag_if(p2_bits_has(&bodies->dirty, body), P2_SAVED_DIRTY);
    if (for_hash) return saved;
    return saved | p2_flag_if(p2_bits_has(&bodies->moved, body), P2_SAVED_MOVED) |
           p2_flag_if(p2_bits_has(&bodies->placed, body), P2_SAVED_PLACED) |
           p2_flag_if(state & P2_WAS_TELEPORTED, P2_SAVED_TELEPORTED);
}

static void put_body(p2_stream_t *stream, const p2_world_t *world, uint32_t index) {
    const p2_body_t *body = &world->bodies.all.at[index];
    p2_saved_body_t saved = {p2_bodies_get_def(&world->bodies, &world->units, index),
                             state_of(world, index, stream->for_hash), *body, world->bodies.details.at[index], 0};
    if (body->state & P2_IS_CHARACTER) saved.details.mass = 0; /* its def has that */
    if (!(body->state & P2_IS_AS_GIVEN)) saved.details.given_position = p2_point(0, 0);
    p2_put_record(stream, P2_RECORD_BODY, &saved);
    if (body->state & P2_IS_CHARACTER)
        p2_put_record(stream, P2_RECORD_CHARACTER, &world->characters.at[saved.details.character]);
    uint32_t count = 0;
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, index) count++;
    p2_put(stream, count);
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, index) put_shape(stream, world, shape);
}

static void put_joint(p2_stream_t *stream, const p2_world_t *world, uint32_t index) {
    const p2_joint_t *joint = &world->joints.all.at[index];
    p2_saved_joint_t saved = {p2_joint_to_def(joint, &world->units), *joint, world->joints.caches.at[index]};
    p2_put_record(stream, P2_RECORD_JOINT, &saved);
}

static bool put_slot(p2_stream_t *stream, const p2_slots_t *slots, const p2_array_t *records, p2_record_layout_t layout,
                     uint32_t index) {
    p2_put(stream, p2_generation_of(slots, records, layout, index));
    p2_put(stream, p2_slots_has(slots, index));
    return p2_slots_has(slots, index);
}

static void put_settings(p2_stream_t *stream, const p2_world_t *world) {
    p2_put_record(stream, P2_RECORD_SETTINGS, &world->def);
    p2_put_record(stream, P2_RECORD_CLOCK, &world->clock);
}

static void put_bodies(p2_stream_t *stream, const p2_world_t *world) {
    p2_put(stream, world->shapes.slots.end);
    for (uint32_t i = 0; i < world->shapes.slots.end; i++)
        p2_put(stream, p2_generation_of(&world->shapes.slots, &world->shapes.all.any, P2_RECORD_LAYOUT(p2_shape_t), i));
    p2_put(stream, world->bodies.slots.end - 1);
    for (uint32_t i = 1; i < world->bodies.slots.end; i++)
        if (put_slot(stream, &world->bodies.slots, &world->bodies.details.any, P2_RECORD_LAYOUT(p2_body_details_t), i))
            put_body(stream, world, i);
}

static void put_joints(p2_stream_t *stream, const p2_world_t *world) {
    p2_put(stream, world->joints.slots.end);
    for (uint32_t i = 0; i < world->joints.slots.end; i++)
        if (put_slot(stream, &world->joints.slots, &world->joints.all.any, P2_RECORD_LAYOUT(p2_joint_t), i))
            put_joint(stream, world, i);
    p2_put(stream, world->events.lost_count);
    for (uint32_t i = 0; i < world->events.lost_count; i++)
        p2_put_record(stream, P2_RECORD_LOST_JOINT, &world->events.lost.at[i]);
}

static void put_reported_pairs(p2_stream_t *stream, const p2_world_t *world) {
    p2_put(stream, world->events.reported.count);
    for (uint32_t i = 0; i < world->events.reported.count; i++)
        p2_put_record(stream, P2_RECORD_REPORTED_PAIR, &world->events.reported.at[i]);
}

static void put_islands(p2_stream_t *stream, const p2_world_t *world) {
    const p2_sleeping_t *sleeping = &world->sleeping;
    p2_put(stream, sleeping->slots.count);
    P2_EACH_BIT(island, &sleeping->slots.used)
        p2_put(stream, island), p2_put(stream, p2_bits_has(&sleeping->woken, island));
}

static void put_world(p2_stream_t *stream, const p2_world_t *world) {
    static void (*const writers[P2_SECTION_COUNT])(p2_stream_t *, const p2_world_t *) = {
        [P2_SECTION_WORLD] = put_settings,          [P2_SECTION_BODIES] = put_bodies,
        [P2_SECTION_JOINTS] = put_joints,           [P2_SECTION_PAIRS] = put_reported_pairs,
        [P2_SECTION_ISLANDS] = put_islands,         [P2_CACHE_PIECES] = p2_put_piece_cache,
        [P2_CACHE_CONTACTS] = p2_put_contact_cache, [P2_CACHE_SOLVER] = p2_put_solver_cache};
    for (uint32_t section = 0; section < P2_SECTION_COUNT; section++) {
        size_t start = p2_begin_section(stream, (p2_section_t)section);
        writers[section](stream, world);
        p2_end_section(stream, start);
    }
}

uint64_t p2_hash_world(const p2_world_t *world) {
    p2_stream_t stream = {.hash = P2_MAGIC, .for_hash = true, .format = P2_SAVE_FORMAT};
    put_world(&stream, world);
    return p2_hash_word(stream.hash, stream.at);
}

size_t p2_save_world(const p2_world_t *world, uint8_t *bytes) {
    p2_stream_t stream = {.out = bytes, .at = P2_HEADER_SIZE, .format = P2_SAVE_FORMAT}, header = {.out = bytes};
    put_world(&stream, world);
    size_t size = stream.at + P2_CHECKSUM_SIZE;
    p2_put(&header, P2_MAGIC), p2_put(&header, P2_SAVE_FORMAT);
    p2_put(&header, (uint32_t)size), p2_put(&header, (uint32_t)((uint64_t)size >> 32));
    p2_put(&stream, bytes ? p2_crc32(bytes, stream.at) : 0);
    return size;
}
