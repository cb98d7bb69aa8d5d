/* Ordinary workloads that miss an engine's fast path. */
#include "props.h"

#include <math.h>

static const material SOFT_WOOD = {.density = 1, .friction = 0.6, .restitution = 0.1};

static void bouncy_pyramid(sim *s) {
    add_floor(s, SOFT_WOOD, 200);
    for (int row = 0; row < 60; row++)
        for (int i = 0; i < 60 - row; i++) add_box(s, dynamic_at(i - 30 + row / 2.0, row + 0.5), SOFT_WOOD, 1, 1);
}

static void stirred_balls(sim *s) {
    add_bin(s, SOFT_WOOD, 30, 40, true);
    add_box(s, (body_def){KINEMATIC, {0, 6}, .spin = 1.5}, SOFT_WOOD, 11, 0.5);
    for (int i = 0; i < 2000; i++) {
        vec at = grid_place(i, 50);
        add_ball(s, dynamic_at((at.x - 24.5) * 0.56 + uniform(-0.02, 0.02), 7 + at.y * 0.56), SOFT_WOOD, 0.25);
    }
}

static void plank_columns(sim *s) {
    add_floor(s, WOOD, 200);
    for (int i = 0; i < 750; i++) {
        vec at = grid_place(i, 25);
        double length = uniform(2, 4);
        add_box(s, (body_def){DYNAMIC, {(at.x - 12) * 4.5, 1 + at.y * 1.3}, .angle = uniform(-0.2, 0.2)}, WOOD, length,
                0.25);
    }
}

static void loaded_deck(sim *s) {
    add_floor(s, WOOD, 400);
    add_box(s, dynamic_at(0, 0.5), WOOD, 310, 1);
    for (int i = 0; i < 1000; i++) {
        vec at = grid_place(i, 500);
        add_box(s, dynamic_at((at.x - 249.5) * 0.6, 1.25 + at.y * 0.5), WOOD, 0.5, 0.5);
    }
}

static void spoked_wheels(sim *s) {
    for (int wheel = 0; wheel < 10; wheel++) {
        vec c = {wheel * 30, 20};
        int post = sim_body(s, static_at(c.x, c.y)), hub = add_ball(s, dynamic_at(c.x, c.y), WOOD, 1);
        sim_revolute(s, post, hub, c, 0, 0);
        for (int i = 0; i < 60; i++) {
            vec out = {cos(i * PI / 30), sin(i * PI / 30)};
            body_def def = {DYNAMIC, {c.x + 8 * out.x, c.y + 8 * out.y}, .velocity = {-20 * out.y, 20 * out.x}};
            sim_rod(s, hub, add_ball(s, def, (material){.density = 1, .group = 1}, 0.2));
        }
    }
}

static void horde(sim *s) {
    add_ball(s, static_at(0, 0), ICE, 0.5);
    for (int i = 0; i < 1500; i++) {
        double r = 0.45 * sqrt(i + 6);
        add_ball(s, (body_def){DYNAMIC, {r * cos(i * 2.39996), r * sin(i * 2.39996)}, .upright = true}, ICE, 0.3);
    }
}

static void steer_to_middle(sim *s, int step) {
    (void)step;
    for (int i = 1; i < sim_body_count(s); i++) {
        vec at = sim_state(s, i).position;
        double scale = -2.5 / length(at);
        sim_set_velocity(s, i, (vec){scale * at.x, scale * at.y}, 0);
    }
}

static double radius_of(body_state b) { return length(b.position); }
static double mean_radius(const sim *s) { return mean_of(s, radius_of); }

enum { STREAMED = 60000, AT_A_TIME = 100, FIRST_STREAMED = 101 };

static void add_scenery(sim *s) {
    vec at = grid_place(sim_body_count(s) - FIRST_STREAMED, 100);
    add_box(s, static_at(at.y * 1.5, 20 + at.x * 1.5), WOOD, 1, 1);
}

static void streamed_level(sim *s) {
    add_bin(s, RUBBER, 30, 10, true);
    for (int i = 0; i < 100; i++) {
        vec at = grid_place(i, 20);
        add_ball(s, (body_def){DYNAMIC, {at.x - 9.5, 2 + at.y}, .velocity = {uniform(-3, 3), 0}}, WOOD, 0.3);
    }
    for (int i = 0; i < STREAMED; i++) add_scenery(s);
}

static void stream(sim *s, int step) {
    for (int i = 0; i < AT_A_TIME; i++) sim_remove(s, FIRST_STREAMED + step * AT_A_TIME + i), add_scenery(s);
}

static void three_bodies(sim *s) {
    add_bin(s, WOOD, 12, 8, true);
    add_box(s, dynamic_at(-3, 0.5), WOOD, 1, 1);
    add_ball(s, dynamic_at(3, 0.5), WOOD, 0.5);
    add_box(s, (body_def){DYNAMIC, {0, 0.9}, .upright = true}, ICE, 0.6, 1.8);
}

static void pace(sim *s, int step) {
    sim_set_velocity(s, 3, (vec){2 * cos(step * 0.02), sim_state(s, 3).velocity.y}, 0);
}

static void dozen_bodies(sim *s) {
    int last = add_bin(s, WOOD, 30, 12, true), cart = add_box(s, dynamic_at(-8, 0.9), WOOD, 2.4, 0.4);
    for (int x = -9; x <= -7; x += 2)
        sim_revolute(s, cart, add_ball(s, dynamic_at(x, 0.4), WOOD, 0.4), (vec){x, 0.4}, 0, 0);
    for (int i = 0; i < 3; i++) {
        int link = add_box(s, dynamic_at(5.5 + i, 10), WOOD, 1, 0.2);
        sim_revolute(s, last, link, (vec){5 + i, 10}, 0, 0), last = link;
    }
    sim_rod(s, last, add_ball(s, dynamic_at(9, 10), WOOD, 0.4));
    for (int i = 0; i < 5; i++)
        add_box(s, dynamic_at(10 + 2 * grid_place(i, 2).x, 0.5 + grid_place(i, 2).y), WOOD, 1, 1);
}

static void drive(sim *s, int step) { sim_set_velocity(s, 2, sim_state(s, 2).velocity, -6 * cos(step * 0.02)); }

const scene cliff_scenes[] = {
    {"bouncy_pyramid", EARTH, .steps = 200, .build = bouncy_pyramid, EXPECT(mean_height, 20.0, 20.2)},
    {"stirred_balls", EARTH, .steps = 300, .build = stirred_balls, EXPECT(mean_height, 7, 10)},
    {"plank_columns", EARTH, .steps = 400, .build = plank_columns, EXPECT(mean_height, 2.5, 4.5)},
    {"loaded_deck", EARTH, .steps = 300, .build = loaded_deck, EXPECT(mean_height, 1.48, 1.51)},
    {"spoked_wheels", EARTH, .steps = 600, .build = spoked_wheels, EXPECT(mean_height, 16, 24)},
    {"horde", SPACE, .steps = 300, .build = horde, .before_step = steer_to_middle, EXPECT(mean_radius, 7, 9),
     .needs = CAN_STEER},
    {"streaming", EARTH, .steps = 400, .build = streamed_level, .before_step = stream, EXPECT(mean_height, 0.3, 1.5)},
    {"three_bodies", EARTH, .steps = 40000, .build = three_bodies, .before_step = pace, EXPECT(mean_height, 0.6, 0.7),
     .needs = CAN_STEER},
    {"dozen_bodies", EARTH, .steps = 20000, .build = dozen_bodies, .before_step = drive, EXPECT(mean_height, 2.5, 4.5),
     .needs = CAN_STEER},
    {0},
};
