/* Workloads that games bring. Sleep is off unless the scene is about sleep. */
#include "props.h"

static void drum_of_debris(sim *s, double side, double spin, int across) {
    add_drum(s, side, spin);
    for (int i = 0; i < across * across; i++) add_debris(s, centered_place(i, across, across, 1), i);
}

static void small_game(sim *s) { drum_of_debris(s, 10, 0.5, 8); }
static void debris(sim *s) { drum_of_debris(s, 64, 0.2, 60); }
static void boxes_500(sim *s) { drop_boxes(s, 50, 10); }
static void boxes_2000(sim *s) { drop_boxes(s, 100, 20); }

static void pyramid(sim *s) {
    add_floor(s, WOOD, 200);
    add_pyramid(s, BOX, 1, 80);
}

/* The heap slumps now and then, so a shift of a millimetre moves its last height by up to a metre. */
static void box_drum(sim *s) {
    add_drum(s, 40, 0.4);
    for (int i = 0; i < 2500; i++) {
        vec at = centered_place(i, 50, 50, 0.7);
        add_box(s, dynamic_at(at.x, at.y), WOOD, 0.5, 0.5);
    }
}

static void ball_pit(sim *s) {
    add_bin(s, WOOD, 121, 60, false);
    for (int i = 0; i < 8000; i++) {
        double x = centered_place(i, 200, 40, 0.6).x + uniform(-0.04, 0.04);
        add_ball(s, dynamic_at(x, 0.5 + grid_place(i, 200).y * 0.6), WOOD, uniform(0.2, 0.25));
    }
}

/* A top-down shooter: many small fast bodies that seldom touch. */
static void swarm(sim *s) { add_swarm(s, 200, 100); }

/* A vertical capsule from `top` down by `size`, with a revolute joint to its parent at `top`. */
static int add_limb(sim *s, int parent, vec top, double size, double radius, int group) {
    material flesh = {.density = 1, .friction = 0.3, .group = group};
    int limb = sim_body(s, dynamic_at(top.x, top.y - size / 2));
    sim_capsule(s, limb, flesh, (vec){0, -size / 2}, (vec){0, size / 2}, radius);
    if (parent >= 0) sim_revolute(s, parent, limb, top, -0.9, 0.9);
    return limb;
}

static void add_ragdoll(sim *s, vec feet, int group) {
    int head = add_limb(s, -1, (vec){feet.x, feet.y + 1.8}, 0.2, 0.12, group);
    int torso = add_limb(s, head, (vec){feet.x, feet.y + 1.55}, 0.6, 0.15, group);
    for (int side = -1; side <= 1; side += 2) {
        double arm_x = feet.x + 0.2 * side;
        double leg_x = feet.x + 0.1 * side;
        int arm = add_limb(s, torso, (vec){arm_x, feet.y + 1.5}, 0.3, 0.06, group);
        add_limb(s, arm, (vec){arm_x, feet.y + 1.2}, 0.3, 0.06, group);
        int thigh = add_limb(s, torso, (vec){leg_x, feet.y + 0.95}, 0.45, 0.08, group);
        add_limb(s, thigh, (vec){leg_x, feet.y + 0.5}, 0.45, 0.07, group);
    }
}

static void ragdolls(sim *s) {
    int bin = add_bin(s, WOOD, 82, 40, false);
    for (int i = 0; i < 26; i++) sim_circle(s, bin, WOOD, (vec){(i - 12.5) * 3, 3 + i % 2}, 0.4);
    for (int i = 0; i < 400; i++) {
        vec place = grid_place(i, 80);
        add_ragdoll(s, (vec){place.x - 39.5 + uniform(-0.2, 0.2), 5 + place.y * 2.2}, i + 1);
    }
}

/* A square of knots tied by revolute joints, hung along its top row and blown sideways at the start. */
static void net(sim *s) {
    enum { SIDE = 60 };
    for (int i = 0; i < SIDE * SIDE; i++) {
        vec place = grid_place(i, SIDE);
        vec at = {place.x * 0.5, 40 - place.y * 0.5};
        body_def def = {.kind = i < SIDE ? STATIC : DYNAMIC, .position = at, .velocity = {place.y * 0.05, 0}};
        add_ball(s, def, WOOD, 0.15);
        if (i >= SIDE) sim_revolute(s, i - SIDE, i, (vec){at.x, at.y + 0.25}, 0, 0);
        if (i >= SIDE && i % SIDE) sim_revolute(s, i - 1, i, (vec){at.x - 0.25, at.y}, 0, 0);
    }
}

enum { STOREYS = 50 };

static void level(sim *s) {
    add_storeys(s, STOREYS);
    clear_tally();
}

static void scatter_debris(sim *s, int step) { spawn_and_remove(s, STOREYS, step); }

static void cast_rays(sim *s, int step) {
    (void)step;
    for (int i = 0; i < 5000; i++) {
        vec translation = uniform_within(30, 5);
        tally(sim_ray(s, somewhere_on_a_storey(STOREYS, 2), translation), 1);
    }
}

const scene game_scenes[] = {
    {"small_game", EARTH, .steps = 6000, .build = small_game, EXPECT(mean_height, -3.4, -1.8)},
    {"boxes_500", EARTH, .steps = 1200, .build = boxes_500, EXPECT(mean_height, 4.96, 5.06)},
    {"boxes_2000", EARTH, .steps = 400, .build = boxes_2000, EXPECT(mean_height, 9.88, 10.1)},
    {"pyramid", EARTH, .steps = 300, .build = pyramid, EXPECT(mean_height, 26.55, 26.9)},
    {"box_drum", EARTH, .steps = 400, .build = box_drum, EXPECT(mean_height, -5.8, -2.5)},
    {"debris", EARTH, .steps = 400, .build = debris, EXPECT(mean_height, -16.6, -14)},
    {"ball_pit", EARTH, .steps = 240, .build = ball_pit, EXPECT(mean_height, 6.3, 6.95)},
    {"swarm", SPACE, .steps = 60, .build = swarm, EXPECT(mean_speed_squared, 24.6, 25.2)},
    {"ragdolls", EARTH, .steps = 240, .build = ragdolls, EXPECT(mean_height, 1.9, 2.3)},
    {"net", EARTH, .steps = 300, .build = net, EXPECT(mean_height, 24.75, 24.95)},
    {"level", EARTH_WITH_SLEEP, .steps = 600, .build = level, .before_step = scatter_debris,
     EXPECT(mean_height, 147.2, 147.35)},
    {"rays", EARTH_WITH_SLEEP, .steps = 100, .build = level, .before_step = cast_rays,
     EXPECT(mean_fraction, 0.8115, 0.8126)},
    {0},
};
