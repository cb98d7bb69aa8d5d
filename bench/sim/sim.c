/* Numbers the bodies, and carries everything between the scene's frame and the engine's. */
#include "sim/engine.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    body_kind kind;
    bool exists;
} body_record;

struct sim {
    const engine *engine;
    void *self;
    vec origin;
    double turn, unit;
    vec x_axis; /* one metre of the scene's x, in the engine's frame */
    body_record *bodies;
    handle *handles;
    int count, capacity;
};

void require(bool condition, const char *message) {
    if (condition) return;
    (void)fprintf(stderr, "%s\n", message);
    exit(2);
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    require(block != NULL, "out of memory");
    return block;
}

void *resize(void *block, size_t size) {
    void *moved = realloc(block, size);
    require(moved != NULL, "out of memory");
    return moved;
}

static vec vector_in(const sim *s, vec v) {
    return (vec){s->x_axis.x * v.x - s->x_axis.y * v.y, s->x_axis.y * v.x + s->x_axis.x * v.y};
}

static vec vector_out(const sim *s, vec v) {
    double area = s->unit * s->unit;
    return (vec){(s->x_axis.x * v.x + s->x_axis.y * v.y) / area, (s->x_axis.x * v.y - s->x_axis.y * v.x) / area};
}

static vec point_in(const sim *s, vec p) {
    vec offset = vector_in(s, p);
    return (vec){s->origin.x + offset.x, s->origin.y + offset.y};
}

static vec point_out(const sim *s, vec p) { return vector_out(s, (vec){p.x - s->origin.x, p.y - s->origin.y}); }

sim *sim_create(sim_setup setup, sim_def def) {
    if (setup.threads == 0) setup.threads = 1;
    if (setup.length_unit == 0) setup.length_unit = 1;
    sim *s = allocate(1, sizeof *s);
    s->engine = setup.engine;
    s->origin = setup.origin;
    s->turn = setup.turn;
    s->unit = setup.length_unit;
    s->x_axis = (vec){s->unit * cos(s->turn), s->unit * sin(s->turn)};
    def.gravity = vector_in(s, def.gravity);
    s->self = s->engine->create(setup, def);
    return s;
}

void sim_destroy(sim *s) {
    s->engine->destroy(s->self);
    free(s->bodies), free(s->handles);
    free(s);
}

void sim_step(sim *s) { s->engine->step(s->self); }
double sim_bytes(const sim *s) { return s->engine->bytes ? s->engine->bytes(s->self) : 0; }
void *sim_engine_state(const sim *s) { return s->self; }
handle sim_handle(const sim *s, int body) { return s->handles[body]; }

int sim_body(sim *s, body_def def) {
    if (s->count == s->capacity) {
        s->capacity = 2 * s->capacity + 64;
        s->bodies = resize(s->bodies, (size_t)s->capacity * sizeof *s->bodies);
        s->handles = resize(s->handles, (size_t)s->capacity * sizeof *s->handles);
    }
    def.position = point_in(s, def.position);
    def.velocity = vector_in(s, def.velocity);
    def.angle += s->turn;
    s->bodies[s->count] = (body_record){def.kind, true}, s->handles[s->count] = s->engine->add_body(s->self, def);
    return s->count++;
}

int sim_body_count(const sim *s) { return s->count; }
bool sim_exists(const sim *s, int body) { return s->bodies[body].exists; }

void sim_remove(sim *s, int body) {
    s->engine->remove_body(s->self, sim_handle(s, body));
    s->bodies[body].exists = false;
}

body_state sim_state(const sim *s, int body) {
    body_state state = s->engine->state(s->self, sim_handle(s, body));
    state.kind = s->bodies[body].kind;
    state.position = point_out(s, state.position);
    state.velocity = vector_out(s, state.velocity);
    state.angle -= s->turn;
    return state;
}

body_mass sim_mass(const sim *s, int body) {
    body_mass mass = s->engine->mass(s->self, sim_handle(s, body));
    mass.inertia /= s->unit * s->unit;
    return mass;
}

void sim_push(sim *s, int body, vec force) { s->engine->push(s->self, sim_handle(s, body), vector_in(s, force)); }

void sim_set_velocity(sim *s, int body, vec velocity, double spin) {
    s->engine->set_velocity(s->self, sim_handle(s, body), vector_in(s, velocity), spin);
}

void sim_update_mass(sim *s, int body) {
    if (s->engine->update_mass) s->engine->update_mass(s->self, sim_handle(s, body));
}

double sim_call_each(sim *s, call_kind kind) { return s->engine->call_each(s->self, kind, s->handles, s->count); }

void sim_rounded(sim *s, int body, material m, const vec *points, int count, double radius) {
    require(count <= SIM_MAX_VERTICES, "a polygon has too many corners");
    convex shape = {.count = count, .radius = radius * s->unit};
    for (int i = 0; i < count; i++) shape.points[i] = (vec){points[i].x * s->unit, points[i].y * s->unit};
    m.density /= s->unit * s->unit;
    s->engine->add_shape(s->self, sim_handle(s, body), m, &shape);
}

void sim_circle(sim *s, int body, material m, vec center, double radius) {
    sim_rounded(s, body, m, &center, 1, radius);
}

void sim_capsule(sim *s, int body, material m, vec a, vec b, double radius) {
    sim_rounded(s, body, m, (vec[]){a, b}, 2, radius);
}

void sim_polygon(sim *s, int body, material m, const vec *points, int count) {
    sim_rounded(s, body, m, points, count, 0);
}

void sim_tiles(sim *s, int body, const uint16_t *cells, int side) {
    s->engine->add_tiles(s->self, sim_handle(s, body), cells, side);
}

void sim_outline(sim *s, int body, const vec *points, int count) {
    s->engine->add_outline(s->self, sim_handle(s, body), points, count);
}

void sim_carve(sim *s, int body, vec center, double radius) {
    s->engine->carve(s->self, sim_handle(s, body), center, radius);
}

void sim_pull(sim *s, int body, double pull, double radius) {
    s->engine->add_pull(s->self, sim_handle(s, body), pull, radius);
}

void sim_revolute(sim *s, int a, int b, vec anchor, double lower, double upper) {
    s->engine->add_revolute(s->self, sim_handle(s, a), sim_handle(s, b), point_in(s, anchor), lower, upper);
}

void sim_rod(sim *s, int a, int b) { s->engine->add_rod(s->self, sim_handle(s, a), sim_handle(s, b)); }

double sim_ray(const sim *s, vec origin, vec translation) {
    return s->engine->ray(s->self, point_in(s, origin), vector_in(s, translation));
}

double sim_cast_circles(sim *s, const swept_circle *circles, int count) {
    return s->engine->cast_circles(s->self, circles, count);
}

int sim_overlap_square(sim *s, vec center, double side, bool exactly) {
    return s->engine->overlap_square(s->self, center, side, exactly);
}

int sim_sensor_overlaps(const sim *s, int body) { return s->engine->sensor_overlaps(s->self, sim_handle(s, body)); }
void sim_save(sim *s) { s->engine->save(s->self); }
void sim_restore(sim *s) { s->engine->restore(s->self); }
