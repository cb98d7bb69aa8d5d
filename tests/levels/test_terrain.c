/* Chains and outlines in a world. */
#include "level.h"

/* 4 wide and 3 tall, with walls and a base half a metre thick. */
static const p2_vec2_t cup[] = {{-2, 0}, {2, 0}, {2, 3}, {1.5f, 3}, {1.5f, 0.5f}, {-1.5f, 0.5f}, {-1.5f, 3}, {-2, 3}};

static thing_t add_ball(level_t *level, double x, double y, p2_vec2_t velocity) {
    thing_t ball = level_add(level, P2_BODY_DYNAMIC, p2_point(x, y), p2_circle(p2_vec2(0, 0), 0.2f), NULL);
    assert_ok(p2_body_set_velocity(level->world, ball.body, velocity));
    return ball;
}

static void a_one_sided_chain_is_open_from_behind(void **state) {
    level_t *level = *state;
    p2_query_filter_t filter = p2_query_filter();
    filter.flags = P2_QUERY_ONE_WAY;
    for (strip_kind_t kind = STRIP_CHAIN; kind <= STRIP_ONE_SIDED; kind++) {
        for (int speed = 6; speed < 200; speed *= 3) {
            level_restart(level, "strip %d, %d m/s", kind, speed);
            level_add_strip(level, kind, 0, NULL);
            thing_t above = add_ball(level, -3, 1, p2_vec2(0, -speed));
            thing_t below = add_ball(level, 3, -1, p2_vec2(0, speed));
            level_step(level, 40);
            assert_near(level_position(level, above).y, 0.2, 0.006);
            double y = level_position(level, below).y;
            assert_true(kind == STRIP_ONE_SIDED ? y > 0 : y <= 0);
            p2_hit_t hit;
            assert_ok(p2_world_cast_ray(level->world, p2_point(9.1, -1), p2_vec2(0, 2), &filter, &hit, sizeof hit));
            assert_true(!hit.shape.bits == (kind == STRIP_ONE_SIDED));
            assert_near(level_ray(level, p2_point(9, 1), p2_vec2(0, -2)).fraction, 0.5, 1e-5);
        }
    }
}

static void only_a_loop_has_its_last_side(void **state) {
    static const p2_vec2_t room[] = {{2, 0}, {2, 4}, {-2, 4}, {-2, 0}};
    static const uint32_t flags[] = {0, P2_CHAIN_LOOP, P2_CHAIN_LOOP | P2_CHAIN_ONE_SIDED};
    level_t *level = *state;
    for (int i = 0; i < COUNT_OF(flags); i++) {
        level_restart(level, "flags %u", flags[i]);
        level_add(level, P2_BODY_STATIC, p2_point(0, 0), p2_chain(room, 4, flags[i]), NULL);
        thing_t ball = add_ball(level, 0, 2, p2_vec2(80, 70));
        level_step(level, 180);
        double y = level_position(level, ball).y;
        assert_true(flags[i] ? y > 0 : y <= 0);
    }
}

/* Each bend is 1.5 degrees at most, and costs a slider that turn's share of its speed, squared. */
static void a_slider_keeps_its_energy_in_a_bowl(void **state) {
    level_t *level = *state;
    p2_vec2_t bowl[81];
    for (int i = 0; i < COUNT_OF(bowl); i++) bowl[i] = p2_rotate(p2_rot((i - 40) * 1.5f * DEGREES), p2_vec2(0, -10));
    p2_shape_def_t ice = level_slippery();
    for (ground_kind_t kind = 0; kind < GROUND_KINDS; kind++) {
        level_restart(level, "ground %d", kind);
        level_add_ground(level, kind, bowl, COUNT_OF(bowl), &ice);
        thing_t ball = add_ball(level, -6.92, -6.92, p2_vec2(0, 0));
        level_step(level, 120);
        double highest = -10;
        for (int step = 0; step < 150; step++) {
            level_step(level, 1);
            highest = max_or_nan(highest, level_position(level, ball).y);
        }
        assert_between(highest, -6.92 - 0.15, -6.92 + 0.01);
    }
}

