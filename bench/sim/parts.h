/* Building blocks and measures shared by scenes, experiments and tests. */
#ifndef BENCH_PARTS_H
#define BENCH_PARTS_H

#include "sim/sim.h"

#define PI 3.14159265358979323846
#define G 10.0

static const material WOOD = {.density = 1, .friction = 0.6};
static const material ICE = {.density = 1};
static const material RUBBER = {.density = 1, .restitution = 1};

/* Uniform in [low, high), from a sequence that restarts with every scene and experiment. */
double uniform(double low, double high);
/* Uniform within plus or minus x, and plus or minus y. */
vec uniform_within(double x, double y);
void restart_uniform(void);

double length(vec v);
double distance(vec a, vec b);
void run_for(sim *s, double seconds);

static inline body_def dynamic_at(double x, double y) { return (body_def){.kind = DYNAMIC, .position = {x, y}}; }
static inline body_def static_at(double x, double y) { return (body_def){.kind = STATIC, .position = {x, y}}; }

/* The column and row of the i-th place in a grid that is filled row by row. */
static inline vec grid_place(int i, int columns) {
    int row = i / columns;
    return (vec){i % columns, row};
}

void box_on(sim *s, int body, material m, vec center, double width, double height);
void ngon_on(sim *s, int body, material m, int sides, double radius);
int add_box(sim *s, body_def def, material m, double width, double height);
int add_ball(sim *s, body_def def, material m, double radius);
/* A static floor whose top is at y = 0, centred on x = 0. */
int add_floor(sim *s, material m, double width);
/* A floor with two walls, and a lid when closed. */
int add_bin(sim *s, material m, double width, double height, bool closed);

/* Each has a flat top, bottom and sides where it is not round. A POLYGON is a box with its corners cut off. */
typedef enum { CIRCLE = 1, BOX, CAPSULE, POLYGON, ROUNDED } shape_kind;

/* A shape that fills the width and height. A circle's diameter is the height. */
int add_shaped(sim *s, body_def def, material m, shape_kind shape, vec size);
/* The usual width and height of a shape that is `height` tall: a capsule lies flat, twice as long. */
vec extent_of(shape_kind shape, double height);
/* Returns the top body. */
int add_pyramid(sim *s, shape_kind shape, double size, int rows);

/* Means over the dynamic bodies. */
double mean_height(const sim *s);
double mean_speed_squared(const sim *s);
double mean_of(const sim *s, double (*value)(body_state));

/* Over the dynamic bodies, with their spin. */
double kinetic_energy(const sim *s);

#endif
