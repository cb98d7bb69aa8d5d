/* Structures that need a direct solver. Box2D's outcomes are out of range, and its time is still the yardstick. */
#include "props.h"

static const material APART = {.density = 1, .friction = 0.6, .group = 1};

/* Warren trusses, 30 m long and 1 m deep, under their own weight. The mean height of their nodes stays at 30/61. */
static void trusses(sim *s) {
    for (int truss = 0; truss < 10; truss++) {
        int bank = sim_body(s, static_at(0, 0)), first = bank + 1;
        for (int i = 0; i <= 60; i++) {
            int node = add_ball(s, dynamic_at(truss * 40 + i / 2.0, i % 2), APART, 0.1);
            for (int k = i < 2 ? 0 : i - 2; k < i; k++) sim_rod(s, first + k, node);
        }
        sim_revolute(s, bank, first, (vec){truss * 40, 0}, 0, 0);
        sim_revolute(s, bank, first + 60, (vec){truss * 40 + 30, 0}, 0, 0);
    }
}

/* Chains of 20 links, each with a load of 3,000 links that sways a little. */
static void hoists(sim *s) {
    for (int hoist = 0; hoist < 30; hoist++) {
        int last = sim_body(s, static_at(0, 0));
        for (int i = 0; i <= 20; i++) {
            vec top = {hoist * 5, -0.5 * i};
            int next = i < 20 ? add_box(s, dynamic_at(top.x, top.y - 0.25), APART, 0.1, 0.5)
                              : add_box(s, (body_def){DYNAMIC, top, .velocity = {0.3, 0}},
                                        (material){.density = 150, .group = 1}, 1, 1);
            sim_revolute(s, last, next, top, 0, 0), last = next;
        }
    }
}

/* Columns of five boxes, each under a block of 500 boxes. */
static void loaded_columns(sim *s) {
    add_floor(s, WOOD, 400);
    for (int i = 0; i < 300; i++) {
        vec at = grid_place(i, 6);
        add_box(s, dynamic_at(at.y * 3 - 75, at.x + 0.5), (material){.density = at.x < 5 ? 1 : 500, .friction = 0.6}, 1,
                1);
    }
}

const scene machine_scenes[] = {
    {"trusses", EARTH, .steps = 400, .build = trusses, EXPECT(mean_height, 0.4868, 0.4928)},
    {"hoists", EARTH, .steps = 400, .build = hoists, EXPECT(mean_height, -5.243, -5.23)},
    {"loaded_columns", EARTH, .steps = 600, .build = loaded_columns, EXPECT(mean_height, 2.992, 3.001)},
    {0},
};