/* Each of a lap's 256 bends keeps the cosine of its angle of the speed: 92.6% in all. The smallest loop loses more.
 * At worst its ball is turned once a step, which keeps the cosine of that turn. */
static void a_fast_ball_keeps_its_speed_round_a_loop(void **state) {
    static const struct {
        float loop, ball, speed;
    } runs[] = {{5, 0.25f, 30}, {5, 0.25f, 60}, {0.25f, 0.0135f, 5}, {2.5f, 0.135f, 50}};
    level_t *level = *state;
    p2_shape_def_t ice = level_slippery();
    for (int run = 0; run < COUNT_OF(runs); run++) {
        level_restart(level, "run %d", run);
        p2_vec2_t loop[256];
        for (int i = 0; i < COUNT_OF(loop); i++)
            loop[i] = p2_rotate(p2_rot(2 * P2_PI * i / COUNT_OF(loop)), p2_vec2(runs[run].loop, 0));
        level_add(level, P2_BODY_STATIC, p2_point(0, 0), p2_chain(loop, COUNT_OF(loop), P2_CHAIN_LOOP), &ice);
        float track = runs[run].loop - runs[run].ball, turn = runs[run].speed * DT / track;
        thing_t ball =
            level_add(level, P2_BODY_DYNAMIC, p2_point(0, -track), p2_circle(p2_vec2(0, 0), runs[run].ball), &ice);
        assert_ok(p2_body_set_velocity(level->world, ball.body, p2_vec2(runs[run].speed, 0)));
        int steps = (int)(2 * P2_PI / turn);
        level_step(level, steps);
        double kept = pow(cos(2 * PI / COUNT_OF(loop)), COUNT_OF(loop));
        double least = runs[run].loop > 1 ? kept - 0.01 : powf(cosf(turn), steps);
        assert_between(p2_length(level_velocity(level, ball)) / runs[run].speed, least, 1);
    }
}

static void an_outline_has_the_mass_of_its_area(void **state) {
    /* A 6 x 4 plate about (3, 2), clockwise and closed, less a 2 x 2 hole about (2, 2). */
    static const p2_vec2_t points[] = {{0, 0}, {0, 4}, {3, 4}, {6, 4}, {6, 4}, {6, 0},
                                       {0, 0}, {1, 1}, {3, 1}, {3, 3}, {1, 3}};
    level_t *level = *state;
    p2_geometry_t plate = p2_outline(points, COUNT_OF(points));
    plate.hole_starts = (int32_t[]){7};
    plate.hole_count = 1;
    thing_t thing = level_add(level, P2_BODY_DYNAMIC, p2_point(0, 0), plate, NULL);
    p2_mass_t mass;
    assert_ok(p2_body_get_mass(level->world, thing.body, &mass, sizeof mass));
    assert_near(mass.mass, 20, 1e-4);
    assert_near(mass.center.x, 3.2, 1e-5);
    assert_near(mass.center.y, 2, 1e-5);
    assert_near(mass.inertia, 24 * (52 / 12.0 + 0.04) - 4 * (8 / 12.0 + 1.44), 1e-3);

    p2_hit_t hits[4];
    int32_t count;
    assert_ok(p2_world_overlap_point(level->world, p2_point(2, 2), NULL, hits, sizeof *hits, COUNT_OF(hits), &count));
    assert_int_equal(count, 0);
    assert_ok(
        p2_world_overlap_bounds(level->world, (p2_bounds_t){{-1, -1}, {7, 5}}, NULL, hits, sizeof *hits, 4, &count));
    assert_int_equal(count, 1);
    assert_ok(p2_world_cast_all(level->world, NULL, p2_transform(p2_point(-1, 2), 0), p2_vec2(9, 0), NULL, hits,
                                sizeof *hits, COUNT_OF(hits), &count));
    assert_int_equal(count, 1);
    assert_near(hits[0].point.x, 0, 1e-5);
    assert_near(level_ray(level, p2_point(2, 2), p2_vec2(9, 0)).point.x, 3, 1e-5);
}

