#include "calls.h"

#include "digest.h"

#include <math.h>

enum { MAX_LISTED = 64 };

/* Now and then, one bit of an id is flipped: that makes stale ids, and those never issued. */
static uint64_t take_id(input_t *input, uint64_t bits) {
    return take_chance(input, 64) ? bits ^ (1ULL << take_below(input, 64)) : bits;
}

/* Counts from the end, so that a small byte picks what was made last. */
static int32_t take_index(input_t *input, int32_t count) {
    if (count > MAX_LISTED) count = MAX_LISTED;
    return count == 0 ? 0 : count - 1 - take_below(input, count);
}

static p2_body_id take_body(const p2_world_t *world, input_t *input) {
    p2_body_id bodies[MAX_LISTED] = {0};
    int32_t count = 0;
    p2_world_bodies(world, bodies, MAX_LISTED, &count);
    uint64_t bits = bodies[take_index(input, count)].bits;
    return (p2_body_id){take_id(input, bits)};
}

static p2_shape_id take_shape(const p2_world_t *world, input_t *input) {
    p2_shape_id shapes[MAX_LISTED] = {0};
    int32_t count = 0;
    p2_body_shapes(world, take_body(world, input), shapes, MAX_LISTED, &count);
    uint64_t bits = shapes[take_index(input, count)].bits;
    return (p2_shape_id){take_id(input, bits)};
}

static p2_joint_id take_joint(const p2_world_t *world, input_t *input) {
    p2_joint_id joints[MAX_LISTED] = {0};
    int32_t count = 0;
    p2_world_joints(world, joints, MAX_LISTED, &count);
    uint64_t bits = joints[take_index(input, count)].bits;
    return (p2_joint_id){take_id(input, bits)};
}

/* Gives new values to a few of the fields. */
static void take_some(input_t *input, float *const *fields, int32_t count, float reach) {
    for (int32_t changes = take_below(input, 4); changes > 0; changes--) {
        float *field = fields[take_below(input, count)];
        *field = take_chance(input, 4) ? take_float(input, reach) : take_size(input, reach);
    }
}

static void alter_body(input_t *input, p2_body_def_t *def) {
    static const p2_body_type_t types[] = {P2_BODY_DYNAMIC, P2_BODY_STATIC, P2_BODY_DYNAMIC, P2_BODY_KINEMATIC};
    float *const fields[] = {&def->angle,          &def->velocity.x,      &def->velocity.y,    &def->angular_velocity,
                             &def->linear_damping, &def->angular_damping, &def->gravity_scale, &def->max_speed,
                             &def->mass,           &def->inertia,         &def->center.x,      &def->center.y};
    def->type = types[take_below(input, COUNT_OF(types))];
    def->flags = take_chance(input, 2) ? take_flags(input, 8) << 8 : 0;
    take_some(input, fields, COUNT_OF(fields), 8);
}

static void alter_shape(input_t *input, p2_shape_def_t *def) {
    float *const fields[] = {&def->density,       &def->friction,  &def->restitution, &def->rolling_resistance,
                             &def->surface_speed, &def->one_way.x, &def->one_way.y};
    def->flags = take_flags(input, 5);
    if (take_chance(input, 16)) def->flags |= P2_SHAPE_BROKEN;
    if (take_chance(input, 4)) def->break_impulse = take_size(input, 2);
    if (take_chance(input, 4)) def->force_threshold = take_size(input, 20);
    if (take_chance(input, 4)) {
        def->category = take_byte(input) % 4;
        def->mask = take_byte(input) % 4;
        def->group = take_below(input, 3) - 1;
    }
    take_some(input, fields, COUNT_OF(fields), 1);
}

static void alter_joint(input_t *input, p2_joint_def_t *def) {
    float *const fields[] = {&def->anchor_a.x,
                             &def->anchor_b.y,
                             &def->axis.x,
                             &def->axis.y,
                             &def->length,
                             &def->ratio,
                             &def->lower,
                             &def->upper,
                             &def->motor_speed,
                             &def->max_motor_force,
                             &def->max_motor_torque,
                             &def->reference_angle,
                             &def->spring_hertz,
                             &def->spring_damping_ratio,
                             &def->spring_target,
                             &def->break_force,
                             &def->break_torque,
                             &def->linear_hertz,
                             &def->linear_damping_ratio};
    def->flags = take_flags(input, 6) << 8;
    if (def->type == P2_JOINT_WELD && take_chance(input, 2)) def->linear_hertz = take_size(input, 30);
    take_some(input, fields, COUNT_OF(fields), 4);
}

