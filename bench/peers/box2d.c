/* Box2D 3.2 at its defaults, with the four sub-steps that its manual recommends. */
#include "sim/engine.h"

#ifdef BENCH_WITH_BOX2D

#include <box2d/box2d.h>
#include <stdlib.h>

typedef struct {
    b2WorldId world;
    uint8_t *image;
    int image_size, image_capacity;
} adapter;

static b2WorldId world_of(const void *self) { return ((const adapter *)self)->world; }
static b2BodyId id(handle body) { return b2LoadBodyId(body.bits); }
static b2Vec2 vector(vec v) { return (b2Vec2){(float)v.x, (float)v.y}; }
static b2Pos point(vec v) { return b2OffsetPos(b2Pos_zero, vector(v)); }

static void *create(sim_setup setup, sim_def def) {
    b2WorldDef world = b2DefaultWorldDef();
    world.gravity = vector(def.gravity);
    world.enableSleep = def.sleep;
    world.workerCount = setup.threads;
    adapter *self = allocate(1, sizeof *self);
    self->world = b2CreateWorld(&world);
    return self;
}

static void destroy(void *self) {
    b2DestroyWorld(world_of(self));
    free(((adapter *)self)->image);
    free(self);
}

static void step(void *self) { b2World_Step(world_of(self), (float)SIM_DT, 4); }

/* The count is of the whole process, which holds one world at a time. */
static double bytes(const void *self) {
    (void)self;
    return (double)b2GetByteCount();
}

static handle add_body(void *self, body_def def) {
    static const b2BodyType types[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
    b2BodyDef body = b2DefaultBodyDef();
    body.type = types[def.kind];
    body.position = point(def.position);
    body.rotation = b2MakeRot((float)def.angle);
    body.linearVelocity = vector(def.velocity);
    body.angularVelocity = (float)def.spin;
    body.isBullet = def.bullet;
    body.motionLocks.angularZ = def.upright;
    return (handle){.bits = b2StoreBodyId(b2CreateBody(world_of(self), &body))};
}

static void remove_body(void *self, handle body) {
    (void)self;
    b2DestroyBody(id(body));
}

static body_state state(const void *self, handle body) {
    (void)self;
    b2Pos position = b2Body_GetPosition(id(body));
    b2Vec2 velocity = b2Body_GetLinearVelocity(id(body));
    return (body_state){.position = {position.x, position.y},
                        .angle = b2Rot_GetAngle(b2Body_GetRotation(id(body))),
                        .velocity = {velocity.x, velocity.y},
                        .spin = b2Body_GetAngularVelocity(id(body)),
                        .awake = b2Body_IsAwake(id(body))};
}

static body_mass mass(const void *self, handle body) {
    (void)self;
    return (body_mass){b2Body_GetMass(id(body)), b2Body_GetRotationalInertia(id(body))};
}

static void push(void *self, handle body, vec force) {
    (void)self;
    b2Body_ApplyForceToCenter(id(body), vector(force), true);
}

static void set_velocity(void *self, handle body, vec velocity, double spin) {
    (void)self;
    b2Body_SetLinearVelocity(id(body), vector(velocity));
    b2Body_SetAngularVelocity(id(body), (float)spin);
}

static void update_mass(void *self, handle body) {
    (void)self;
    b2Body_ApplyMassFromShapes(id(body));
}

static double call_each(void *self, call_kind kind, const handle *bodies, int count) {
    (void)self;
    double sum = 0;
    for (int i = 0; kind == SET_VELOCITY && i < count; i++) b2Body_SetLinearVelocity(id(bodies[i]), (b2Vec2){1, 0});
    for (int i = 0; kind == APPLY_FORCE && i < count; i++)
        b2Body_ApplyForceToCenter(id(bodies[i]), (b2Vec2){1, 0}, true);
    for (int i = 0; kind == READ_POSITION && i < count; i++) sum += (double)b2Body_GetPosition(id(bodies[i])).x;
    return sum;
}

static void add_shape(void *self, handle body, material m, const convex *shape) {
    (void)self;
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = (float)m.density;
    def.material.friction = (float)m.friction;
    def.material.restitution = (float)m.restitution;
    def.material.rollingResistance = (float)m.rolling_resistance;
    def.filter.groupIndex = -m.group;
    def.updateBodyMass = !m.defers_mass;
    def.isSensor = m.sensor;
    def.enableSensorEvents = m.sensor || m.sensed;
    b2Vec2 points[SIM_MAX_VERTICES] = {{0, 0}};
    for (int i = 0; i < shape->count; i++) points[i] = vector(shape->points[i]);
    float radius = (float)shape->radius;
    if (shape->count == 1) {
        b2CreateCircleShape(id(body), &def, &(b2Circle){points[0], radius});
    } else if (shape->count == 2) {
        b2CreateCapsuleShape(id(body), &def, &(b2Capsule){points[0], points[1], radius});
    } else {
        b2Hull hull = b2ComputeHull(points, shape->count);
        b2Polygon polygon = b2MakePolygon(&hull, radius);
        b2CreatePolygonShape(id(body), &def, &polygon);
    }
}

static void add_revolute(void *self, handle a, handle b, vec anchor, double lower, double upper) {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base.bodyIdA = id(a);
    def.base.bodyIdB = id(b);
    def.base.localFrameA.p = b2Body_GetLocalPoint(id(a), point(anchor));
    def.base.localFrameB.p = b2Body_GetLocalPoint(id(b), point(anchor));
    def.enableLimit = lower < upper;
    def.lowerAngle = (float)lower;
    def.upperAngle = (float)upper;
    b2CreateRevoluteJoint(world_of(self), &def);
}

static void add_rod(void *self, handle a, handle b) {
    b2DistanceJointDef def = b2DefaultDistanceJointDef();
    def.base.bodyIdA = id(a);
    def.base.bodyIdB = id(b);
    def.length = b2Length(b2Body_GetLocalPoint(id(a), b2Body_GetPosition(id(b))));
    b2CreateDistanceJoint(world_of(self), &def);
}

static double ray(void *self, vec origin, vec translation) {
    b2RayResult result =
        b2World_CastRayClosest(world_of(self), point(origin), vector(translation), b2DefaultQueryFilter());
    return result.hit ? (double)result.fraction : 1;
}

static float keep_closest(b2ShapeId shape, b2Pos at, b2Vec2 normal, float fraction, void *closest) {
    (void)shape, (void)at, (void)normal;
    *(float *)closest = fraction;
    return fraction;
}

static double cast_circles(void *self, const swept_circle *circles, int count) {
    b2QueryFilter filter = b2DefaultQueryFilter();
    b2ShapeProxy proxy = b2MakeProxy(&b2Vec2_zero, 1, 0);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        float closest = 1;
        proxy.radius = (float)circles[i].radius;
        b2World_CastShape(world_of(self), point(circles[i].origin), &proxy, vector(circles[i].translation), filter,
                          keep_closest, &closest);
        sum += (double)closest;
    }
    return sum;
}