static void a_cup_holds_a_ball_on_each_type_of_body(void **state) {
    level_t *level = *state;
    for (p2_body_type_t type = P2_BODY_STATIC; type <= P2_BODY_DYNAMIC; type++) {
        level_restart(level, "type %u", type);
        level_add_block(level, -9, -3, 9, -2);
        thing_t holder = level_add(level, type, p2_point(0, 0), p2_outline(cup, COUNT_OF(cup)), NULL);
        if (type == P2_BODY_KINEMATIC) assert_ok(p2_body_set_velocity(level->world, holder.body, p2_vec2(1, 0.5f)));
        thing_t ball = add_ball(level, 0, 2, p2_vec2(3, 0));
        level_step(level, 300);
        p2_vec2_t offset = p2_point_sub(level_position(level, ball), level_position(level, holder));
        assert_near(offset.y, 0.7, 0.01);
        assert_near(offset.x, 0, 1.31);
        if (type == P2_BODY_DYNAMIC) assert_near(level_position(level, holder).y, -2, 0.006);
    }
}

static void outlines_nest_and_sleep(void **state) {
    static const p2_vec2_t tee[] = {{-0.5f, 0}, {0.5f, 0}, {0.5f, 2}, {3, 2}, {3, 3}, {-3, 3}, {-3, 2}, {-0.5f, 2}};
    level_t *level = *state;
    level_add_map(level, "########|", NULL);
    level_add(level, P2_BODY_DYNAMIC, p2_point(4, 1), p2_outline(cup, COUNT_OF(cup)), NULL);
    thing_t lid = level_add(level, P2_BODY_DYNAMIC, p2_point(4, 3), p2_outline(tee, COUNT_OF(tee)), NULL);
    level_step(level, 180);
    assert_near(level_position(level, lid).y, 2, 0.012);
    assert_false(p2_body_is_awake(level->world, lid.body));
}

static void an_outline_slides_over_seams(void **state) {
    level_t *level = *state;
    p2_shape_def_t ice = level_slippery();
    for (strip_kind_t kind = 0; kind < STRIP_BOXES; kind++) {
        for (int speed = 1; speed <= 30; speed += 14) {
            level_restart(level, "strip %d, %d m/s", kind, speed);
            level_add_strip(level, kind, 0, &ice);
            thing_t sledge = level_add(level, P2_BODY_DYNAMIC, p2_point(0, 0), p2_outline(cup, COUNT_OF(cup)), NULL);
            assert_ok(p2_body_set_velocity(level->world, sledge.body, p2_vec2(speed, 0)));
            level_step(level, 60);
            assert_near(level_velocity(level, sledge).x, speed, 0.02);
            assert_near(level_position(level, sledge).y, 0, 0.006);
        }
    }
}

/* Turned and shifted, the staircase's corners are in line only to within rounding, which breeds slivers. */
static void a_traced_disc_comes_to_rest(void **state) {
    enum { RADIUS = 250 };
    static p2_vec2_t points[8 * RADIUS];
    level_t *level = *state;
    int count = 0;
    double area = 0;
    for (int side = -1; side <= 1; side += 2) {
        for (int row = -RADIUS; row < RADIUS; row++) {
            float width = ceilf(sqrtf(RADIUS * RADIUS - (row + 0.5f) * (row + 0.5f)));
            for (int end = 0; end < 2; end++)
                points[count++] = p2_rotate(p2_rot(0.3f), p2_scale(p2_vec2(width, row + end), side * 0.004f));
            area += width * 0.004 * 0.004;
        }
    }
    level_add_block(level, -20, -1, 20, 0);
    thing_t disc = level_add(level, P2_BODY_DYNAMIC, p2_point(0, 1.5), p2_outline(points, count), NULL);
    p2_mass_t mass;
    assert_ok(p2_body_get_mass(level->world, disc.body, &mass, sizeof mass));
    assert_near(mass.mass, area, 1e-4);
    level_step(level, 120);
    assert_near(level_position(level, disc).y, 1, 0.008);
    assert_near(p2_length(level_velocity(level, disc)), 0, 0.1);
}

