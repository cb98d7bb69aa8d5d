/* Flush shapes are one surface on a body of any type, and nothing slips between them. */
#include "props.h"

#define DECK_MASS 2000.0

/* 16 m by 0.4 m, with its top at y = 0. */
static p2_body_id deck(rig_t *rig, p2_body_type_t type, int blocks) {
    p2_body_id body = empty_body(rig, type, 0, 0, DECK_MASS);
    for (int i = 0; i < blocks; i++) attach_box(rig, body, 16.0 * (i + 0.5) / blocks - 8, -0.2, 16.0 / blocks, 0.4);
    return body;
}

/* The deck glides on ice. Friction slows the crate at mu g, and draws a dynamic deck along at m / M of that, so the
 * crate slides v^2 / (2 mu g (1 + m / M)) over it. */
static void a_crate_slides_over_a_deck_of_blocks(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    bool is_dynamic = choose(&take, 2);
    double speed = choose(&take, 2) ? 7 : 3, mu = 0.3, mass = 20, drift = take.is_reversed ? -2 : 0;
    rig->material.friction = 0;
    block(rig, 0, -1.4, 100, 2, FIXED);
    rig->material.friction = mu;
    p2_body_id ship = deck(rig, is_dynamic ? P2_BODY_DYNAMIC : P2_BODY_KINEMATIC, take.kind ? 64 : 20);
    p2_body_id crate = block(rig, take.phase - 6, 0.2, 0.7, 0.4, mass);
    set_velocity(rig, ship, drift, 0);
    shoot(rig, crate, take, drift + speed, 0);
    run_for(rig, speed / (mu * GRAVITY) + 0.2);
    double slid = position_of(rig, crate).x - position_of(rig, ship).x - (take.phase - 6);
    assert_percent(slid, speed * speed / (2 * mu * GRAVITY * (1 + is_dynamic * mass / DECK_MASS)), 1);
    assert_near(p2_body_angle(rig->world, crate), 0, 0.01);
}

/* It lands within its own size of a join near the middle. A smooth slab keeps its speed along the surface, and gives
 * back e of the rest, less 2 m / M at most for the recoil. */
static void a_shot_glances_off_a_deck_as_off_one_slab(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    p2_body_type_t type = choose(&take, 2) ? P2_BODY_DYNAMIC : P2_BODY_KINEMATIC;
    double restitution = choose(&take, 2), speed = choose(&take, 2) ? 200 : 20;
    double slant = (take.is_reversed ? 175 : 25) * DEGREE, vx = speed * cos(slant), vy = speed * sin(slant);
    double lead = (0.2 + fmod(7 * take.phase, 1)) * rig->dt;
    double x = 0.2 * (take.phase - 0.5) - vx * lead, y = 0.05 + vy * lead;
    in_smooth_space(rig, restitution);
    deck(rig, type, 40);
    p2_body_id shot = take.kind ? block(rig, x, y, 0.1, 0.1, 0.1) : disc(rig, x, y, 0.05, 0.1);
    shoot(rig, shot, take, vx, -vy);
    run_for(rig, 0.1);
    assert_point(velocity_of(rig, shot), vx, restitution * vy, 0.01 * vy);
    assert_near(spin_of(rig, shot) * 0.05, 0, 0.01 * vy);
}

/* A runner of 1.2 m jumps from under the row, and gets its head, its waist or its feet above it. The row's only solid
 * face is level and smooth, so the running speed is kept. */
static void one_way_tiles_do_not_catch_a_running_jump(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    bool is_round = choose(&take, 2), is_map = choose(&take, 2);
    double run = take.is_reversed ? -9 : 3, rise = 0.5 + 0.4 * (take.kind + take.phase);
    rig->material.friction = 0;
    if (is_map) thin_floor(rig, ONE_WAY_TILES);
    rig->material.one_way = p2_vec2(0, 1);
    for (int i = -30; i < 12 && !is_map; i++) block(rig, 0.5 * i, -0.25, 0.5, 0.5, FIXED);
    rig->material.one_way = p2_vec2(0, 0);
    p2_body_id runner = is_round ? bar(rig, p2_point(take.phase, -1.55), p2_point(take.phase, -0.85), 0.25, 60)
                                 : block(rig, take.phase, -1.2, 0.5, 1.2, 60);
    add_body_flags(rig->world, runner, P2_BODY_LOCK_ROTATION);
    shoot(rig, runner, take, run, sqrt(2 * GRAVITY * rise));
    for (int steps = steps_in(rig, 1.2); steps > 0; steps--) {
        tick(rig);
        assert_percent(velocity_of(rig, runner).x, run, 1);
    }
}

