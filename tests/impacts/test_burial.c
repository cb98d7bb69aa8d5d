/* A body inside a solid of many parts comes out by the nearest surface, as it does from one box. */
#include "props.h"

/* Each is 24 m by 8 m, with its top at y = 0. */
typedef enum { TILES, SMALL_BLOCKS, LARGE_BLOCKS, OUTLINE, DYNAMIC_OUTLINE, KINEMATIC_BLOCKS, SOLID_KINDS } solid_t;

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

static void add_platform(rig_t *rig) {
    p2_body_id platform = empty_body(rig, P2_BODY_KINEMATIC, 0, 0, FIXED);
    for (int column = 0; column < 12; column++)
        for (int row = 0; row < 8; row++) attach_box(rig, platform, 2 * column - 11, -0.5 - row, 2, 1);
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
    else if (kind == KINEMATIC_BLOCKS) add_platform(rig);
    else add_outline(rig, kind == OUTLINE ? P2_BODY_STATIC : P2_BODY_DYNAMIC);
}

/* It is nearest to the top, so it rises straight up. Position correction adds no speed. It may gain a step's fall,
 * or if it is long that of toppling, sqrt(2 g h), from its own reach of 1 m. */
static void a_buried_body_comes_up(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double x = 8 * take.phase - 4, depth = 0.3 + 3 * fmod(7 * take.phase, 1);
    solid_t solid = choose(&take, SOLID_KINDS);
    if (!take.is_reversed) add_solid(rig, solid);
    static const missile_t long_ones[] = {PLANK, HOOK, NEEDLE};
    p2_body_id body = take.kind == 0   ? block(rig, x, -depth, 0.4, 0.4, 1)
                      : take.kind == 1 ? disc(rig, x, -depth, 0.2, 1)
                      : take.kind == 2 ? block(rig, x, -depth, 0.02, 0.01, 1e-3)
                                       : missile(rig, long_ones[take.kind - 3], x, -depth, variant);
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

/* Six rows of solid tiles under one that is one-way, which is no part of the solid: the top is nearer than the bottom.
 */
static void one_way_tiles_bury_nothing(rig_t *rig, int variant) {
    (void)variant;
    enum { COLUMNS = 20, ROWS = 7 };
    uint16_t cells[COLUMNS * ROWS];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = i / COLUMNS == ROWS - 1 ? 2 : 1;
    in_smooth_space(rig, 0);
    p2_body_id map = empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED);
    attach(rig, map, p2_tiles(COLUMNS, ROWS, 1, 2, cells));
    p2_shape_id shape;
    int32_t count;
    assert_ok(p2_body_shapes(rig->world, map, &shape, 1, &count));
    rig->material.one_way = p2_vec2(0, 1);
    assert_ok(p2_tiles_set_kind(rig->world, shape, 2, &rig->material, NULL));
    rig->material.one_way = p2_vec2(0, 0);
    p2_body_id body = disc(rig, 10.3, 3.3, 0.2, 1);
    run_for(rig, 3);
    assert_point(position_of(rig, body), 10.3, 6.2, MAX_SINKING);
}

/* The plank is 1.8 m long, and the slab of tiles 1 m thick. It leaves by the side that its middle is nearer. */
static void a_plank_right_through_a_slab_comes_out(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    uint16_t cells[40 * 2];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = 1;
    p2_geometry_t map = p2_tiles(40, 2, 0.5f, 1, cells);
    map.a = p2_vec2(-10, -1);
    attach(rig, empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED), map);
    p2_body_id plank = missile(rig, PLANK, take.phase, -0.4, 1 + take.phase);
    run_for(rig, 5);
    assert_near(bottom_of(rig, plank), 0, MAX_SINKING);
}

static void a_thick_beam_comes_out_of_small_tiles(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    static uint16_t cells[128 * 64];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = 1;
    p2_geometry_t map = p2_tiles(128, 64, 0.125f, 1, cells);
    map.a = p2_vec2(-8, -8);
    attach(rig, empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED), map);
    p2_body_id beam = block(rig, take.phase, -0.5, 3, 0.1 + 0.8 * take.phase, 1);
    set_angle(rig, beam, variant);
    run_for(rig, 5);
    assert_near(bottom_of(rig, beam), 0, MAX_SINKING);
}

/* Its arms are thinner than a tile, so that one may stand in a single column. */
static void an_l_does_not_stay_hooked_in_tiles(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    add_tiles(rig);
    p2_body_id body = empty_body(rig, P2_BODY_DYNAMIC, take.phase, -0.3, 1);
    attach_box(rig, body, 0, -0.5, 1.2, 0.2);
    attach_box(rig, body, -0.5, 0.1, 0.2, 1);
    set_angle(rig, body, 3.4 + 1.1 * fmod(7 * take.phase, 1));
    run_for(rig, 4);
    assert_near(bottom_of(rig, body), 0, MAX_SINKING);
}

static p2_body_id add_wreck(rig_t *rig, double x, double y) {
    static const p2_vec2_t points[] = {{-2, -0.4f},    {-1.6f, -0.4f}, {-1.5f, -0.1f}, {-0.9f, -0.1f},
                                       {-0.8f, -0.4f}, {0.8f, -0.4f},  {0.9f, -0.1f},  {1.5f, -0.1f},
                                       {1.6f, -0.4f},  {2, -0.4f},     {2, 0.2f},      {1, 0.3f},
                                       {0.6f, 0.9f},   {-1, 0.9f},     {-1.3f, 0.3f},  {-2, 0.3f}};
    p2_body_id body = empty_body(rig, P2_BODY_DYNAMIC, x, y, 500);
    attach(rig, body, p2_outline(points, COUNT_OF(points)));
    return body;
}

/* An outline leans on a plank 12 cm thick, with its corner at (1.6, -0.4) 15 cm down through it. */
static void a_corner_that_has_pierced_a_plank_comes_out(rig_t *rig, int variant) {
    double angle = 0.325, x = 0.1 * variant - 0.9;
    ground(rig);
    p2_body_id stand = empty_body(rig, P2_BODY_DYNAMIC, 0, 0, 500);
    attach_box(rig, stand, 0, 1.24, 1.6, 0.12);
    attach_box(rig, stand, 0.7, 0.64, 0.2, 1.08);
    attach_box(rig, stand, 0, 0.05, 2, 0.1);
    p2_body_id wreck = add_wreck(rig, x - 1.3, 1.018);
    set_angle(rig, wreck, angle);
    run_for(rig, 1);
    p2_point_t corner =
        p2_transform_to_world(p2_body_transform(rig->world, wreck), p2_scale(p2_vec2(1.6f, -0.4f), (float)rig->metre));
    assert_above(corner.y / rig->metre, 1.3 - 2 * MAX_SINKING); /* a corner at the end of a long arm sags further */
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_buried_body_comes_up, TAKES * SOLID_KINDS * 6, FEW_SETTINGS),
        RIG_TEST(one_way_tiles_bury_nothing, 1, FEW_SETTINGS),
        RIG_TEST(a_plank_right_through_a_slab_comes_out, 12, FEW_SETTINGS),
        RIG_TEST(a_corner_that_has_pierced_a_plank_comes_out, 8, FEW_SETTINGS),
        RIG_TEST(an_l_does_not_stay_hooked_in_tiles, 200, STANDARD),
        RIG_TEST(a_thick_beam_comes_out_of_small_tiles, 20, STANDARD | IN_PIXELS),
        RIG_TEST(the_way_out_may_be_sideways, SOLID_KINDS, FEW_SETTINGS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
