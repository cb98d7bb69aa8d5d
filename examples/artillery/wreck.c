#include "wreck.h"

enum { MOST = 64 }; /* Of the shapes or pieces that one shell meets. */

static bool stands_on_bedrock(const p2_world_t *world, p2_body_id body) {
    p2_shape_id shapes[MOST];
    int32_t count;
    p2_body_shapes(world, body, shapes, MOST, &count);
    for (int32_t i = 0; i < count && i < MOST; i++)
        if (p2_shape_bounds(world, shapes[i]).lower.y < 0.01) return true;
    return false;
}

static void drop_if_free(p2_world_t *world, p2_body_id body) {
    if (!p2_body_is_valid(world, body) || stands_on_bedrock(world, body)) return;
    p2_body_def_t def;
    p2_body_get_def(world, body, &def, sizeof def);
    def.type = P2_BODY_DYNAMIC;
    p2_body_set_def(world, body, &def);
}

static void carve(p2_world_t *world, p2_body_id body, const p2_geometry_t *cutter, p2_transform_t at) {
    p2_body_id pieces[MOST];
    int32_t count = 0;
    p2_body_carve(world, body, cutter, at, pieces, MOST, &count);
    for (int32_t i = 0; i < count && i < MOST; i++) drop_if_free(world, pieces[i]);
    drop_if_free(world, body); /* The largest piece keeps the id, and that may be the island. */
}

void wreck_crater(p2_world_t *world, p2_point_t center) {
    p2_geometry_t blast = p2_circle(p2_vec2(0, 0), CRATER_RADIUS);
    p2_transform_t at = p2_transform(center, 0);
    p2_query_filter_t filter = p2_query_filter();
    filter.mask = ROCK | PUMICE | TURF | WOOD | GLASS;
    p2_hit_t hits[MOST];
    int32_t count = 0;
    p2_world_overlap_shape(world, &blast, at, &filter, hits, sizeof *hits, MOST, &count);
    for (int32_t i = 0; i < count && i < MOST; i++) {
        /* A body is listed once for each of its shapes. */
        int32_t first = 0;
        while (hits[first].body.bits != hits[i].body.bits) first++;
        if (first == i) carve(world, hits[i].body, &blast, at);
    }
    p2_world_explode(world, center, 2.5f * CRATER_RADIUS, 1200, NULL);
}

void wreck_pane(p2_world_t *world, p2_shape_id pane) {
    if (!p2_shape_is_valid(world, pane)) return;
    /* The shards inherit this def. They break no further, and ignore the shell, which may still be among them. */
    p2_shape_def_t def;
    p2_shape_get_def(world, pane, &def, sizeof def);
    def.flags &= ~(uint32_t)P2_SHAPE_BROKEN;
    def.break_impulse = 0;
    def.mask &= ~(uint64_t)SHELL;
    p2_shape_set_def(world, pane, &def);

    static const p2_vec2_t zigzag[] = {{-0.3f, -2},   {0.3f, -1.2f}, {-0.3f, -0.7f}, {0.3f, 0.2f},
                                       {-0.3f, 0.6f}, {0.3f, 1.4f},  {-0.3f, 1.9f}};
    p2_geometry_t cracks = p2_chain(zigzag, sizeof zigzag / sizeof *zigzag, 0);
    p2_body_id body = p2_shape_body(world, pane);
    int32_t count;
    p2_body_carve(world, body, &cracks, p2_body_transform(world, body), NULL, 0, &count);
}
