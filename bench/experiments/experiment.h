/* Experiments whose right answer is known from mechanics. Each returns how far off the engine is. */
#ifndef BENCH_EXPERIMENT_H
#define BENCH_EXPERIMENT_H

#include "sim/parts.h"

/* One way to run an experiment. A size and shape of zero give the standard one, for which the limit is stated. */
typedef struct {
    sim_setup setup;
    double size; /* of the bodies that the experiment is about */
    shape_kind shape;
} trial;

typedef struct {
    const char *name;
    double (*error)(trial t);
    double limit;
    const char *unit;
} experiment;

/* The table ends with a row whose name is null. */
extern const experiment experiments[];

double run_experiment(const experiment *e, trial t);

/* Fills in what the trial leaves open, and returns its size over the standard one. */
double complete(trial *t, shape_kind standard_shape, double standard_size);
sim *on_earth(trial t);
sim *in_space(trial t);
/* A body of the trial's size and shape. */
int add_subject(sim *s, trial t, body_def def, material m);
/* Destroys the simulation and passes the figure on. */
double finish(sim *s, double error);
/* The larger, where NaN is the largest of all. */
double worse(double a, double b);

double free_flight(trial t);
double static_friction(trial t);
double sliding_friction(trial t);
double rolling(trial t);
double tile_seams(trial t);
double wrecking_ball(trial t);
double pendulum(trial t);

double elastic_bounce(trial t);
double damped_bounce(trial t);
double newtons_cradle(trial t);
double cradle_of(trial t, int strikers, int resting, double gap);
double elastic_gas(trial t);

double tower_15(trial t);
double tower_30(trial t);
double pyramid_30(trial t);
double far_pyramid(trial t);
double mass_ratio_100(trial t);
double mass_ratio_1000(trial t);
double overlap_pop(trial t);
double time_to_sleep(trial t);

double thin_wall(trial t);
double moving_plate(trial t);
double bullet_pairs(trial t);
double ricochet(trial t);

/* A chain of links of the trial's size and shape, laid from the origin along the x axis, that ends in a ball
 * of `load` links' mass and four links' width. Returns the ball. */
int add_loaded_chain(sim *s, trial t, int links, double load);

#endif
