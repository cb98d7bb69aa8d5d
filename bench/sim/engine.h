/* What an engine implements for sim.h. Everything here is in the engine's own frame and units. */
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include "sim/sim.h"

/* An engine's own name for a body. */
typedef union {
    uint64_t bits;
    void *pointer;
} handle;

/* One point is a circle, two are a capsule, and more are a polygon. */
typedef struct {
    vec points[SIM_MAX_VERTICES];
    int count;
    double radius;
} convex;

enum { MAX_OVERLAPS = 8192 };

struct engine {
    const char *name;
    unsigned abilities; /* CAN_*; the calls for the others are null */
    void *(*create)(sim_setup setup, sim_def def);
    void (*destroy)(void *self);
    void (*step)(void *self);
    double (*bytes)(const void *self); /* optional */
    handle (*add_body)(void *self, body_def def);
    void (*remove_body)(void *self, handle body);
    body_state (*state)(const void *self, handle body); /* but for `kind` */
    body_mass (*mass)(const void *self, handle body);
    void (*push)(void *self, handle body, vec force);
    void (*set_velocity)(void *self, handle body, vec velocity, double spin);
    void (*update_mass)(void *self, handle body); /* optional */
    double (*call_each)(void *self, call_kind kind, const handle *bodies, int count);
    void (*add_shape)(void *self, handle body, material m, const convex *shape);
    void (*add_tiles)(void *self, handle body, const uint16_t *cells, int side);
    void (*add_outline)(void *self, handle body, const vec *points, int count);
    void (*carve)(void *self, handle body, vec center, double radius);
    void (*add_pull)(void *self, handle body, double pull, double radius);
    void (*add_revolute)(void *self, handle a, handle b, vec anchor, double lower, double upper);
    void (*add_rod)(void *self, handle a, handle b);
    double (*ray)(void *self, vec origin, vec translation);
    double (*cast_circles)(void *self, const swept_circle *circles, int count);
    int (*overlap_square)(void *self, vec center, double side, bool exactly);
    int (*sensor_overlaps)(const void *self, handle body);
    void (*save)(void *self);
    void (*restore)(void *self);
};

extern const engine p2d_engine, box2d_engine, chipmunk_engine;

/* The engine's state behind a simulation, and its name for a body. */
void *sim_engine_state(const sim *s);
handle sim_handle(const sim *s, int body);

/* Ends the program with the message unless the condition holds. */
void require(bool condition, const char *message);
/* calloc and realloc that never return null. */
void *allocate(size_t count, size_t size);
void *resize(void *block, size_t size);

#endif