static p2_status_t create_body(p2_world_t *world, input_t *input) {
    p2_body_def_t def = p2_body_def();
    def.position = take_point(input);
    alter_body(input, &def);
    return p2_body_create(world, &def, NULL);
}

static p2_status_t create_shape(p2_world_t *world, input_t *input) {
    p2_body_id body = take_body(world, input);
    p2_shape_def_t def = p2_shape_def();
    alter_shape(input, &def);
    geometry_arrays_t arrays;
    p2_geometry_t geometry = take_geometry(input, P2_GEOMETRY_TILES + 1, &arrays);
    return p2_shape_create(world, body, &def, &geometry, NULL);
}

static p2_status_t create_joint(p2_world_t *world, input_t *input) {
    p2_joint_def_t def = p2_joint_def();
    def.type = (p2_joint_type_t)take_below(input, P2_JOINT_PULLEY + 1);
    if (!take_chance(input, 4)) def.body_a = take_body(world, input);
    def.body_b = take_body(world, input);
    def.pulley_a = take_point(input);
    def.pulley_b = take_point(input);
    if (!take_chance(input, 4))
        p2_joint_def_anchor_at(&def, world, def.pulley_b, take_chance(input, 2) ? def.pulley_a : def.pulley_b);
    alter_joint(input, &def);
    return p2_joint_create(world, &def, NULL);
}

static p2_status_t change_body(p2_world_t *world, input_t *input) {
    p2_body_id body = take_body(world, input);
    p2_body_def_t def = p2_body_def();
    switch (take_below(input, 6)) {
    case 0: return p2_body_destroy(world, body);
    case 1: return p2_body_set_awake(world, body, take_chance(input, 3));
    case 2: return p2_body_drop_through(world, body);
    default:
        p2_body_get_def(world, body, &def, sizeof def);
        alter_body(input, &def);
        return p2_body_set_def(world, body, &def);
    }
}

static p2_status_t move_body(p2_world_t *world, input_t *input) {
    p2_body_id body = take_body(world, input);
    p2_point_t point = take_point(input);
    p2_vec2_t vector = take_vec2(input, take_chance(input, 4) ? 200 : 4);
    p2_body_state_t state = {.body = body, .position = point, .velocity = vector, .angle = vector.x};
    switch (take_below(input, 12)) {
    case 0: return p2_body_set_pose(world, body, point, vector.x);
    case 1: return p2_body_set_velocity(world, body, vector);
    case 2: return p2_body_set_angular_velocity(world, body, vector.x);
    case 3: return p2_body_set_target(world, body, point, vector.x, take_size(input, 0.2f));
    case 4: return p2_body_apply_force(world, body, vector);
    case 5: return p2_body_apply_force_at(world, body, vector, point);
    case 6: return p2_body_apply_torque(world, body, vector.x);
    case 7: return p2_body_apply_impulse(world, body, vector);
    case 8: return p2_body_apply_impulse_at(world, body, vector, point);
    case 9: return p2_body_apply_angular_impulse(world, body, vector.x);
    case 10: return p2_world_explode(world, point, take_size(input, 4), vector.x, NULL);
    default: return p2_world_write_bodies(world, &state, sizeof state, 1, take_byte(input) % 4);
    }
}

/* The cutter is usually placed by the body, wherever that has gone. */
static p2_status_t carve_body(p2_world_t *world, input_t *input) {
    p2_body_id body = take_body(world, input), pieces[3];
    p2_transform_t at = take_transform(input);
    if (!take_chance(input, 8))
        at.position = p2_point_add(p2_body_position(world, body), p2_point_sub(at.position, p2_point(0, 0)));
    geometry_arrays_t arrays;
    p2_geometry_t cutter = take_geometry(input, P2_GEOMETRY_TILES + 1, &arrays);
    int32_t capacity = take_below(input, COUNT_OF(pieces) + 1), count = 0;
    p2_status_t status = p2_body_carve(world, body, &cutter, at, pieces, capacity, &count);
    REQUIRE(status == P2_OK || count == 0);
    for (int32_t i = 0; i < count && i < capacity; i++) REQUIRE(p2_body_is_valid(world, pieces[i]));
    return status;
}