/* A ray, a circle or a square, which reaches `reach` from its centre. */
static p2_hit_t cast(const rig_t *rig, int kind, double reach, p2_point_t from, p2_point_t to) {
    p2_point_t origin = in_units(rig, from);
    p2_vec2_t path = p2_point_sub(in_units(rig, to), origin);
    float size = reach * rig->metre;
    p2_geometry_t shape = kind == 1 ? p2_circle(p2_vec2(0, 0), size) : p2_box(2 * size, 2 * size);
    p2_hit_t hit;
    if (kind == 0) assert_ok(p2_world_cast_ray(rig->world, origin, path, NULL, &hit, sizeof hit));
    else assert_ok(p2_world_cast_shape(rig->world, &shape, p2_transform(origin, 0), path, NULL, &hit, sizeof hit));
    return hit;
}

enum { SIDE = 12 };

/* A solid square of cells, from (corner, corner): a tile map, or boxes on a dynamic body. */
static void fill_square(rig_t *rig, bool is_map, double corner, double cell) {
    uint16_t cells[SIDE * SIDE];
    p2_body_id body = empty_body(rig, is_map ? P2_BODY_STATIC : P2_BODY_DYNAMIC, corner, corner, 1);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            cells[row * SIDE + column] = 1;
            if (!is_map) attach_box(rig, body, (column + 0.5) * cell, (row + 0.5) * cell, cell, cell);
        }
    if (is_map) attach(rig, body, p2_tiles(SIDE, SIDE, cell, 1, cells));
}

/* From 2 m outside each face, along each join. */
static void a_cast_down_a_join_stops_at_the_surface(rig_t *rig, int variant) {
    static const double cells[] = {1, 0.1, 0.32, 0.7};
    int kind = variant % 3;
    double cell = cells[variant / 3 % 4], corner = variant / 12 % 2 ? -137.3 : 0, reach = kind ? 0.03 : 0;
    fill_square(rig, variant < 24, corner, cell);
    for (int join = 1; join < SIDE; join++)
        for (int face = 0; face < 4; face++) {
            double along = corner + join * cell, outward = face % 2 ? 1 : -1;
            double surface = corner + face % 2 * SIDE * cell, from = surface + 2 * outward, to = surface - 3 * outward;
            p2_hit_t hit = face < 2 ? cast(rig, kind, reach, p2_point(along, from), p2_point(along, to))
                                    : cast(rig, kind, reach, p2_point(from, along), p2_point(to, along));
            assert_near(hit.distance / rig->metre, 2 - reach, 1e-3);
            assert_vec(hit.normal, face < 2 ? 0 : outward, face < 2 ? outward : 0, 0.01);
        }
}

/* A loop with convex and reflex corners, all in view of its middle. A ray through one meets the loop there, halfway,
 * and a shape meets it sooner. */
static void a_cast_through_a_corner_of_a_chain_hits(rig_t *rig, int variant) {
    enum { CORNERS = 90 };
    int kind = variant % 3;
    double radius = variant / 3 % 2 ? 40 : 1.3;
    p2_point_t middle = variant / 6 % 2 ? p2_point(512.7, -90.1) : ORIGIN;
    p2_vec2_t corners[CORNERS];
    for (int i = 0; i < CORNERS; i++)
        corners[i] = p2_rotate(p2_rot(2 * P2_PI * i / CORNERS), p2_vec2(radius * (i % 3 ? 1 : 0.97), 0));
    p2_body_id body = empty_body(rig, P2_BODY_STATIC, middle.x, middle.y, FIXED);
    attach(rig, body, p2_chain(corners, CORNERS, P2_CHAIN_LOOP | (variant < 12 ? 0 : P2_CHAIN_ONE_SIDED)));
    set_angle(rig, body, variant);
    for (int i = 0; i < CORNERS; i++)
        for (int k = 0; k < 8; k++) {
            p2_point_t from = p2_point_add(middle, p2_rotate(p2_rot(k), p2_vec2(0.04 * k * radius, 0)));
            p2_point_t corner = p2_point_add(middle, p2_rotate(p2_rot(variant), corners[i]));
            p2_hit_t hit = cast(rig, kind, 0.002, from, p2_point(2 * corner.x - from.x, 2 * corner.y - from.y));
            assert_between(hit.fraction, kind ? 0.49 : 0.5 - 1e-4, 0.5 + 1e-4);
        }
}

