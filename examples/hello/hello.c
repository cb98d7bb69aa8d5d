/* Drops a crate on the ground, and says where it comes to rest. */
#include <p2d/p2d.h>
#include <stdio.h>

int main(void) {
    p2_world_t *world;
    if (p2_world_create(NULL, &world) != P2_OK) return 1; /* A null def means the defaults. */

    p2_body_id ground;
    p2_body_create(world, NULL, &ground);
    p2_geometry_t line = p2_segment(p2_vec2(-10, 0), p2_vec2(10, 0));
    p2_shape_create(world, ground, NULL, &line, NULL);

    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.position = p2_point(0, 4);
    p2_body_id crate;
    p2_body_create(world, &def, &crate);
    p2_geometry_t box = p2_box(1, 1);
    p2_shape_create(world, crate, NULL, &box, NULL);

    for (int step = 1; step <= 120; step++) {
        p2_world_step(world, 1.0f / 60);
        if (step % 15 == 0) printf("%.2f s: y = %.2f m\n", step / 60.0, p2_body_position(world, crate).y);
    }
    printf("The crate is %s.\n", p2_body_is_awake(world, crate) ? "awake" : "asleep");
    p2_world_destroy(world);
    return 0;
}
