/* What a carve leaves of a body, and what comes apart. */
#include "cuts.h"
#include "refusal.h"
#include "tally.h"

static p2_shape_id add_block(p2_world_t *world, p2_body_id body, float x, float y, float width, float height) {
    p2_geometry_t box = p2_box(width, height);
    box.center = p2_vec2(x, y);
    return add_shape(world, body, box);
}

static p2_body_id add_plank(p2_world_t *world) { return add_box(world, P2_BODY_DYNAMIC, 0, 0, 4, 1); }

/* A uniform w x h box of mass m has the inertia m (w^2 + h^2) / 12. */
static void a_slice_leaves_each_point_its_velocity(p2_world_t *world, int is_far) {
    p2_body_id plank = add_plank(world);
    assert_ok(p2_body_set_pose(world, plank, p2_point(is_far * 1e7, 5), (float)is_far * 7000.5f));
    launch(world, plank, 3, 0);
    assert_ok(p2_body_set_angular_velocity(world, plank, 2));
    step(world, is_far);
    p2_transform_t pose = p2_body_transform(world, plank);
    p2_vec2_t velocity = p2_body_velocity_at(world, plank, pose.position);
    p2_geometry_t blade = p2_segment(p2_vec2(1, -2), p2_vec2(1, 2));
    p2_body_id end;
    int32_t count;
    assert_ok(p2_body_carve(world, plank, &blade, pose, &end, 1, &count));
    assert_int_equal(count, 1);
    assert_percent(mass_of(world, plank).mass, 3, 0.001);
    assert_percent(mass_of(world, end).mass, 1, 0.001);
    assert_percent(mass_of(world, plank).inertia, 2.5, 0.001);
    assert_vec(mass_of(world, end).center, 1.5, 0, 1e-5);
    assert_vec(p2_body_velocity_at(world, plank, pose.position), velocity.x, velocity.y, 1e-4);
    assert_vec(p2_body_velocity_at(world, end, pose.position), velocity.x, velocity.y, 1e-4);
    assert_point(p2_body_position(world, end), pose.position.x, pose.position.y, 1e-6);
    assert_near(p2_body_transform(world, end).rotation.s, pose.rotation.s, 0);
}

static void the_heaviest_piece_keeps_the_id_or_the_largest_if_it_is_static(p2_world_t *world, int is_dynamic) {
    p2_body_id hammer = add_box(world, is_dynamic ? P2_BODY_DYNAMIC : P2_BODY_STATIC, 0, 0, 4, 1);
    p2_shape_id head = add_block(world, hammer, 2.25f, 0, 0.5f, 1);
    EDIT_SHAPE(world, head, edited.density = 20);
    pieces_t pieces = slice_at(world, hammer, 1);
    assert_int_equal(pieces.count, 1);
    assert_same_id(p2_shape_body(world, head), is_dynamic ? hammer : pieces.at[0]);
    assert_int_equal(p2_body_type(world, pieces.at[0]), p2_body_type(world, hammer));
    assert_near(mass_of(world, hammer).mass, 11 * is_dynamic, 1e-3);
}

static void pieces_inherit_materials_settings_and_user_data(p2_world_t *world) {
    p2_body_id plank = add_plank(world);
    p2_shape_id shape = shape_of(world, plank);
    EDIT_SHAPE(world, shape, edited.friction = 0.25f, edited.category = 4, edited.user_data = 7, edited.density = 3);
    EDIT_BODY(world, plank, edited.user_data = 9, edited.gravity_scale = 0.5f, edited.mass = 80);
    p2_body_id end = slice_at(world, plank, 1).at[0];
    p2_shape_def_t def = shape_def_of(world, shape_of(world, end));
    assert_same_id(shape_of(world, plank), shape);
    assert_true(def.friction == 0.25f && def.category == 4 && def.user_data == 7 && def.density == 3);
    assert_true(p2_body_user_data(world, end) == 9 && body_def_of(world, end).gravity_scale == 0.5f);
    assert_percent(mass_of(world, plank).mass, 60, 0.001);
    assert_percent(mass_of(world, end).mass, 20, 0.001);
}

