/* Buoyancy and drag, against Archimedes and against point sampling. */
#include "reference.h"
#include "zones.h"

enum { SAMPLES = 300 }; /* along each side */

static double sampled_overlap(const solid_t *a, const solid_t *b, p2_point_t *middle) {
    p2_bounds_t box = solid_bounds(a);
    double width = (box.upper.x - box.lower.x) / SAMPLES, height = (box.upper.y - box.lower.y) / SAMPLES, count = 0;
    *middle = ORIGIN;
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++) {
            p2_point_t at = {box.lower.x + (column + 0.5) * width, box.lower.y + (row + 0.5) * height};
            if (distance_to_point(a, at) < 0 && distance_to_point(b, at) < 0)
                count++, middle->x += at.x, middle->y += at.y;
        }
    if (count > 0) *middle = p2_point(middle->x / count, middle->y / count);
    return count * width * height;
}

/* One very short step shows the force and the torque. */
static void any_shape_in_any_other_is_lifted_by_what_it_displaces(p2_world_t *world, int seed) {
    random_t random = {(uint64_t)seed + 1};
    p2_vec2_t points[RANDOM_POLYGON_POINTS], zone_points[RANDOM_POLYGON_POINTS];
    p2_geometry_t geometry = random_geometry(&random, points), zone = random_geometry(&random, zone_points);
    p2_body_id body = add_body(world, P2_BODY_DYNAMIC, 0, 0), pond = add_body(world, P2_BODY_STATIC, 0, 0);
    assert_ok(p2_body_set_pose(world, body, random_transform(&random, ORIGIN, 0.4).position, (float)seed));
    assert_ok(p2_body_set_pose(world, pond, ORIGIN, 0.7f * (float)seed));
    add_shape(world, body, geometry), add_field(world, pond, zone, fluid(3, 0));
    EDIT_BODY(world, body, edited.mass = 1, edited.inertia = 1);
    solid_t own = solid_of(&geometry, p2_body_transform(world, body)),
            other = solid_of(&zone, p2_body_transform(world, pond));
    p2_point_t middle, center = p2_transform_to_world(p2_body_transform(world, body), mass_of(world, body).center);
    double area = sampled_overlap(&own, &other, &middle), unit = 3 * GRAVITY * 1e-3;
    assert_ok(p2_world_step(world, 1e-3f));
    assert_near(((double)p2_body_velocity(world, body).y + GRAVITY * 1e-3) / unit, area, 0.004);
    assert_near((double)p2_body_angular_velocity(world, body) / unit, area * (middle.x - center.x), 0.002);
}

enum { BOX_LAKE, OUTLINE_LAKE, TILE_LAKE, LAKES };

static void add_lake_of(p2_world_t *world, int kind, p2_field_def_t field) {
    static const p2_vec2_t shore[] = {{0, 4}, {1, 1}, {4, 0}, {5, 3}, {6, 0}, {10, 1}, {10, 4}};
    uint16_t cells[40];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = (uint16_t)(1 + i % 2);
    if (kind == BOX_LAKE) add_lake(world, field);
    else
        add_field(world, add_body(world, P2_BODY_STATIC, -5, -4),
                  kind == TILE_LAKE ? p2_tiles(10, 4, 1, 2, cells) : p2_outline(shore, COUNT_OF(shore)), field);
}

/* Sleep may stop it within sleep_speed / omega of its level, which is under 1 cm here. */
static void a_raft_rights_itself_and_sleeps_at_its_draught(p2_world_t *world, int variant) {
    double density = variant < LAKES ? 2 : 5;
    add_lake_of(world, variant % LAKES, fluid(density, 2 * density));
    p2_body_id raft = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 0.5);
    assert_ok(p2_body_set_pose(world, raft, p2_point(0.1, 0.6), 0.4f));
    step_until_asleep(world);
    assert_near(p2_body_position(world, raft).y, 0.25 - 0.5 / density, 0.01);
    assert_near(p2_body_angle(world, raft), 0, 0.01);
}

/* A frame of 3 x 2 with a hole of 2 x 1 weighs 4. Its keel displaces 1.5, and each metre above that 1. */
static void a_hole_displaces_nothing(p2_world_t *world) {
    static const p2_vec2_t points[] = {{0, 0},       {3, 0},       {3, 2},       {0, 2},
                                       {0.5f, 0.5f}, {2.5f, 0.5f}, {2.5f, 1.5f}, {0.5f, 1.5f}};
    static const int32_t hole = 4;
    p2_geometry_t frame = p2_outline(points, 8);
    frame.hole_starts = &hole, frame.hole_count = 1;
    no_sleep(world), add_lake(world, fluid(4 / 1.75, 6));
    p2_body_id body = add_body(world, P2_BODY_DYNAMIC, 0, 0);
    add_shape(world, body, frame), add_body_flags(world, body, P2_BODY_LOCK_ROTATION);
    step(world, 900);
    assert_near(p2_body_position(world, body).y, -0.75, 0.002);
}

