/* libp2d at its defaults. */
#include "sim/native.h"

#include <stdlib.h>

typedef struct {
    p2_world_t *world;
    p2_world_t *snapshot;
} adapter;

static void must(p2_status_t status) {
    if (status != P2_OK) require(false, p2_status_name(status));
}

static p2_world_t *world_of(const void *self) { return ((const adapter *)self)->world; }
static p2_body_id id(handle body) { return (p2_body_id){body.bits}; }
static p2_vec2_t vector(vec v) { return p2_vec2((float)v.x, (float)v.y); }
static p2_point_t point(vec v) { return p2_point(v.x, v.y); }

static p2_stats_t stats_of(const void *self) {
    p2_stats_t stats;
    must(p2_world_get_stats(world_of(self), &stats, sizeof stats));
    return stats;
}

p2_world_t *native_world(const sim *s) { return world_of(sim_engine_state(s)); }
p2_body_id native_body(const sim *s, int body) { return id(sim_handle(s, body)); }
p2_stats_t native_stats(const sim *s) { return stats_of(sim_engine_state(s)); }

static void *create(sim_setup setup, sim_def def) {
    p2_world_def_t world = p2_world_def();
    world.gravity = vector(def.gravity);
    world.length_unit = (float)setup.length_unit;
    world.thread_count = setup.threads;
    world.simd = setup.simd;
    world.broadphase = setup.broadphase;
    if (setup.verlet) world.integrator = P2_INTEGRATOR_VERLET;
    if (!def.sleep) world.flags |= P2_WORLD_NO_SLEEP;
    adapter *self = allocate(1, sizeof *self);
    must(p2_world_create(&world, &self->world));
    return self;
}

static void destroy(void *self) {
    must(p2_world_destroy(((adapter *)self)->snapshot));
    must(p2_world_destroy(world_of(self)));
    free(self);
}

static void step(void *self) { must(p2_world_step(world_of(self), (float)SIM_DT)); }
static double bytes(const void *self) { return (double)stats_of(self).bytes; }

static handle add_body(void *self, body_def def) {
    static const p2_body_type_t types[] = {P2_BODY_STATIC, P2_BODY_KINEMATIC, P2_BODY_DYNAMIC};
    p2_body_def_t native = p2_body_def();
    native.type = types[def.kind];
    native.position = point(def.position);
    native.angle = (float)def.angle;
    native.velocity = vector(def.velocity);
    native.angular_velocity = (float)def.spin;
    if (def.bullet) native.flags |= P2_BODY_BULLET;
    if (def.upright) native.flags |= P2_BODY_LOCK_ROTATION;
    p2_body_id body;
    must(p2_body_create(world_of(self), &native, &body));
    return (handle){.bits = body.bits};
}

static void remove_body(void *self, handle body) { must(p2_body_destroy(world_of(self), id(body))); }

static body_state state(const void *self, handle body) {
    const p2_world_t *world = world_of(self);
    p2_point_t position = p2_body_position(world, id(body));
    p2_vec2_t velocity = p2_body_velocity(world, id(body));
    return (body_state){.position = {position.x, position.y},
                        .angle = p2_body_angle(world, id(body)),
                        .velocity = {velocity.x, velocity.y},
                        .spin = p2_body_angular_velocity(world, id(body)),
                        .awake = p2_body_is_awake(world, id(body))};
}

static body_mass mass(const void *self, handle body) {
    p2_mass_t native;
    must(p2_body_get_mass(world_of(self), id(body), &native, sizeof native));
    return (body_mass){native.mass, native.inertia};
}

static void push(void *self, handle body, vec force) {
    must(p2_body_apply_force(world_of(self), id(body), vector(force)));
}

static void set_velocity(void *self, handle body, vec velocity, double spin) {
    must(p2_body_set_velocity(world_of(self), id(body), vector(velocity)));
    must(p2_body_set_angular_velocity(world_of(self), id(body), (float)spin));
}

static double call_each(void *self, call_kind kind, const handle *bodies, int count) {
    p2_world_t *world = world_of(self);
    double sum = 0;
    for (int i = 0; kind == SET_VELOCITY && i < count; i++)
        must(p2_body_set_velocity(world, id(bodies[i]), p2_vec2(1, 0)));
    for (int i = 0; kind == APPLY_FORCE && i < count; i++)
        must(p2_body_apply_force(world, id(bodies[i]), p2_vec2(1, 0)));
    for (int i = 0; kind == READ_POSITION && i < count; i++) sum += p2_body_position(world, id(bodies[i])).x;
    return sum;
}

static void add_shape(void *self, handle body, material m, const convex *shape) {
    p2_shape_def_t def = p2_shape_def();
    def.density = (float)m.density;
    def.friction = (float)m.friction;
    def.restitution = (float)m.restitution;
    def.rolling_resistance = (float)m.rolling_resistance;
    def.group = -m.group;
    if (m.sensor) def.flags |= P2_SHAPE_SENSOR;
    p2_vec2_t points[SIM_MAX_VERTICES] = {{0, 0}};
    for (int i = 0; i < shape->count; i++) points[i] = vector(shape->points[i]);
    p2_geometry_t geometry = p2_polygon(points, shape->count);
    if (shape->count == 1) geometry = p2_circle(points[0], 0);
    if (shape->count == 2) geometry = p2_capsule(points[0], points[1], 0);
    geometry.radius = (float)shape->radius;
    must(p2_shape_create(world_of(self), id(body), &def, &geometry, NULL));
}

static void add_tiles(void *self, handle body, const uint16_t *cells, int side) {
    p2_geometry_t map = p2_tiles(side, side, 1, 1, cells);
    must(p2_shape_create(world_of(self), id(body), NULL, &map, NULL));
}