static void a_crater_follows_its_circle_and_a_round_shape_keeps_its_own(p2_world_t *world) {
    p2_body_id planet = add_circle(world, P2_BODY_STATIC, 0, 0, 100);
    assert_int_equal(crater(world, planet, 0, 0, 2).count, 0);
    for (int i = 0; i < 500; i++) {
        p2_vec2_t way = {(float)cos(i), (float)sin(i)};
        p2_hit_t hit;
        assert_ok(p2_world_cast_ray(world, ORIGIN, p2_scale(way, 3), NULL, &hit, sizeof hit));
        assert_between(hit.distance, 2 * 0.995, 2 * 1.005);
        assert_ok(
            p2_world_cast_ray(world, p2_point(101 * way.x, 101 * way.y), p2_scale(way, -3), NULL, &hit, sizeof hit));
        assert_between(hit.distance, 0.9999, 1.0011);
    }
}

static void a_cutter_that_misses_or_only_touches_changes_nothing(p2_world_t *world) {
    add_ground(world);
    p2_body_id ball = add_ball(world, 0, 1, 1), crate = add_crate(world, 5, 0.5);
    step_until_asleep(world);
    teleport(world, crate, 5, 0.5);
    uint64_t hash = p2_world_hash(world);
    assert_int_equal(crater(world, ball, 0.9, 1.9, 0.2f).count, 0);
    assert_int_equal(slice_at(world, ball, 1.01f).count, 0);
    assert_int_equal(carve(world, crate, p2_box(1, 1), 6, 0.5).count, 0);
    assert_int_equal(crater(world, crate, 1e7, -1e7, 1e5f).count, 0);
    assert_int_equal(p2_world_hash(world), hash);
}

static void strokes_that_stop_short_part_a_body_once_they_meet(p2_world_t *world) {
    p2_body_id plank = add_plank(world);
    assert_int_equal(slice(world, plank, p2_vec2(1, 2), p2_vec2(1, 0)).count, 0);
    assert_int_equal(slice(world, plank, p2_vec2(1, 0), p2_vec2(2, 0)).count, 1);
    assert_percent(mass_of(world, plank).mass, 3.5, 0.001);
    const p2_vec2_t diamond[] = {{-1, 0.4f}, {-1.4f, 0}, {-1, -0.4f}, {-0.6f, 0}};
    pieces_t cookie = carve(world, plank, p2_chain(diamond, 4, P2_CHAIN_LOOP), 0, 0);
    assert_int_equal(cookie.count, 1);
    assert_percent(mass_of(world, cookie.at[0]).mass, 0.32, 0.01);
}

/* The blocks lie flush, overlap, or leave half a millimetre. */
static void a_ship_of_blocks_parts_along_the_blade_wherever_that_runs(p2_world_t *world, int variant) {
    const float sizes[] = {1, 1.05f, 0.9995f}, cuts[] = {0.75f, 0.5f};
    p2_body_id ship = add_body(world, P2_BODY_DYNAMIC, 0, 0);
    for (int row = 0; row < 3; row++)
        for (int column = -2; column < 3; column++)
            add_block(world, ship, (float)column, (float)row, sizes[variant % 3], sizes[variant % 3]);
    float mass = mass_of(world, ship).mass, x = cuts[variant / 3];
    assert_int_equal(slice(world, ship, p2_vec2(x, 9), p2_vec2(x, 0.2f)).count, 0);
    pieces_t pieces = slice_at(world, ship, x);
    assert_int_equal(pieces.count, 1);
    assert_percent(mass_of(world, ship).mass + mass_of(world, pieces.at[0]).mass, mass, 0.01);
    assert_percent(mass_of(world, pieces.at[0]).mass, mass * (2.5 - x) / 5, 1);
}

static void shapes_that_never_touched_stay_together(p2_world_t *world) {
    p2_body_id level = add_body(world, P2_BODY_STATIC, 0, 0);
    p2_shape_id ledges[3];
    for (int i = 0; i < 3; i++) ledges[i] = add_block(world, level, 0, 2 * (float)i, 4, 1);
    assert_int_equal(crater(world, level, 0, 1, 0.8f).count, 0);
    assert_int_equal(slice(world, level, p2_vec2(1, -1), p2_vec2(1, 3)).count, 2);
    for (int i = 0; i < 3; i++) assert_same_id(p2_shape_body(world, ledges[i]), level);
}