/* With its user data, which a game needs and libp2d's hits have. */
static bool list_shape(b2ShapeId shape, void *count) {
    static void *volatile found[MAX_OVERLAPS];
    found[(*(int *)count)++ % MAX_OVERLAPS] = b2Shape_GetUserData(shape);
    return !found[0];
}

static int overlap_square(void *self, vec center, double side, bool exactly) {
    int count = 0;
    float half = (float)side / 2;
    const b2Vec2 corners[] = {{-half, -half}, {half, -half}, {half, half}, {-half, half}};
    b2ShapeProxy proxy = b2MakeProxy(corners, 4, 0);
    if (exactly)
        b2World_OverlapShape(world_of(self), point(center), &proxy, b2DefaultQueryFilter(), list_shape, &count);
    else
        b2World_OverlapAABB(world_of(self), point(center), (b2AABB){corners[0], corners[2]}, b2DefaultQueryFilter(),
                            list_shape, &count);
    return count;
}

static int sensor_overlaps(const void *self, handle body) {
    (void)self;
    b2ShapeId sensor;
    b2Body_GetShapes(id(body), &sensor, 1);
    return b2Shape_GetSensorCapacity(sensor);
}

/* Once the buffer is large enough, this is one call. */
static void save(void *self) {
    adapter *a = self;
    a->image_size = b2World_Snapshot(a->world, a->image, a->image_capacity);
    if (a->image_size <= a->image_capacity) return;
    a->image_capacity = 2 * a->image_size;
    a->image = resize(a->image, (size_t)a->image_capacity);
    b2World_Snapshot(a->world, a->image, a->image_capacity);
}

static void restore(void *self) {
    const adapter *a = self;
    require(b2World_Restore(a->world, a->image, a->image_size), "Box2D refused its snapshot");
}

const engine box2d_engine = {
    .name = "box2d",
    .abilities = CAN_SENSE | CAN_CAST_SHAPES | CAN_ROLL_BACK | CAN_STEER,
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
    .update_mass = update_mass,
    .call_each = call_each,
    .add_shape = add_shape,
    .add_revolute = add_revolute,
    .add_rod = add_rod,
    .ray = ray,
    .cast_circles = cast_circles,
    .overlap_square = overlap_square,
    .sensor_overlaps = sensor_overlaps,
    .save = save,
    .restore = restore,
};

#endif
