/* A body inside a solid of many parts comes out by the nearest surface, as it does from one box. */
#include "props.h"

/* Each is 24 m by 8 m, with its top at y = 0. */
typedef enum { TILES, SMALL_BLOCKS, LARGE_BLOCKS, OUTLINE, DYNAMIC_OUTLINE, SOLID_KINDS } solid_t;

static void add_tiles(rig_t *rig) {
    uint16_t cells[48 * 16];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = 1;
    p2_geometry_t map = p2_tiles(48, 16, 0.5f, 1, cells);
    map.a = p2_vec2(-12, -8);
    attach(rig, empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED), map);
}

static void add_blocks(rig_t *rig, double width, double height) {
    for (int column = 0; column < lround(24 / width); column++)
        for (int row = 0; row < lround(8 / height); row++)
            block(rig, (column + 0.5) * width - 12, -(row + 0.5) * height, width, height, FIXED);
}

/* The notches in its bottom make long pieces, of which some reach the top at one corner only. */
static void add_outline(rig_t *rig, p2_body_type_t type) {
    p2_vec2_t points[27] = {{12, 0}, {-12, 0}};
    for (int i = 0; i <= 24; i++) points[2 + i] = p2_vec2(i - 12, i % 2 ? -7.5f : -8);
    attach(rig, empty_body(rig, type, 0, 0, 1e4), p2_outline(points, COUNT_OF(points)));
    if (type == P2_BODY_DYNAMIC) block(rig, 0, -8.5, 30, 1, FIXED);
}

static void add_solid(rig_t *rig, solid_t kind) {
    if (kind == TILES) add_tiles(rig);
    else if (kind == SMALL_BLOCKS) add_blocks(rig, 1, 1);
    else if (kind == LARGE_BLOCKS) add_blocks(rig, 6, 4);
    else add_outline(rig, kind == OUTLINE ? P2_BODY_STATIC : P2_BODY_DYNAMIC);
}

/* It is nearest to the top, so it rises straight up. Position correction adds no speed. It may gain a step's fall,
 * or if it is long that of toppling, sqrt(2 g h), from its own reach of 1 m. */
static void a_buried_body_comes_up(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double x = 8 * take.phase - 4, depth = 0.3 + 3 * fmod(7 * take.phase, 1);
    solid_t solid = choose(&take, SOLID_KINDS);
    if (!take.is_reversed) add_solid(rig, solid);
    p2_body_id body = take.kind == 0   ? block(rig, x, -depth, 0.4, 0.4, 1)
                      : take.kind == 1 ? disc(rig, x, -depth, 0.2, 1)
                      : take.kind == 2 ? block(rig, x, -depth, 0.02, 0.01, 1e-3)
                                       : missile(rig, take.kind == 3 ? PLANK : HOOK, x, -depth, variant);
    if (take.is_reversed) add_solid(rig, solid);
    assert_below(peak_over(rig, 5, top_speed), take.kind < 3 ? GRAVITY * rig->dt : sqrt(2 * GRAVITY));
    assert_near(bottom_of(rig, body), 0, MAX_SINKING);
    assert_near(position_of(rig, body).x, x, take.kind < 3 ? 0.05 : 2);
}

/* 3 m from the side, and 4 m from the top and the bottom. */
static void the_way_out_may_be_sideways(rig_t *rig, int variant) {
    in_smooth_space(rig, 0);
    add_solid(rig, variant);
    p2_body_id body = disc(rig, 9, -3.8, 0.2, 1);
    run_for(rig, 4);
    assert_point(position_of(rig, body), 12.2, -3.8, MAX_SINKING);
    assert_near(speed_of(rig, body), 0, 0.01);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_buried_body_comes_up, TAKES * SOLID_KINDS * 5, FEW_SETTINGS),
        RIG_TEST(the_way_out_may_be_sideways, SOLID_KINDS, FEW_SETTINGS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
