/* Watching a world does not change it, and what is seen is whole. */
#include "props.h"

/* Twelve bodies of every kind, thrown about a pen. */
static void fill_pen(rig_t *rig, take_t take, double speed) {
    rig->material.restitution = 0.8f;
    pen(rig, 10, 8);
    for (int i = 0; i < 12; i++) {
        double heading = i + take.phase;
        p2_body_id body = missile(rig, i % MISSILE_KINDS, 2.2 * (i & 3) - 3.3, 2.2 * (i >> 2) - 2.2, i);
        shoot(rig, body, take, speed * cos(heading), speed * sin(heading));
    }
}

static void tie_first_two(const rig_t *rig) {
    rod(rig, rig->bodies[0], rig->bodies[1], position_of(rig, rig->bodies[0]), position_of(rig, rig->bodies[1]));
}

static void assert_same_motion(const rig_t *a, const rig_t *b) {
    for (int i = 0; i < a->body_count; i++) {
        p2_body_def_t one = body_def_of(a->world, a->bodies[i]), other = body_def_of(b->world, b->bodies[i]);
        assert_memory_equal(&one.position, &other.position, sizeof one.position);
        assert_memory_equal(&one.angle, &other.angle, sizeof one.angle);
        assert_memory_equal(&one.velocity, &other.velocity, sizeof one.velocity);
        assert_memory_equal(&one.angular_velocity, &other.angular_velocity, sizeof one.angular_velocity);
    }
}

typedef enum { HITS, CONTACTS, STILL_SENSOR, MOVING_SENSOR, RIDING_SENSOR, STATISTICS, WATCHERS } watcher_t;

static void add_watching_sensor(rig_t *rig, watcher_t watcher) {
    rig->material.flags = P2_SHAPE_SENSOR, rig->material.density = 0;
    if (watcher == RIDING_SENSOR) {
        attach(rig, rig->bodies[PELLET], p2_circle(p2_vec2(0, 0), 1.5f));
        return;
    }
    p2_body_id beam = empty_body(rig, watcher == MOVING_SENSOR ? P2_BODY_KINEMATIC : P2_BODY_STATIC, 0, 0, FIXED);
    attach_box(rig, beam, 0, 0, 0.05, 8);
    if (watcher == MOVING_SENSOR) set_spin(rig, beam, 20);
}

static void watching_leaves_the_motion_the_same_to_the_bit(rig_t *rig, int variant) {
    static const uint32_t flags[WATCHERS] = {[HITS] = P2_SHAPE_HIT_EVENTS, [CONTACTS] = P2_SHAPE_CONTACT_EVENTS};
    take_t take = take_of(variant);
    watcher_t watcher = take.kind;
    rig_t plain = *rig;
    plain.world = open_world_with(world_def_of(rig->world));
    int seen = 0;
    rig->material.flags = flags[watcher];
    fill_pen(rig, take, take.is_reversed ? 150 : 10);
    fill_pen(&plain, take, take.is_reversed ? 150 : 10);
    if (watcher >= STILL_SENSOR && watcher <= RIDING_SENSOR) add_watching_sensor(rig, watcher);
    tie_first_two(rig), tie_first_two(&plain);
    for (int steps = steps_in(rig, 0.7); steps > 0; steps--) {
        tick(rig), tick(&plain);
        seen += watcher == STATISTICS ? stats_of(rig->world).swept_bodies : p2_world_event_count(rig->world);
        assert_same_motion(rig, &plain);
    }
    assert_above(seen, 1);
    close_world(plain.world);
}

/* The impulses of the hits in the next few steps, in N s. */
static double reported_impulse(const rig_t *rig, int steps) {
    double sum = 0;
    while (steps--) {
        tick(rig);
        for (int i = 0; i < p2_world_event_count(rig->world); i++) sum += event_at(rig->world, i).impulse;
    }
    return sum / rig->metre;
}

/* 2 kg on a wall takes 2 (1 + e) v. On a free plate of 6 kg, the reduced mass of 1.5 kg replaces the 2. */
static void a_hit_reports_the_whole_impulse(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double restitution = 0.5 * choose(&take, 3), speed = choose(&take, 2) ? 200 : 8;
    in_smooth_space(rig, restitution);
    rig->material.flags = take.is_reversed ? P2_SHAPE_HIT_EVENTS : 0;
    block(rig, 0.1, 0, 0.2, 2, take.kind ? 6 : FIXED);
    rig->material.flags ^= P2_SHAPE_HIT_EVENTS;
    shoot(rig, disc(rig, -0.2 - (1 + take.phase) * speed * rig->dt, 0, 0.2, 2), take, speed, 0);
    assert_percent(reported_impulse(rig, 6), (take.kind ? 1.5 : 2) * (1 + restitution) * speed, 1);
}

