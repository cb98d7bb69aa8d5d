/* Bodies that should stay where they are, or come to rest. */
#include "experiments/experiment.h"

#include <stdlib.h>

#include <math.h>

/* The top body's worst distance from where it started, over 20 s. */
static double top_wander(sim *s, int top) {
    vec start = sim_state(s, top).position;
    double error = 0;
    for (int step = 0; step < 1200; step++) {
        sim_step(s);
        error = worse(error, distance(sim_state(s, top).position, start));
    }
    return finish(s, 1e3 * error);
}

static double tower(trial t, int height) {
    double k = complete(&t, BOX, 1);
    sim *s = on_earth(t);
    int top = add_floor(s, WOOD, 200);
    for (int i = 0; i < height; i++) top = add_subject(s, t, dynamic_at(uniform(-0.02, 0.02) * k, (i + 0.5) * k), WOOD);
    return top_wander(s, top);
}

double tower_15(trial t) { return tower(t, 15); }
double tower_30(trial t) { return tower(t, 30); }

double pyramid_30(trial t) {
    double k = complete(&t, BOX, 1);
    sim *s = on_earth(t);
    add_box(s, static_at(0, -1), WOOD, 100 * k, 2);
    return top_wander(s, add_pyramid(s, t.shape, k, 30));
}

double far_pyramid(trial t) {
    t.setup.origin = (vec){1e7, -1e7};
    return pyramid_30(t);
}

static double heavy_on_light(trial t, double ratio) {
    double k = complete(&t, BOX, 1);
    sim *s = on_earth(t);
    add_floor(s, WOOD, 100 * k);
    for (int i = 0; i < 2; i++) add_subject(s, t, dynamic_at(0, (i + 0.5) * k), WOOD);
    material lead = {.density = ratio, .friction = 0.6};
    return top_wander(s, add_subject(s, t, dynamic_at(0.05 * k, 2.5 * k), lead));
}

double mass_ratio_100(trial t) { return heavy_on_light(t, 100); }
double mass_ratio_1000(trial t) { return heavy_on_light(t, 1000); }

/* Bodies created inside each other must slide apart, not explode. */
double overlap_pop(trial t) {
    double k = complete(&t, BOX, 1);
    sim *s = in_space(t);
    for (int i = 0; i < 25; i++) {
        vec place = grid_place(i, 5);
        add_subject(s, t, dynamic_at(place.x * 0.6 * k, place.y * 0.6 * k), WOOD);
    }
    run_for(s, 3 * fmax(1, k) * (t.shape == CAPSULE ? 2 : 1)); /* capsules are twice as large */
    double apart = k - fmax(0.03 * k, 0.005);
    double worst = 0;
    for (int i = 0; i < 25; i++) {
        worst = worse(worst, length(sim_state(s, i).velocity));
        for (int j = 0; j < i; j++)
            if (distance(sim_state(s, i).position, sim_state(s, j).position) < apart) worst = HUGE_VAL;
    }
    return finish(s, worst);
}

/* The standard pile is of triangles, squares, pentagons and hexagons. */
static double settle_one_pile(trial t) {
    double k = complete(&t, POLYGON, 0.9);
    sim *s = sim_create(t.setup, (sim_def){.gravity = {0, -G}, .sleep = true});
    add_bin(s, WOOD, 21 * k, 60 * k, false);
    material m = WOOD;
    if (t.shape == CAPSULE) m.rolling_resistance = 0.05; /* nothing else stops one from rocking */
    for (int i = 0; i < 400; i++) {
        vec place = grid_place(i, 20);
        body_def def = {.kind = DYNAMIC, .position = {(place.x - 9.5) * k, (place.y + 1) * k}, .angle = uniform(0, PI)};
        if (t.shape == POLYGON) ngon_on(s, sim_body(s, def), WOOD, 3 + i % 4, 0.45 * k);
        else add_shaped(s, def, m, t.shape, (vec){0.8 * k, 0.5 * k});
    }
    int step = 0;
    for (bool awake = true; awake && step < 3600; step++) {
        sim_step(s);
        awake = false;
        for (int i = 1; i <= 400; i++) awake |= sim_state(s, i).awake;
    }
    return finish(s, step * SIM_DT);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* When the last body stops is chaotic, with a long tail that would decide a mean. So this is a median. */
double time_to_sleep(trial t) {
    enum { PILES = 5 };
    double times[PILES];
    for (int pile = 0; pile < PILES; pile++) times[pile] = settle_one_pile(t);
    qsort(times, PILES, sizeof *times, compare_times);
    return times[PILES / 2];
}
