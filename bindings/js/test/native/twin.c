/* Plays the scene of native.test.ts through the C API, and prints its hash and then its save in hexadecimal.
 * Given a file, it prints them for that saved world instead, a second later. */
#include <inttypes.h>
#include <p2d/p2d.h>
#include <stdio.h>
#include <stdlib.h>

static void stop(void *context, p2_status_t status, const char *message) {
    (void)context;
    (void)fprintf(stderr, "%s: %s\n", p2_status_name(status), message);
    exit(EXIT_FAILURE);
}

static p2_body_id add(p2_world_t *world, p2_body_type_t type, double x, double y, p2_geometry_t geometry) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = p2_point(x, y);
    p2_body_id body = {0};
    p2_body_create(world, &def, &body);
    p2_shape_create(world, body, NULL, &geometry, NULL);
    return body;
}

static void add_level(p2_world_t *world) {
    static const uint16_t cells[] = {1, 1, 1, 1, 1, 0, 0, 2};
    static const p2_vec2_t ramp[] = {{0, 0}, {4, 0}, {4, 2}};
    static const p2_vec2_t ring[] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {1, 1}, {2, 1}, {2, 2}};
    static const int32_t hole_starts[] = {4};

    p2_body_id ground = add(world, P2_BODY_STATIC, -8, -4, p2_tiles(4, 2, 4, 2, cells));
    p2_shape_id map = {0};
    int32_t count = 0;
    p2_body_shapes(world, ground, &map, 1, &count);
    p2_geometry_t slope = p2_polygon(ramp, 3);
    p2_tiles_set_kind(world, map, 2, NULL, &slope);
    add(world, P2_BODY_STATIC, -4, 5, p2_chain(ramp, 3, P2_CHAIN_ONE_SIDED));

    p2_geometry_t frame = p2_outline(ring, 7);
    frame.hole_starts = hole_starts;
    frame.hole_count = 1;
    add(world, P2_BODY_DYNAMIC, 4, 4, frame);
}

static void add_pile(p2_world_t *world) {
    const p2_geometry_t kinds[] = {p2_box(0.7f, 0.4f), p2_circle(p2_vec2(0.1f, 0), 0.3f),
                                   p2_capsule(p2_vec2(-0.2f, 0), p2_vec2(0.2f, 0), 0.15f)};
    for (int32_t i = 0; i < 60; i++) {
        int32_t row = i / 6;
        p2_body_def_t def = p2_body_def();
        def.type = P2_BODY_DYNAMIC;
        def.position = p2_point(i % 6 - 3, 8 + row);
        def.angle = (float)i / 8;
        def.velocity = p2_vec2(0.3f, -1);
        def.linear_damping = 0.1f;
        def.flags = i % 10 == 0 ? P2_BODY_BULLET | P2_BODY_LOCK_ROTATION : 0;
        def.user_data = UINT64_MAX - (uint64_t)i;
        p2_body_id body = {0};
        p2_body_create(world, &def, &body);

        p2_shape_def_t material = p2_shape_def();
        material.flags = P2_SHAPE_CONTACT_EVENTS;
        material.density = 2;
        material.restitution = 0.3f;
        material.group = -(i % 2);
        p2_shape_create(world, body, &material, &kinds[i % 3], NULL);
    }
}

static p2_body_id add_paddle(p2_world_t *world) {
    p2_joint_def_t def = p2_joint_def();
    def.type = P2_JOINT_REVOLUTE;
    def.body_b = add(world, P2_BODY_DYNAMIC, 1, 3, p2_box(3, 0.2f));
    def.flags = P2_JOINT_MOTOR;
    def.motor_speed = 2;
    def.max_motor_torque = 50;
    p2_joint_def_anchor_at(&def, world, p2_point(1, 3), p2_point(1, 3));
    p2_joint_create(world, &def, NULL);
    return def.body_b;
}

static void play(p2_world_t *world) {
    add_level(world);
    add_pile(world);
    p2_body_id paddle = add_paddle(world);
    p2_body_id walker = add(world, P2_BODY_KINEMATIC, -3, 0.6, p2_circle(p2_vec2(0, 0), 0.5f));
    p2_character_set_def(world, walker, NULL);
    p2_character_set_velocity(world, walker, p2_vec2(2, -1));
    for (int32_t step = 0; step < 180; step++) {
        p2_body_apply_force_at(world, paddle, p2_vec2(0, 3), p2_point(2, 3));
        if (step == 120) p2_world_explode(world, p2_point(0, 0), 5, 2, NULL);
        p2_world_step(world, 1.0f / 60);
    }
}

static unsigned char bytes[1 << 20];

static void resume(p2_world_t *world, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file) exit(EXIT_FAILURE);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    p2_world_load(world, bytes, size);
    for (int32_t step = 0; step < 60; step++) p2_world_step(world, 1.0f / 60);
}

int main(int argc, char **argv) {
    p2_world_def_t def = p2_world_def();
    def.gravity = p2_vec2(0, -10);
    def.friction_rule = P2_MIX_AVERAGE;
    def.error = stop;
    p2_world_t *world = NULL;
    p2_world_create(&def, &world);
    if (argc > 1) resume(world, argv[1]);
    else play(world);

    size_t size = 0;
    p2_world_save(world, bytes, sizeof bytes, &size);
    printf("%" PRIu64 "\n", p2_world_hash(world));
    for (size_t i = 0; i < size; i++) printf("%02x", bytes[i]);
    return p2_world_destroy(world);
}