/* The wall stops the plates and so the ball, which loses all of its m v. The plates are awake or asleep. */
static void a_hit_on_a_backed_plate_reports_the_whole_impulse(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    static const struct {
        int plates;
        double speed;
    } cases[] = {{1, 12}, {3, 12}, {1, 52}, {3, 52}, {1, 92}, {3, 92}};
    int plates = cases[take.kind].plates;
    double speed = cases[take.kind].speed;
    in_smooth_space(rig, 0);
    for (int i = 0; i <= plates; i++) block(rig, 0.15 + 0.3 * i, 0, 0.3, 1, i < plates ? 4 : FIXED);
    run_for(rig, take.is_reversed ? 1 : 0.1);
    rig->material.flags = P2_SHAPE_HIT_EVENTS;
    shoot(rig, disc(rig, -0.2 - (1 + take.phase) * speed * rig->dt, 0, 0.2, 5), take, speed, 0);
    assert_percent(reported_impulse(rig, 8), 5 * speed, 5);
}

/* It lands flat on both corners, or on a join, and slowly enough for the last sub-step to leave some speed. */
static void a_slow_landing_reports_the_whole_impulse(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    in_smooth_space(rig, 0);
    p2_body_id ground = empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED);
    for (int side = -1; side <= 1; side += 2) attach_box(rig, ground, 2 * side, -0.5, 4, 1);
    rig->material.flags = P2_SHAPE_HIT_EVENTS;
    double y = 0.15 + (1 + take.phase) * 4 * rig->dt;
    shoot(rig, take.is_reversed ? disc(rig, 0, y, 0.15, 2) : block(rig, 1, y, 0.3, 0.3, 2), take, 0, -4);
    assert_percent(reported_impulse(rig, 6), 2 * 4, 5);
}

/* It crosses a gap five times in the step, and each wall takes 2 m v each time. */
static void the_hits_of_one_step_add_up(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    double speed = 240, gap = speed * rig->dt / 5;
    in_smooth_space(rig, 1);
    for (int side = -1; side <= 1; side += 2) block(rig, side * (gap / 2 + 0.52), 0, 1, 4, FIXED);
    rig->material.flags = P2_SHAPE_HIT_EVENTS;
    shoot(rig, missile(rig, PELLET, 0.8 * (take.phase - 0.5) * gap, 0, 0), take, take.is_reversed ? -speed : speed, 0);
    assert_percent(reported_impulse(rig, 1), 5 * 2 * speed, 1);
}

typedef struct {
    const rig_t *rig;
    int calls, misses;
} census_t;

static bool is_found_at(const p2_world_t *world, p2_body_id body, p2_point_t point) {
    p2_hit_t hits[8];
    int32_t count = 0;
    if (p2_world_overlap_point(world, point, NULL, hits, sizeof *hits, COUNT_OF(hits), &count) != P2_OK) return false;
    for (int i = 0; i < count && i < COUNT_OF(hits); i++)
        if (hits[i].body.bits == body.bits) return true;
    return false;
}

/* It only counts, since a failed assertion would jump out of the step. */
static void take_census(census_t *census) {
    const rig_t *rig = census->rig;
    census->calls++;
    for (const p2_body_id *body = rig->bodies; body < rig->bodies + rig->body_count; body++)
        census->misses += !is_found_at(rig->world, *body, p2_body_position(rig->world, *body));
}

static void census_in_pre_solve(void *census, p2_contact_t *contact) {
    (void)contact;
    take_census(census);
}

static bool census_in_filter(void *census, p2_shape_id a, p2_shape_id b) {
    (void)a, (void)b;
    take_census(census);
    return true;
}

static void a_query_from_a_callback_finds_every_body(rig_t *rig, int variant) {
    take_t take = take_of(variant);
    census_t census = {.rig = rig};
    double speed = take.is_reversed ? 250 : 30;
    EDIT_WORLD(rig->world, edited.pre_solve = census_in_pre_solve, edited.pre_solve_context = &census,
               edited.filter = census_in_filter, edited.filter_context = &census);
    in_smooth_space(rig, 1);
    rig->material.flags = take.kind ? P2_SHAPE_FILTER_CALLBACK : P2_SHAPE_PRE_SOLVE;
    pen(rig, 3, 3);
    for (int i = 0; i < 5; i++) {
        p2_body_id body = i % 2 ? block(rig, 0.5 * i - 1, 0, 0.2, 0.1, 1) : disc(rig, 0.5 * i - 1, 0, 0.06, 1);
        shoot(rig, body, take, speed * cos(i + take.phase), speed * sin(i + take.phase));
    }
    run_for(rig, 0.3);
    assert_above(census.calls, 5);
    assert_int_equal(census.misses, 0);
}

int main(void) {
    const rig_test_t tests[] = {
        RIG_TEST(a_slow_landing_reports_the_whole_impulse, TAKES * 16, STEPPED),
        RIG_TEST(watching_leaves_the_motion_the_same_to_the_bit, TAKES * WATCHERS, FEW_SETTINGS),
        RIG_TEST(a_hit_reports_the_whole_impulse, TAKES * 12, EVERY_SETTING),
        RIG_TEST(a_hit_on_a_backed_plate_reports_the_whole_impulse, TAKES * 6, FEW_SETTINGS),
        RIG_TEST(the_hits_of_one_step_add_up, TAKES, STEPPED),
        RIG_TEST(a_query_from_a_callback_finds_every_body, TAKES * 2, FEW_SETTINGS),
    };
    return run_rig_tests(tests, COUNT_OF(tests));
}