static void a_crossed_outline_is_refused_by_its_edges(void **state) {
    static const p2_vec2_t bow[] = {{0, 0}, {2, 2}, {2, 0}, {0, 2}};
    level_t *level = *state;
    thing_t block = level_add_block(level, 0, 0, 1, 1);
    p2_geometry_t outline = p2_outline(bow, COUNT_OF(bow));
    assert_status(p2_shape_create(level->world, block.body, NULL, &outline, NULL), P2_ERROR_SELF_INTERSECTING);
    assert_non_null(
        strstr(level->errors.message, "points[0] to points[1] crosses the edge from points[2] to points[3]"));
}

/* Slides a box over many pieces, or through them, and lifts it away at the end. */
static void count_one_begin_and_end(level_t *level, strip_kind_t kind, bool sensor, int speed) {
    level_restart(level, "strip %d, sensor %d, %d m/s", kind, sensor, speed);
    p2_shape_def_t def = level_flagged(sensor ? P2_SHAPE_SENSOR : P2_SHAPE_CONTACT_EVENTS);
    def.friction = 0;
    level_add_strip(level, kind, 0, &def);
    thing_t box = level_add(level, P2_BODY_DYNAMIC, p2_point(0, sensor ? 0 : 0.1), p2_box(0.2f, 0.2f), NULL);
    if (sensor) level_set_body_flags(level, box, P2_BODY_LOCK_Y);
    assert_ok(p2_body_set_velocity(level->world, box.body, p2_vec2(speed, 0)));
    int begins = 0, ends = 0;
    for (int step = 0; step < 64; step++) {
        if (step == 60) {
            assert_between(ends, 0, 0);
            assert_ok(p2_body_set_pose(level->world, box.body, p2_point(0, 5), 0));
        }
        level_step(level, 1);
        begins += count_events(level->world, sensor ? P2_EVENT_SENSOR_BEGIN : P2_EVENT_CONTACT_BEGIN, NULL);
        ends += count_events(level->world, sensor ? P2_EVENT_SENSOR_END : P2_EVENT_CONTACT_END, NULL);
    }
    assert_between(begins, 1, 1);
    assert_between(ends, 1, 1);
}

static void a_pair_of_shapes_begins_and_ends_once(void **state) {
    for (strip_kind_t kind = 0; kind < STRIP_BOXES; kind++)
        for (int speed = 2; speed <= 30; speed += 14)
            for (int sensor = 0; sensor < 2; sensor++) count_one_begin_and_end(*state, kind, sensor, speed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(a_one_sided_chain_is_open_from_behind),
        LEVEL_TEST(only_a_loop_has_its_last_side),
        LEVEL_TEST(a_slider_keeps_its_energy_in_a_bowl),
        LEVEL_TEST(a_fast_ball_keeps_its_speed_round_a_loop),
        LEVEL_TEST(an_outline_has_the_mass_of_its_area),
        LEVEL_TEST(a_cup_holds_a_ball_on_each_type_of_body),
        LEVEL_TEST(outlines_nest_and_sleep),
        LEVEL_TEST(an_outline_slides_over_seams),
        LEVEL_TEST(a_traced_disc_comes_to_rest),
        LEVEL_TEST(a_crossed_outline_is_refused_by_its_edges),
        LEVEL_TEST(a_pair_of_shapes_begins_and_ends_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