static p2_status_t change_segments(p2_world_t *world, input_t *input) {
    p2_shape_id chain = take_shape(world, input);
    p2_shape_def_t def = p2_shape_def();
    alter_shape(input, &def);
    int32_t first = take_below(input, 8) - take_chance(input, 16);
    int32_t count = take_below(input, 4) - take_chance(input, 16);
    p2_shape_get_material(world, chain, first, &(p2_shape_def_t){0}, sizeof def);
    return p2_chain_set_material(world, chain, first, count, take_chance(input, 4) ? NULL : &def);
}

static p2_status_t change_field(p2_world_t *world, input_t *input, p2_shape_id shape) {
    p2_shape_def_t sensor = p2_shape_def();
    p2_shape_get_def(world, shape, &sensor, sizeof sensor);
    if (!(sensor.flags & P2_SHAPE_SENSOR) && !take_chance(input, 8)) {
        sensor.flags |= P2_SHAPE_SENSOR;
        return p2_shape_set_def(world, shape, &sensor);
    }
    p2_field_def_t def = p2_field_def();
    def.flags = (uint32_t)take_below(input, 4);
    float *const numbers[] = {&def.acceleration.x, &def.acceleration.y, &def.pull,   &def.pull_radius, &def.falloff,
                              &def.fluid_density,  &def.flow.x,         &def.flow.y, &def.drag};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (take_chance(input, 3)) *numbers[i] = take_float(input, 4);
    return p2_shape_set_field(world, shape, take_chance(input, 8) ? NULL : &def);
}

static p2_status_t change_shape(p2_world_t *world, input_t *input) {
    p2_shape_id shape = take_shape(world, input);
    int32_t choice = take_below(input, 6);
    if (choice == 0) return p2_shape_destroy(world, shape);
    if (choice == 5)
        return take_chance(input, 2) ? change_field(world, input, shape)
                                     : p2_shape_set_body(world, shape, take_body(world, input));
    int32_t kind = take_below(input, 5);
    if (choice == 4) {
        int32_t column = take_below(input, MAX_TAKEN_SIDE);
        return p2_tiles_set_cell(world, shape, column, take_below(input, MAX_TAKEN_SIDE), kind);
    }
    p2_shape_def_t def = p2_shape_def();
    p2_shape_get_def(world, shape, &def, sizeof def);
    alter_shape(input, &def);
    if (choice == 1) return p2_shape_set_def(world, shape, &def);
    geometry_arrays_t arrays;
    p2_geometry_t geometry = take_geometry(input, P2_GEOMETRY_TILES + 1, &arrays);
    if (choice == 2) return p2_shape_set_geometry(world, shape, &geometry);
    if (take_chance(input, 2)) geometry = p2_circle(p2_vec2(0.1f, 0.1f), 0.1f);
    return p2_tiles_set_kind(world, shape, kind, &def, take_chance(input, 2) ? NULL : &geometry);
}

static p2_status_t change_joint(p2_world_t *world, input_t *input) {
    p2_joint_id joint = take_joint(world, input);
    p2_joint_def_t def = p2_joint_def();
    switch (take_below(input, 5)) {
    case 0: return p2_joint_destroy(world, joint);
    case 1: return p2_joint_set_motor_speed(world, joint, take_float(input, 10));
    case 2: return p2_joint_set_target(world, joint, take_point(input));
    default:
        p2_joint_get_def(world, joint, &def, sizeof def);
        alter_joint(input, &def);
        return p2_joint_set_def(world, joint, &def);
    }
}

static p2_status_t change_character(p2_world_t *world, input_t *input) {
    p2_body_id body = take_body(world, input);
    if (take_chance(input, 2)) return p2_character_set_velocity(world, body, take_vec2(input, 16));
    p2_character_def_t def = p2_character_def();
    float *const fields[] = {&def.max_slope,     &def.up.x, &def.up.y,       &def.step_height,
                             &def.snap_distance, &def.skin, &def.push_force, &def.mass};
    def.mass = take_chance(input, 2) ? 20 : 0;
    take_some(input, fields, COUNT_OF(fields), 1);
    return p2_character_set_def(world, body, &def);
}

