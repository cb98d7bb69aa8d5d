/* Runs one code sample in a small world, and fails if the library refuses one of its calls. */
#include "harness.h"

#include <stdio.h>

static void count_refusal(void *context, p2_status_t status, const char *message) {
    int *refusals = context;
    ++*refusals;
    fprintf(stderr, "%s: %s\n", p2_status_name(status), message);
}

static p2_body_id add_box(p2_world_t *world, double x, p2_shape_id *shape) {
    p2_body_def_t def = p2_body_def();
    def.type = P2_BODY_DYNAMIC;
    def.position = p2_point(x, 0);
    p2_body_id body = {0};
    p2_body_create(world, &def, &body);
    p2_geometry_t box = p2_box(1, 1);
    p2_shape_create(world, body, NULL, &box, shape);
    return body;
}

int main(void) {
    int refusals = 0;
    p2_world_def_t def = p2_world_def();
    def.error = count_refusal;
    def.error_context = &refusals;
    p2_world_t *world;
    if (p2_world_create(&def, &world) != P2_OK) return 1;

    p2_shape_id shape = {0};
    p2_body_id body = add_box(world, 0, &shape);
    p2_body_id other = add_box(world, 2, NULL);
    int result = run_sample(world, body, other, shape);
    p2_world_destroy(world);
    return result != 0 || (refusals > 0 && !sample_shows_refusal);
}