static void shapes_come_loose_when_what_held_them_goes(p2_world_t *world) {
    p2_body_id dumbbell = add_box(world, P2_BODY_DYNAMIC, 0, 0, 2, 0.2);
    p2_shape_id bar = shape_of(world, dumbbell), small = add_shape(world, dumbbell, p2_circle(p2_vec2(1.5f, 0), 0.5f));
    add_shape(world, dumbbell, p2_circle(p2_vec2(-2, 0), 1));
    pieces_t pieces = carve(world, dumbbell, p2_box(2, 1), 0, 0);
    assert_int_equal(pieces.count, 1);
    assert_false(p2_shape_is_valid(world, bar));
    assert_same_id(p2_shape_body(world, small), pieces.at[0]);
    assert_percent(mass_of(world, pieces.at[0]).mass, PI / 4, 1e-4);
}

static void a_sensor_is_not_cut_and_holds_nothing_together(p2_world_t *world) {
    p2_body_id plank = add_plank(world);
    p2_shape_id aura = add_block(world, plank, 0, 0, 6, 3), lamp = add_block(world, plank, 2, 0, 0.5f, 0.5f);
    EDIT_SHAPE(world, aura, edited.flags = P2_SHAPE_SENSOR);
    EDIT_SHAPE(world, lamp, edited.flags = P2_SHAPE_SENSOR);
    pieces_t pieces = slice_at(world, plank, 1);
    assert_int_equal(pieces.count, 1);
    assert_same_id(p2_shape_body(world, aura), plank);
    assert_same_id(p2_shape_body(world, lamp), pieces.at[0]);
    assert_near(area_of(world, aura), 18, 1e-5);
}

static void dust_is_dropped_and_so_is_a_body_with_nothing_left(p2_world_t *world) {
    p2_body_id crate = add_crate(world, 0, 0);
    assert_int_equal(slice_at(world, crate, 0.4991f).count, 0);
    assert_int_equal(slice_at(world, crate, -0.4989f).count, 1);
    /* Corners with the legs a have the area a^2 / 2. */
    p2_body_id other = add_crate(world, 9.5, 9.5);
    assert_int_equal(slice(world, other, p2_vec2(8, 10.0135f), p2_vec2(10.0135f, 8)).count, 0);
    assert_int_equal(slice(world, other, p2_vec2(8.985f, 11), p2_vec2(11, 8.985f)).count, 1);
    assert_int_equal(crater(world, crate, 0, 0, 1).count, 0);
    assert_false(p2_body_is_valid(world, crate));
}

static void joints_follow_their_anchors(p2_world_t *world) {
    p2_body_id plank = add_plank(world);
    p2_joint_id ropes[3];
    for (int i = 0; i < 3; i++) {
        p2_point_t anchor = {1.5 * (i - 1), 0};
        p2_joint_def_t def = joint_between(world, P2_JOINT_DISTANCE, NO_BODY, plank, p2_point(anchor.x, 3), anchor);
        def.flags = P2_JOINT_LOSS_EVENT, def.user_data = 10 + (uint64_t)i;
        ropes[i] = add_joint(world, def);
    }
    step(world, 10);
    p2_body_id end = carve(world, plank, p2_box(1.2f, 2), 0.4, 0).at[0];
    assert_same_id(joint_def_of(world, ropes[0]).body_b, plank);
    assert_false(p2_joint_is_valid(world, ropes[1]));
    assert_same_id(joint_def_of(world, ropes[2]).body_b, end);
    tally_t tally = tally_steps(world, 20);
    assert_int_equal(tally.total, 1);
    assert_int_equal(tally.last[P2_EVENT_JOINT_LOST].joint_data, 11);
    assert_percent(state_of(world, ropes[2]).force.y, GRAVITY, 1);
}