/* Both tiles' speculative contacts are on their corners, and one must still hold. */
static void a_fast_ball_that_lands_beside_a_join_bounces(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double speed = choose(&take, 2) ? 80 : 20, slope = choose(&take, 2) ? 0.9 : 0.2,
           x = 0.0004 * (take.kind - 3 + take.phase);
    in_smooth_space(rig, 1);
    p2_body_id ground = empty_body(rig, take.is_reversed ? P2_BODY_KINEMATIC : P2_BODY_STATIC, 0, 0, FIXED);
    for (int i = -20; i < 20; i++) attach_box(rig, ground, 0.1 * i + 0.05, -0.05, 0.1, 0.1);
    double lead = 1.4 * rig->dt;
    p2_body_id ball = disc(rig, x - speed * lead, 0.03 + slope * speed * lead, 0.03, 1);
    shoot(rig, ball, take, speed, -slope * speed);
    run_for(rig, 3 * rig->dt);
    assert_point(velocity_of(rig, ball), speed, slope * speed, 0.01 * speed);
}

/* A tip may strike the top from above, but a smooth floor cannot change its speed along it. */
static void a_spinning_needle_rises_through_one_way_tiles(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    in_smooth_space(rig, 0);
    thin_floor(rig, ONE_WAY_TILES);
    p2_body_id needle = missile(rig, NEEDLE, take.phase, -2, variant);
    shoot(rig, needle, take, -5, 6);
    set_spin(rig, needle, take.is_reversed ? -13 : 13);
    for (int i = 0; i < steps_in(rig, 0.7); i++) {
        double before = position_of(rig, needle).x;
        tick(rig);
        assert_near(position_of(rig, needle).x - before, -5 * rig->dt, 0.01 * rig->dt);
    }
}

/* The ground has a notch beside a level shelf, and a chip that fits the notch lies up to 2 cm under the shelf's plane.
 * The plane is no surface there, so the chip sleeps where it is. */
static void a_chip_rests_in_a_notch_under_the_plane_of_a_shelf(rig_t *rig, int variant) {
    float depth = 0.004f + 0.001f * (float)(variant - variant % 2), side = variant % 2 ? -1 : 1;
    p2_vec2_t lips[][3] = {{{0, -depth}, {0.13f, 0}, {0.017f, 0.03f}}, {{0, -depth}, {-0.025f, 0.047f}, {-0.5f, -1}}};
    p2_vec2_t shelf[] = {{0, -depth}, {0.5f, -1}, {0.26f, 0}, {0.13f, 0}};
    p2_vec2_t chip_corners[] = {{0, 0}, {0.017f, 0.03f + depth}, {-0.025f, 0.047f + depth}};
    for (int i = 0; i < 4; i++) shelf[i].x *= side;
    for (int i = 0; i < 3; i++) lips[0][i].x *= side, lips[1][i].x *= side, chip_corners[i].x *= side;
    p2_body_id ground_body = empty_body(rig, P2_BODY_STATIC, 0, 0, 0);
    attach(rig, ground_body, p2_polygon(shelf, 4));
    for (int i = 0; i < 2; i++) attach(rig, ground_body, p2_polygon(lips[i], 3));
    p2_body_id chip = empty_body(rig, P2_BODY_DYNAMIC, 0, 0.003 - depth, 0.1);
    attach(rig, chip, p2_polygon(chip_corners, 3));
    run_for(rig, 2);
    assert_false(p2_body_is_awake(rig->world, chip));
    assert_near(position_of(rig, chip).y, -depth, 0.001);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_fast_ball_that_lands_beside_a_join_bounces, TAKES * 48, STEPPED),
        RIG_TEST(a_spinning_needle_rises_through_one_way_tiles, TAKES * 12, STEPPED),
        RIG_TEST(a_crate_slides_over_a_deck_of_blocks, TAKES * 8, FEW_SETTINGS),
        RIG_TEST(a_shot_glances_off_a_deck_as_off_one_slab, TAKES * 16, FEW_SETTINGS),
        RIG_TEST(one_way_tiles_do_not_catch_a_running_jump, TAKES * 16, FEW_SETTINGS),
        RIG_TEST(a_chip_rests_in_a_notch_under_the_plane_of_a_shelf, 16, FEW_SETTINGS),
        RIG_TEST(a_cast_down_a_join_stops_at_the_surface, 48, STANDARD | IN_PIXELS),
        RIG_TEST(a_cast_through_a_corner_of_a_chain_hits, 24, STANDARD | IN_PIXELS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
