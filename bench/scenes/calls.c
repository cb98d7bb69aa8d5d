/* What a game pays outside an ordinary step: simple calls, box queries, a huge body, and a pile that wakes. */
#include "props.h"

enum { MOVERS = 10000 };

static void movers(sim *s) {
    for (int i = 0; i < MOVERS; i++) {
        vec at = centered_place(i, 100, 100, 1);
        add_ball(s, dynamic_at(at.x + 1, at.y), WOOD, 0.25);
    }
    clear_tally();
}

static void set_velocities(sim *s, int step) { (void)step, (void)sim_call_each(s, SET_VELOCITY); }
static void apply_forces(sim *s, int step) { (void)step, (void)sim_call_each(s, APPLY_FORCE); }
static void read_positions(sim *s, int step) { (void)step, tally(sim_call_each(s, READ_POSITION), MOVERS); }

/* The forces have added up, and act for one step: 1,000 N on pi / 16 kg gives 84.88 m/s. */
static double speed_squared_after_a_step(const sim *s) {
    sim_step((sim *)s);
    return mean_speed_squared(s);
}

/* One thing for each square metre, of which half are static. */
static void scattered(sim *s) {
    for (int i = 0; i < 200 * 200; i++) {
        vec at = centered_place(i, 200, 200, 1);
        if (i % 2) add_debris(s, at, i / 2);
        else add_box(s, static_at(at.x, at.y), WOOD, 0.8, 0.8);
    }
    clear_tally();
}

static void query_squares(sim *s, bool exactly) {
    for (int i = 0; i < 20; i++) tally(sim_overlap_square(s, uniform_within(80, 80), 30, exactly), 1);
}

static void query_exactly(sim *s, int step) { (void)step, query_squares(s, true); }
static void query_plainly(sim *s, int step) { (void)step, query_squares(s, false); }

static void nothing(sim *s) { (void)s; }

/* 200 x 200 blocks of 1 kg, turning about their middle. */
static void add_station(sim *s) {
    int station = sim_body(s, (body_def){.kind = DYNAMIC, .spin = 0.2});
    for (int i = 0; i < 200 * 200; i++)
        box_on(s, station, (material){.density = 1, .defers_mass = true}, centered_place(i, 200, 200, 1), 1, 1);
    sim_update_mass(s, station);
}

static void build_station(sim *s, int step) { (void)step, add_station(s); }
static double mass_of_first(const sim *s) { return sim_mass(s, 0).mass; }
static double turn_of_first(const sim *s) { return sim_state(s, 0).angle; }

/* A wall of 10 courses of 1,000 bricks. It is one island, but for any that fall off its ends. */
static void sleeping_wall(sim *s) {
    add_floor(s, WOOD, 1100);
    for (int i = 0; i < 10000; i++) {
        vec at = grid_place(i, 1000);
        add_box(s, dynamic_at(1.05 * (at.x - 500) + 0.5 * (i / 1000 % 2 > 0), at.y + 0.5), WOOD, 1, 1);
    }
    run_for(s, 8);
}

static void shoot(sim *s, int step) {
    if (step == 1) add_ball(s, (body_def){DYNAMIC, {0, 14}, .velocity = {0, -40}}, WOOD, 0.3);
}

#define CALLS(name, calls, ...)                                                                                        \
    {                                                                                                                  \
#name, SPACE, .steps = 1000, .build = movers, .before_step = (calls), __VA_ARGS__, .needs = CAN_STEER,         \
                      .no_step = true                                                                                  \
    }

const scene call_scenes[] = {
    CALLS(set_velocity, set_velocities, EXPECT(mean_speed_squared, 0.999, 1.001)),
    CALLS(apply_force, apply_forces, EXPECT(speed_squared_after_a_step, 7190, 7220)),
    CALLS(read_position, read_positions, EXPECT(mean_fraction, 0.999, 1.001)),
    /* A square of 30 m meets (30 + the mean width)^2 of them, and a fat AABB is up to 0.4 m wider. */
    {"boxes_exact", SPACE, .steps = 100, .build = scattered, .before_step = query_exactly,
     EXPECT(mean_fraction, 930, 955), .needs = CAN_CAST_SHAPES, .no_step = true},
    {"boxes_plain", SPACE, .steps = 100, .build = scattered, .before_step = query_plainly,
     EXPECT(mean_fraction, 930, 980), .needs = CAN_CAST_SHAPES, .no_step = true},
    {"station_build", SPACE, .steps = 1, .build = nothing, .before_step = build_station,
     EXPECT(mass_of_first, 39960, 40040), .needs = CAN_STEER, .no_step = true},
    {"station_step", SPACE, .steps = 119, .build = add_station, EXPECT(turn_of_first, 0.399, 0.401),
     .needs = CAN_STEER},
    {"wall_wakes", EARTH_WITH_SLEEP, .steps = 20, .build = sleeping_wall, .before_step = shoot,
     EXPECT(share_awake, 0.999, 1)},
    {0},
};