static void halves_lie_still_where_the_whole_did(p2_world_t *world) {
    add_ground(world);
    p2_body_id block = add_box(world, P2_BODY_DYNAMIC, 0, 1, 2, 2), rider = add_crate(world, 0, 2.5);
    step_until_asleep(world);
    p2_body_id half = slice_at(world, block, 0.1f).at[0];
    assert_true(p2_body_is_awake(world, rider));
    step_until_asleep(world);
    assert_point(p2_body_position(world, half), 0, 1, 0.003);
    assert_point(p2_body_position(world, rider), 0, 2.5, 0.003);
}

static void a_bitten_plank_that_is_sunk_in_the_floor_rises_out(p2_world_t *world, int variant) {
    add_ground(world);
    int bites = 2 + variant % 3;
    double depth = variant < 3 ? 0.05 : 0.2;
    p2_body_id plank = add_box(world, P2_BODY_DYNAMIC, 0, 0.3 - depth, 2, 0.6);
    for (int i = 0; i < bites; i++) crater(world, plank, -1 + 2.0 * i / (bites - 1), -0.15 - depth, 0.3f);
    step_until_asleep(world);
    assert_near(p2_shape_bounds(world, shape_of(world, plank)).lower.y, 0, 0.005);
}

/* Between steps, a centre is drawn along a chord: r turn^2 / 8 from its arc at most, for a turn of 1/6. */
static void pieces_are_drawn_where_the_whole_was(p2_world_t *world) {
    p2_body_id plank = add_plank(world);
    assert_ok(p2_body_set_angular_velocity(world, plank, 10));
    assert_ok(p2_world_advance(world, 0.055, NULL));
    p2_point_t drawn = p2_body_draw_transform(world, plank).position;
    p2_geometry_t blade = p2_segment(p2_vec2(1, -2), p2_vec2(1, 2));
    p2_body_id end;
    assert_ok(p2_body_carve(world, plank, &blade, p2_body_transform(world, plank), &end, 1, NULL));
    assert_point(p2_body_draw_transform(world, plank).position, drawn.x, drawn.y, 0.5 / 288);
    assert_point(p2_body_draw_transform(world, end).position, drawn.x, drawn.y, 1.5 / 288);
}

static void a_list_that_is_too_short_holds_the_heaviest(p2_world_t *world) {
    const p2_vec2_t zigzag[] = {{-1.9f, -1}, {-1.9f, 1}, {0.5f, 1}, {0.5f, -1}, {1.5f, -1}, {1.5f, 1}};
    p2_geometry_t blade = p2_chain(zigzag, 6, 0);
    p2_body_id plank = add_plank(world), pieces[2] = {{0}, {0}};
    int32_t count;
    assert_ok(p2_body_carve(world, plank, &blade, p2_transform(ORIGIN, 0), pieces, 1, &count));
    assert_int_equal(count, 3);
    assert_percent(mass_of(world, pieces[0]).mass, 1, 0.01);
    assert_int_equal(pieces[1].bits, 0);
}

static void a_disabled_or_kinematic_body_is_carved_too(p2_world_t *world) {
    p2_body_id lift = add_box(world, P2_BODY_KINEMATIC, 0, 0, 4, 1), spare = add_plank(world);
    add_body_flags(world, spare, P2_BODY_DISABLED);
    assert_int_equal(body_def_of(world, slice_at(world, spare, 1).at[0]).flags, P2_BODY_DISABLED);
    assert_ok(p2_body_set_target(world, lift, p2_point(0, 2), 0, 0.5f));
    p2_body_id end = slice_at(world, lift, 1).at[0];
    step(world, 60);
    assert_point(p2_body_position(world, end), 0, 2, 1e-4);
}