static p2_status_t change_settings(p2_world_t *world, input_t *input) {
    p2_world_def_t def;
    REQUIRE(p2_world_get_def(world, &def, sizeof def) == P2_OK);
    float *const fields[] = {&def.gravity.x,       &def.gravity.y,        &def.max_speed,     &def.allowed_penetration,
                             &def.correction_rate, &def.bounce_threshold, &def.hit_threshold, &def.max_correction_speed,
                             &def.sleep_speed,     &def.sleep_time,       &def.fixed_step};
    take_some(input, fields, COUNT_OF(fields), 1);
    def.flags = take_flags(input, 3);
    def.integrator = take_chance(input, 2);
    def.substeps = take_below(input, 9);
    def.friction_rule = def.restitution_rule = take_byte(input) % 5;
    def.max_pairs = take_chance(input, 16) ? take_below(input, 16) : 0;
    if (take_chance(input, 2)) def.sleep_time = 0.03f;
    return p2_world_set_def(world, &def);
}

p2_status_t make_change(p2_world_t *world, input_t *input) {
    static p2_status_t (*const changes[])(p2_world_t *, input_t *) = {
        create_body,      create_body,     create_shape, create_shape, create_shape,   create_joint,
        create_joint,     change_body,     move_body,    move_body,    change_shape,   change_joint,
        change_character, change_settings, carve_body,   carve_body,   change_segments};
    return changes[take_below(input, COUNT_OF(changes))](world, input);
}

static p2_status_t query(const p2_world_t *world, input_t *input, p2_hit_t hits[MAX_LISTED], int32_t *count) {
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = take_flags(input, 7) & ~(uint32_t)P2_QUERY_ANY_HIT;
    p2_transform_t at = take_transform(input);
    p2_vec2_t move = take_vec2(input, 8);
    geometry_arrays_t arrays;
    p2_geometry_t probe = take_geometry(input, P2_GEOMETRY_TILES + 1, &arrays);
    p2_ray_t ray = {at.position, move, probe.radius, 0};
    p2_bounds_t bounds = {at.position, p2_point_add(at.position, move)};
    int32_t capacity = take_below(input, 9);
    size_t size = sizeof hits[0];
    switch (take_below(input, 9)) {
    case 0: return p2_world_cast_ray(world, at.position, move, &filter, hits, size);
    case 1: return p2_world_cast_shape(world, &probe, at, move, &filter, hits, size);
    case 2: return p2_world_cast_all(world, NULL, at, move, &filter, hits, size, capacity, count);
    case 3: return p2_world_cast_all(world, &probe, at, move, &filter, hits, size, capacity, count);
    case 4: return p2_world_cast_batch(world, &ray, 1, &filter, hits, size);
    case 5: return p2_world_overlap_point(world, at.position, &filter, hits, size, capacity, count);
    case 6: return p2_world_overlap_bounds(world, bounds, &filter, hits, size, capacity, count);
    case 7: return p2_world_overlap_shape(world, &probe, at, &filter, hits, size, capacity, count);
    default: return p2_world_nearest(world, at.position, move.x, &filter, hits, size);
    }
}

uint64_t make_query(const p2_world_t *world, input_t *input) {
    p2_hit_t hits[MAX_LISTED] = {0};
    int32_t count = 0;
    uint64_t digest = (uint64_t)query(world, input, hits, &count);
    for (int32_t i = 0; i < 8; i++) {
        REQUIRE(isfinite(hits[i].point.x + hits[i].point.y + hits[i].normal.x + hits[i].normal.y + hits[i].distance));
        digest = digest_bytes(digest, &hits[i], sizeof hits[i]);
    }
    return digest_fold(digest, (uint64_t)count);
}

static void require_finite_line(void *context, p2_point_t from, p2_point_t to, uint32_t color) {
    (void)context, (void)color;
    REQUIRE(isfinite(from.x + from.y + to.x + to.y));
}

void require_healthy(const p2_world_t *world) {
    REQUIRE(p2_world_validate(world) == P2_OK);
    p2_body_id bodies[MAX_LISTED];
    int32_t count = 0;
    REQUIRE(p2_world_bodies(world, bodies, MAX_LISTED, &count) == P2_OK);
    for (int32_t i = 0; i < count && i < MAX_LISTED; i++) {
        p2_body_def_t def;
        REQUIRE(p2_body_get_def(world, bodies[i], &def, sizeof def) == P2_OK);
        REQUIRE(isfinite(def.position.x + def.position.y + def.angle));
        REQUIRE(isfinite(def.velocity.x + def.velocity.y + def.angular_velocity));
    }
    p2_draw_t draw = p2_draw();
    draw.flags = P2_DRAW_JOINTS | P2_DRAW_NORMALS | P2_DRAW_PENETRATION;
    draw.line = require_finite_line;
    REQUIRE(p2_world_draw(world, &draw) == P2_OK);
}
