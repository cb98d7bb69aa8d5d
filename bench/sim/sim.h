/* The few calls that scenes and experiments need, the same on every engine.
 * Units are metres, kilograms, seconds and radians; y points up. Any failure ends the program. */
#ifndef BENCH_SIM_H
#define BENCH_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_DT (1.0 / 60.0)
#define SIM_MAX_VERTICES 8

typedef struct sim sim;
typedef struct engine engine;

typedef struct {
    double x, y;
} vec;

typedef enum { STATIC, KINEMATIC, DYNAMIC } body_kind;

/* How a simulation is run. None of it should change what a scene sees. */
typedef struct {
    const engine *engine;
    int threads;         /* 0 means 1 */
    uint32_t simd;       /* a p2_simd_t; libp2d only */
    uint32_t broadphase; /* a p2_broadphase_t; libp2d only */
    bool verlet;         /* libp2d only */
    vec origin;          /* where in the engine's world the scene stands */
    double turn;         /* of the whole scene about its origin, gravity included */
    double length_unit;  /* the engine's units in a metre; 0 means 1; libp2d only */
} sim_setup;

typedef struct {
    vec gravity;
    bool sleep;
} sim_def;

typedef struct {
    body_kind kind;
    vec position;
    double angle;
    vec velocity;
    double spin;
    bool bullet;  /* continuous collision against moving bodies too */
    bool upright; /* rotation locked */
} body_def;

typedef struct {
    double density, friction, restitution;
    int group;                 /* shapes that share a non-zero group pass through each other */
    bool sensor;               /* needs CAN_SENSE */
    bool sensed;               /* sensors report this shape */
    double rolling_resistance; /* Chipmunk2D has none */
    bool defers_mass;          /* Box2D leaves the body's mass until sim_update_mass */
} material;

typedef struct {
    body_kind kind;
    vec position;
    double angle;
    vec velocity;
    double spin;
    bool awake;
} body_state;

typedef struct {
    double mass, inertia;
} body_mass;

typedef struct {
    vec origin, translation;
    double radius;
} swept_circle;

/* What only some engines offer. */
enum {
    CAN_SENSE = 1,
    CAN_CAST_SHAPES = 2,
    CAN_ROLL_BACK = 4,
    CAN_TILE = 8,
    CAN_PULL = 16,
    CAN_CARVE = 32,
    CAN_STEER = 64
};

typedef enum { SET_VELOCITY, APPLY_FORCE, READ_POSITION } call_kind;

sim *sim_create(sim_setup setup, sim_def def);
void sim_destroy(sim *s);
/* Advances by SIM_DT with the engine's default solver settings. */
void sim_step(sim *s);
/* What the engine says that it has allocated, or 0. */
double sim_bytes(const sim *s);

/* Bodies are numbered 0, 1, 2... in the order of creation; numbers are not reused. */
int sim_body(sim *s, body_def def);
int sim_body_count(const sim *s);
bool sim_exists(const sim *s, int body);
void sim_remove(sim *s, int body);
body_state sim_state(const sim *s, int body);
body_mass sim_mass(const sim *s, int body);
void sim_push(sim *s, int body, vec force);
/* These three need CAN_STEER. The last makes one call for each body, with nothing between, and sums the x that it
 * reads. */
void sim_set_velocity(sim *s, int body, vec velocity, double spin);
void sim_update_mass(sim *s, int body);
double sim_call_each(sim *s, call_kind kind);

/* Geometry is in the body's frame; polygons are convex and anticlockwise. */
void sim_circle(sim *s, int body, material m, vec center, double radius);
void sim_capsule(sim *s, int body, material m, vec a, vec b, double radius);
void sim_polygon(sim *s, int body, material m, const vec *points, int count);
void sim_rounded(sim *s, int body, material m, const vec *points, int count, double radius);
/* A square map of 1 m cells with its lower left corner at the body's origin. Needs CAN_TILE. */
void sim_tiles(sim *s, int body, const uint16_t *cells, int side);
/* A concave shape, and a round crater in the body. Both need CAN_CARVE. */
void sim_outline(sim *s, int body, const vec *points, int count);
void sim_carve(sim *s, int body, vec center, double radius);
/* Gravity toward the body, which is `pull` at `radius`, falls by the inverse square, and ends twice as far out. Needs
 * CAN_PULL. */
void sim_pull(sim *s, int body, double pull, double radius);

/* The anchor is in the world, and the two bodies are turned alike. lower == upper means no limit. */
void sim_revolute(sim *s, int a, int b, vec anchor, double lower, double upper);
/* Keeps the two bodies' origins at their present distance. */
void sim_rod(sim *s, int a, int b);

/* The fraction of the translation at which the closest shape is hit, or 1. */
double sim_ray(const sim *s, vec origin, vec translation);
/* The sum of those fractions for circles that are given in the engine's own frame. Needs CAN_CAST_SHAPES. */
double sim_cast_circles(sim *s, const swept_circle *circles, int count);
/* Lists the shapes that really overlap a square in the engine's own frame, or that the engine's plain box query finds.
 * Returns how many. Needs CAN_CAST_SHAPES. */
int sim_overlap_square(sim *s, vec center, double side, bool exactly);
/* The shapes that are in the body's one sensor. Needs CAN_SENSE. */
int sim_sensor_overlaps(const sim *s, int body);

/* Takes a snapshot, and goes back to it; no body may come or go in between. Both need CAN_ROLL_BACK. */
void sim_save(sim *s);
void sim_restore(sim *s);

#endif