static void add_outline(void *self, handle body, const vec *points, int count) {
    p2_vec2_t *narrow = allocate((size_t)count, sizeof *narrow);
    for (int i = 0; i < count; i++) narrow[i] = p2_vec2((float)points[i].x, (float)points[i].y);
    p2_geometry_t outline = p2_outline(narrow, count);
    must(p2_shape_create(world_of(self), id(body), NULL, &outline, NULL));
    free(narrow);
}

static void carve(void *self, handle body, vec center, double radius) {
    p2_geometry_t blast = p2_circle(p2_vec2(0, 0), (float)radius);
    must(p2_body_carve(world_of(self), id(body), &blast, p2_transform(p2_point(center.x, center.y), 0), NULL, 0, NULL));
}

static void add_pull(void *self, handle body, double pull, double radius) {
    p2_shape_def_t def = p2_shape_def();
    def.flags = P2_SHAPE_SENSOR;
    p2_geometry_t reach = p2_circle(p2_vec2(0, 0), (float)(2 * radius));
    p2_field_def_t field = p2_field_def();
    field.pull = (float)pull, field.pull_radius = (float)radius, field.falloff = 2;
    p2_shape_id sensor;
    must(p2_shape_create(world_of(self), id(body), &def, &reach, &sensor));
    must(p2_shape_set_field(world_of(self), sensor, &field));
}

static void join(p2_world_t *world, p2_joint_def_t def, p2_point_t anchor_a, p2_point_t anchor_b) {
    must(p2_joint_def_anchor_at(&def, world, anchor_a, anchor_b));
    must(p2_joint_create(world, &def, NULL));
}

static p2_joint_def_t joint_between(p2_joint_type_t type, handle a, handle b) {
    p2_joint_def_t def = p2_joint_def();
    def.type = type;
    def.body_a = id(a);
    def.body_b = id(b);
    return def;
}

static void add_revolute(void *self, handle a, handle b, vec anchor, double lower, double upper) {
    p2_joint_def_t def = joint_between(P2_JOINT_REVOLUTE, a, b);
    if (lower < upper) def.flags |= P2_JOINT_LIMIT;
    def.lower = (float)lower;
    def.upper = (float)upper;
    join(world_of(self), def, point(anchor), point(anchor));
}

static void add_rod(void *self, handle a, handle b) {
    p2_world_t *world = world_of(self);
    join(world, joint_between(P2_JOINT_DISTANCE, a, b), p2_body_position(world, id(a)), p2_body_position(world, id(b)));
}

static double ray(void *self, vec origin, vec translation) {
    p2_hit_t hit;
    must(p2_world_cast_ray(world_of(self), point(origin), vector(translation), NULL, &hit, sizeof hit));
    return hit.fraction;
}

static double cast_circles(void *self, const swept_circle *circles, int count) {
    enum { BATCH = 20000 };
    static p2_ray_t rays[BATCH];
    static p2_hit_t hits[BATCH];
    double sum = 0;
    for (int first = 0; first < count; first += BATCH) {
        int size = count - first < BATCH ? count - first : BATCH;
        for (int i = 0; i < size; i++) {
            const swept_circle *circle = &circles[first + i];
            rays[i] = (p2_ray_t){point(circle->origin), vector(circle->translation), (float)circle->radius, 0};
        }
        must(p2_world_cast_batch(world_of(self), rays, size, NULL, hits, sizeof *hits));
        for (int i = 0; i < size; i++) sum += (double)hits[i].fraction;
    }
    return sum;
}

/* Its box query is always exact. */
static int overlap_square(void *self, vec center, double side, bool exactly) {
    static p2_hit_t hits[MAX_OVERLAPS];
    (void)exactly;
    p2_bounds_t bounds = {{center.x - side / 2, center.y - side / 2}, {center.x + side / 2, center.y + side / 2}};
    int32_t count = 0;
    must(p2_world_overlap_bounds(world_of(self), bounds, NULL, hits, sizeof *hits, MAX_OVERLAPS, &count));
    return count;
}

static int sensor_overlaps(const void *self, handle body) {
    p2_shape_id sensor;
    int32_t count = 0;
    must(p2_body_shapes(world_of(self), id(body), &sensor, 1, &count));
    must(p2_sensor_visitors(world_of(self), sensor, NULL, 0, &count));
    return count;
}

static void save(void *self) {
    adapter *worlds = self;
    if (!worlds->snapshot) must(p2_world_create(NULL, &worlds->snapshot));
    must(p2_world_copy(worlds->snapshot, worlds->world));
}

static void restore(void *self) { must(p2_world_copy(world_of(self), ((adapter *)self)->snapshot)); }

const engine p2d_engine = {
    .name = "p2d",
    .abilities = CAN_SENSE | CAN_CAST_SHAPES | CAN_ROLL_BACK | CAN_TILE | CAN_PULL | CAN_CARVE | CAN_STEER,
    .create = create,
    .destroy = destroy,
    .step = step,
    .bytes = bytes,
    .add_body = add_body,
    .remove_body = remove_body,
    .state = state,
    .mass = mass,
    .push = push,
    .set_velocity = set_velocity,
    .call_each = call_each,
    .add_shape = add_shape,
    .add_tiles = add_tiles,
    .add_outline = add_outline,
    .carve = carve,
    .add_pull = add_pull,
    .add_revolute = add_revolute,
    .add_rod = add_rod,
    .ray = ray,
    .cast_circles = cast_circles,
    .overlap_square = overlap_square,
    .sensor_overlaps = sensor_overlaps,
    .save = save,
    .restore = restore,
};
