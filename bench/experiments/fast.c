/* Bodies that go far in one step. */
#include "experiments/experiment.h"

#include <math.h>

static body_def random_shot(double size) {
    body_def def = dynamic_at(uniform(-9, -4) - 2 * size, 0);
    def.angle = uniform(0, PI);
    def.velocity.x = uniform(50, 300);
    def.velocity.y = uniform(-20, 20);
    def.spin = uniform(-30, 30) / fmax(1, size);
    return def;
}

/* Shots in 200, at 50 to 300 m/s, that end up behind a plate 5 cm thick. The standard ones are sticks and balls. */
static double shots_through(trial t, body_def plate, bool bullet) {
    int through = 0;
    for (int run = 0; run < 200; run++) {
        sim *s = in_space(t);
        int wall = add_box(s, plate, (material){.density = 1000, .friction = 0.6}, 0.05, 400 + 20 * t.size);
        body_def def = random_shot(t.size);
        def.bullet = bullet;
        int shot = 0;
        if (t.shape) shot = add_subject(s, t, def, WOOD);
        else if (run % 2) shot = add_ball(s, def, WOOD, 0.05);
        else shot = add_box(s, def, WOOD, 0.5, 0.06);
        run_for(s, 0.4 + t.size / 24);
        through += !(sim_state(s, shot).position.x < sim_state(s, wall).position.x);
        sim_destroy(s);
    }
    return through;
}

double thin_wall(trial t) { return shots_through(t, static_at(0, 0), false); }
double moving_plate(trial t) { return shots_through(t, (body_def){.kind = DYNAMIC, .velocity = {-20, 0}}, true); }

/* Head-on pairs of bullets in 100 that pass through each other. */
double bullet_pairs(trial t) {
    double clearance = t.size;
    complete(&t, CIRCLE, 0.2);
    int through = 0;
    for (int run = 0; run < 100; run++) {
        sim *s = in_space(t);
        for (int side = -1; side <= 1; side += 2) {
            body_def def = dynamic_at(side * (uniform(3, 8) + clearance), 0);
            def.velocity.x = -side * uniform(30, 150);
            def.bullet = true;
            add_subject(s, t, def, ICE);
        }
        run_for(s, 0.5 + clearance / 30);
        through += !(sim_state(s, 0).position.x < sim_state(s, 1).position.x);
        sim_destroy(s);
    }
    return through;
}

/* A fast body with 4 m of play in a corridor: a bounce must not cost it any of the step's travel. */
double ricochet(trial t) {
    complete(&t, CIRCLE, 0.2);
    sim *s = in_space(t);
    add_bin(s, RUBBER, 4 + extent_of(t.shape, t.size).x, 1000, false);
    double start = fmax(1, t.size);
    body_def def = {.kind = DYNAMIC, .position = {0, start}, .velocity = {70, 30}, .upright = t.shape != CIRCLE};
    int ball = add_subject(s, t, def, RUBBER);
    run_for(s, 5);
    return finish(s, 100 * fabs((sim_state(s, ball).position.y - start) / 150 - 1));
}