static void bad_input_is_refused_by_name(p2_world_t *world) {
    p2_body_id plank = add_plank(world), wire = add_body(world, P2_BODY_STATIC, 0, 0);
    add_shape(world, wire, p2_segment(p2_vec2(-1, 0), p2_vec2(1, 0)));
    p2_geometry_t disc = p2_circle(p2_vec2(0, 0), 1), hollow = p2_circle(p2_vec2(0, 0), -1),
                  map = p2_tiles(1, 1, 1, 1, NULL);
    p2_transform_t here = p2_transform(ORIGIN, 0), nowhere = p2_transform(p2_point(NAN, 0), 0);
    int32_t count;
    assert_refused(world, p2_body_carve(world, NO_BODY, &disc, here, NULL, 0, &count), P2_ERROR_INVALID_ID, "body",
                   NO_VALUE);
    assert_refused(world, p2_body_carve(world, wire, &disc, here, NULL, 0, &count), P2_ERROR_WRONG_TYPE, "chains",
                   NO_VALUE);
    assert_refused(world, p2_body_carve(world, plank, NULL, here, NULL, 0, &count), P2_ERROR_NULL, "cutter", NO_VALUE);
    assert_refused(world, p2_body_carve(world, plank, &map, here, NULL, 0, &count), P2_ERROR_WRONG_TYPE, "cutter",
                   NO_VALUE);
    assert_refused(world, p2_body_carve(world, plank, &hollow, here, NULL, 0, &count), P2_ERROR_OUT_OF_RANGE, "radius",
                   -1);
    assert_refused(world, p2_body_carve(world, plank, &disc, nowhere, NULL, 0, &count), P2_ERROR_NOT_FINITE,
                   "transform", NO_VALUE);
    assert_refused(world, p2_body_carve(world, plank, &disc, here, NULL, 1, &count), P2_ERROR_NULL, "pieces", NO_VALUE);
    assert_ok(p2_body_carve(world, plank, &disc, here, NULL, 0, NULL));
}

/* 240 N and 340 N m give the whole 4 kg plank, of 17 / 3 kg m^2, 1 m/s and 1 rad/s in a step. The short frame holds the
 * force over. */
static void pieces_share_the_force_that_was_applied(p2_world_t *world, int by_frames) {
    no_gravity(world);
    p2_body_id plank = add_plank(world);
    float times = by_frames ? 2 : 1;
    assert_ok(p2_body_apply_force(world, plank, p2_vec2(0, 240 * times)));
    assert_ok(p2_body_apply_torque(world, plank, 340 * times));
    if (by_frames) assert_ok(p2_world_advance(world, 1.0f / 120, NULL));
    p2_body_id end = carve(world, plank, p2_box(0.001f, 5), 1, 0).at[0];
    EDIT_SHAPE(world, shape_of(world, end), edited.mask = 0);
    assert_ok(p2_world_advance(world, 1 / (60 * times), NULL));
    assert_vec(p2_body_velocity(world, plank), 0, 0.5, 0.005);
    assert_vec(p2_body_velocity(world, end), 0, 2.5, 0.005);
    assert_percent(p2_body_angular_velocity(world, end), 1, 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_slice_leaves_each_point_its_velocity, 2),
        VARIANT_TEST(the_heaviest_piece_keeps_the_id_or_the_largest_if_it_is_static, 2),
        WORLD_TEST(pieces_inherit_materials_settings_and_user_data),
        WORLD_TEST(a_crater_follows_its_circle_and_a_round_shape_keeps_its_own),
        WORLD_TEST(a_cutter_that_misses_or_only_touches_changes_nothing),
        WORLD_TEST(strokes_that_stop_short_part_a_body_once_they_meet),
        VARIANT_TEST(a_ship_of_blocks_parts_along_the_blade_wherever_that_runs, 6),
        WORLD_TEST(shapes_that_never_touched_stay_together),
        WORLD_TEST(shapes_come_loose_when_what_held_them_goes),
        WORLD_TEST(a_sensor_is_not_cut_and_holds_nothing_together),
        WORLD_TEST(dust_is_dropped_and_so_is_a_body_with_nothing_left),
        WORLD_TEST(joints_follow_their_anchors),
        WORLD_TEST(halves_lie_still_where_the_whole_did),
        VARIANT_TEST(a_bitten_plank_that_is_sunk_in_the_floor_rises_out, 6),
        WORLD_TEST(pieces_are_drawn_where_the_whole_was),
        WORLD_TEST(a_list_that_is_too_short_holds_the_heaviest),
        WORLD_TEST(a_disabled_or_kinematic_body_is_carved_too),
        WORLD_TEST(bad_input_is_refused_by_name),
        VARIANT_TEST(pieces_share_the_force_that_was_applied, 2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
