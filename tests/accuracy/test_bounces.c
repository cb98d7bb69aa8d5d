/* Impacts keep momentum, and keep energy when they are elastic. */
#include "trials.h"

static void cradles_of_any_length(trial t) {
    static const int rows[] = {1, 2, 9, 30, 100};
    for (int i = 0; i < COUNT_OF(rows); i++)
        at_most(cradle_of(t, 1, rows[i], 0), 2, "%% of speed with %d balls", rows[i]);
}

static void as_many_leave_a_cradle_as_strike_it(trial t) {
    at_most(cradle_of(t, 2, 5, 0), 2, "%% of speed with 2 on 5");
    at_most(cradle_of(t, 3, 2, 0), 2, "%% of speed with 3 on 2");
}

static void cradles_with_gaps(trial t) {
    static const double gaps[] = {0.001, 0.01, 0.1};
    for (int i = 0; i < COUNT_OF(gaps); i++)
        at_most(cradle_of(t, 1, 6, gaps[i]), 2, "%% of speed with gaps of %g m", gaps[i]);
}

static void collide_head_on(trial t, double ratio, double restitution) {
    double speed = 4 * sqrt(t.size);
    sim *s = in_space(t);
    body_def striker = {.kind = DYNAMIC, .position = {-3.1 * t.size, 0}, .velocity = {speed, 0}};
    add_subject(s, t, striker, (material){.density = 1, .restitution = restitution});
    add_subject(s, t, dynamic_at(0, 0), (material){.density = ratio, .restitution = restitution});
    run_for(s, sqrt(t.size));
    double expected[] = {(1 - restitution * ratio) / (1 + ratio), (1 + restitution) / (1 + ratio)};
    for (int i = 0; i < 2; i++)
        at_most(fabs(sim_state(s, i).velocity.x / speed - expected[i]), 0.01,
                "body %d's error in speed at ratio %g and restitution %g", i, ratio, restitution);
    sim_destroy(s);
}

static void two_bodies_part_as_newton_says(trial t) {
    static const double ratios[] = {0.001, 1, 3, 1000};
    for (int i = 0; i < COUNT_OF(ratios); i++)
        for (int halves = 0; halves <= 2; halves++) collide_head_on(t, ratios[i], halves / 2.0);
}

/* The sums over the bodies, with those of the terms' sizes to compare errors with. */
typedef struct {
    vec linear;
    double angular, linear_scale, angular_scale;
} momentum;

static momentum momentum_of(const sim *s) {
    momentum sum = {.angular = 0};
    for (int body = 0; body < sim_body_count(s); body++) {
        body_state b = sim_state(s, body);
        body_mass m = sim_mass(s, body);
        sum.linear.x += m.mass * b.velocity.x;
        sum.linear.y += m.mass * b.velocity.y;
        sum.angular += m.mass * (b.position.x * b.velocity.y - b.position.y * b.velocity.x) + m.inertia * b.spin;
        sum.linear_scale += m.mass * length(b.velocity);
        sum.angular_scale += m.mass * length(b.velocity) * length(b.position);
    }
    return sum;
}

/* A square of bodies of mixed mass, bounce and friction falls together, swirling. */
static void implode(trial t, double pace, bool bullets) {
    const int side = 6;
    double middle = (side - 1) / 2.0;
    sim *s = in_space(t);
    for (int i = 0; i < side * side; i++) {
        vec place = grid_place(i, side);
        vec at = {(place.x - middle) * 3 * t.size, (place.y - middle) * 3 * t.size};
        body_def def = {.kind = DYNAMIC, .position = at, .angle = uniform(0, PI), .bullet = bullets};
        def.velocity = (vec){(-at.x - 0.1 * at.y) * pace, (-at.y + 0.1 * at.x) * pace};
        add_subject(s, t, def,
                    (material){.density = uniform(1, 30), .friction = i % 2 * 0.6, .restitution = i % 3 * 0.5});
    }
    momentum before = momentum_of(s);
    double energy = kinetic_energy(s);
    run_for(s, 3 / pace + 0.2);
    momentum after = momentum_of(s);
    const char *who = bullets ? "bullets" : "bodies";
    at_most(distance(after.linear, before.linear) / before.linear_scale, 1e-4, "the %s' change in momentum", who);
    at_most(fabs(after.angular - before.angular) / before.angular_scale, 0.01, "the %s' change in angular momentum",
            who);
    at_most(kinetic_energy(s) / energy, 1, "the share of the %s' energy that is left", who);
    sim_destroy(s);
}

static void momentum_is_conserved(trial t) {
    implode(t, 1 / sqrt(t.size), false);
    implode(t, fmin(10 / t.size, 100), true);
}

/* It lands on a corner, so that energy passes between height, speed and spin. */
static void a_tumbling_elastic_body_keeps_its_energy(trial t) {
    const vec gravity = {0, -G};
    sim *s = on_earth(t);
    add_floor(s, RUBBER, 100 * t.size);
    add_subject(s, t, (body_def){.kind = DYNAMIC, .position = {0, 8 * t.size}, .angle = 0.4}, RUBBER);
    double before = total_energy(s, gravity);
    run_for(s, 25 * sqrt(t.size));
    at_most(fabs(total_energy(s, gravity) / before - 1), 0.02, "the change in energy over some ten bounces");
    sim_destroy(s);
}

static void a_bouncy_body_comes_to_rest(trial t) {
    sim *s = on_earth(t);
    material m = {.density = 1, .restitution = 0.8};
    add_floor(s, m, 100 * t.size);
    int body = add_subject(s, t, (body_def){.kind = DYNAMIC, .position = {0, 2.5 * t.size}, .upright = true}, m);
    /* The endless series of bounces takes (1 + e) / (1 - e) times as long as the first fall. */
    run_for(s, 9 * sqrt(4 * t.size / G) + 0.5);
    at_most(top_speed(s), REST_SPEED, "the speed");
    at_most(fabs(sim_state(s, body).position.y - t.size / 2), 2 * SLOP, "the distance from the floor");
    sim_destroy(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VARIED(cradles_of_any_length, CIRCLES | BOXES),
        VARIED(as_many_leave_a_cradle_as_strike_it, CIRCLES),
        VARIED(cradles_with_gaps, CIRCLES),
        VARIED(two_bodies_part_as_newton_says, ALL_SHAPES),
        VARIED(momentum_is_conserved, ALL_SHAPES),
        VARIED(a_tumbling_elastic_body_keeps_its_energy, FLAT_SHAPES),
        VARIED(a_bouncy_body_comes_to_rest, ALL_SHAPES),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
