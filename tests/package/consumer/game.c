/* Tumbles some shapes onto a floor, checks that they land on it, and prints the world's hash. It is valid
 * C99 and C++11, and passes only exact numbers in, so that its own compiler flags cannot change the result. */
#include <p2d/p2d.h>

#include <inttypes.h>
#include <stdio.h>

enum { BODY_COUNT = 24 };

static p2_body_id add_body(p2_world_t *world, p2_body_type_t type, p2_transform_t pose, p2_geometry_t geometry) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = pose.position;
    def.angle = p2_rot_angle(pose.rotation);
    p2_body_id body = {0};
    p2_body_create(world, &def, &body);
    p2_shape_create(world, body, NULL, &geometry, NULL);
    return body;
}

int main(void) {
    p2_world_def_t def = p2_world_def();
    def.thread_count = 2;
    p2_world_t *world;
    if (p2_version() != P2_VERSION || p2_world_create(&def, &world) != P2_OK) return 1;

    add_body(world, P2_BODY_STATIC, p2_transform(p2_point(0, -0.5), 0), p2_box(400, 1));
    p2_body_id bodies[BODY_COUNT];
    for (int i = 0; i < BODY_COUNT; i++) {
        int column = i % 6, row = i / 6;
        p2_transform_t pose = p2_transform(p2_point(column * 1.5 + row * 0.25, 1 + row * 1.5), (float)i);
        bodies[i] = add_body(world, P2_BODY_DYNAMIC, pose, i % 5 ? p2_box(1, 1) : p2_circle(p2_vec2(0, 0), 0.5f));
    }

    bool landed = true;
    for (int step = 0; step < 192; step++) landed &= p2_world_step(world, 1.0f / 64) == P2_OK;
    for (int i = 0; i < BODY_COUNT; i++) {
        double height = p2_body_position(world, bodies[i]).y;
        landed &= height > 0.45 && height < 5;
    }
    printf("%016" PRIx64 "\n", p2_world_hash(world));
    p2_world_destroy(world);
    return landed ? 0 : 1;
}