static void a_raft_sinks_by_its_cargo(p2_world_t *world) {
    no_sleep(world), add_lake(world, fluid(10, 8));
    p2_body_id raft = add_box(world, P2_BODY_DYNAMIC, 0, 0.2, 4, 0.5), crate = add_crate(world, 0, 0.95);
    set_mass(world, crate, 8);
    step(world, 900);
    assert_near(p2_body_position(world, raft).y, 0.25 - (2 + 8) / 40.0, 0.002);
}

static void a_light_sheet_and_a_beach_ball_come_to_rest(p2_world_t *world) {
    add_lake(world, fluid(50, 50));
    p2_body_id sheet = add_box(world, P2_BODY_DYNAMIC, 0, 0.1, 1, 0.02), ball = add_ball(world, 5, 1, 0.3);
    step(world, 600), step_until_asleep(world);
    assert_near(p2_body_position(world, sheet).y, 0.01 - 0.02 / 50, 0.001);
    assert_near(p2_body_position(world, ball).y, 0.3 * cos(0.923 / 2), 0.003); /* t - sin t = 2 pi / 50 */
}

static void a_ball_floats_without_turning_on_a_round_ocean(p2_world_t *world) {
    no_sleep(world), add_zone(world, disc(60), planet(20, 2)), add_zone(world, disc(20), fluid(2, 4));
    p2_body_id ball = add_ball(world, 13, 16, 0.5);
    step(world, 900);
    assert_near(radius_of(world, ball), 20 - 0.25 / (6 * 20),
                0.002); /* the surface falls away by r^2 / 6 R on average */
    assert_near(p2_body_angular_velocity(world, ball), 0, 1e-4);
}

static void drag_brings_a_body_to_the_flow(p2_world_t *world, int variant) {
    const double drags[] = {1, 30, 1e6}, drag = drags[variant];
    p2_field_def_t wind = fluid(0, drag);
    wind.flow = p2_vec2(5, 0);
    no_gravity(world), add_zone(world, disc(100), wind);
    p2_body_id leaf = add_crate(world, 0, 0);
    assert_ok(p2_body_set_angular_velocity(world, leaf, 2));
    step(world, 60);
    assert_vec(p2_body_velocity(world, leaf), 5 * (1 - exp(-drag)), 0, 0.01);
    assert_near(p2_body_angular_velocity(world, leaf), 2 * exp(-drag), 0.01);
}

static void a_stone_sinks_in_mud_at_its_terminal_speed(p2_world_t *world) {
    add_lake(world, fluid(0.25, 50));
    p2_body_id stone = add_crate(world, 0, -2);
    step(world, 120);
    assert_vec(p2_body_velocity(world, stone), 0, -0.75 * GRAVITY / 50, 1e-4);
}

/* Over a half disc, the drag's torque is nothing at a rim speed of 8 / (3 pi) of the flow. */
static void a_river_turns_a_wheel(p2_world_t *world) {
    p2_field_def_t river = fluid(0, 4);
    river.flow = p2_vec2(3, 0);
    add_lake(world, river);
    p2_body_id wheel = add_ball(world, 0, 0, 1);
    add_joint(world, joint_at_body(world, P2_JOINT_REVOLUTE, NO_BODY, wheel));
    step(world, 600);
    assert_percent(p2_body_angular_velocity(world, wheel), 3 * 8 / (3 * PI), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(any_shape_in_any_other_is_lifted_by_what_it_displaces, 100),
        VARIANT_TEST(a_raft_rights_itself_and_sleeps_at_its_draught, 2 * LAKES),
        WORLD_TEST(a_hole_displaces_nothing),
        WORLD_TEST(a_raft_sinks_by_its_cargo),
        WORLD_TEST(a_light_sheet_and_a_beach_ball_come_to_rest),
        WORLD_TEST(a_ball_floats_without_turning_on_a_round_ocean),
        VARIANT_TEST(drag_brings_a_body_to_the_flow, 3),
        WORLD_TEST(a_stone_sinks_in_mud_at_its_terminal_speed),
        WORLD_TEST(a_river_turns_a_wheel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
