#include "props.h"

enum { MAX_POINTS = 300, FLOOR_LENGTH = 200 };

take_t take_of(int variant) {
    const double golden_ratio = 0.6180339887;
    return (take_t){variant / TAKES, variant & 1, variant & 2, fmod((variant + 1) * golden_ratio, 1)};
}

int choose(take_t *take, int count) {
    int choice = take->kind % count;
    take->kind /= count;
    return choice;
}

void shoot(const rig_t *rig, p2_body_id body, take_t take, double x, double y) {
    if (take.is_bullet) add_body_flags(rig->world, body, P2_BODY_BULLET);
    set_velocity(rig, body, x, y);
}

void in_smooth_space(rig_t *rig, double restitution) {
    no_gravity(rig->world);
    rig->material.friction = 0;
    rig->material.restitution = (float)restitution;
}

p2_body_id empty_body(rig_t *rig, p2_body_type_t type, double x, double y, double mass) {
    p2_body_id body = add_body(rig->world, type, x * rig->metre, y * rig->metre);
    if (type != P2_BODY_DYNAMIC) return body;
    set_mass(rig->world, body, mass);
    assert_true(rig->body_count < MAX_RIG_BODIES);
    return rig->bodies[rig->body_count++] = body;
}

void attach(const rig_t *rig, p2_body_id body, p2_geometry_t geometry) {
    float metre = (float)rig->metre;
    p2_vec2_t points[MAX_POINTS];
    assert_true(geometry.point_count <= MAX_POINTS);
    for (int i = 0; i < geometry.point_count; i++) points[i] = p2_scale(geometry.points[i], metre);
    if (geometry.points) geometry.points = points;
    geometry.radius *= metre;
    geometry.center = p2_scale(geometry.center, metre), geometry.size = p2_scale(geometry.size, metre);
    geometry.a = p2_scale(geometry.a, metre), geometry.b = p2_scale(geometry.b, metre);
    assert_ok(p2_shape_create(rig->world, body, &rig->material, &geometry, NULL));
}

void attach_box(const rig_t *rig, p2_body_id body, double x, double y, double width, double height) {
    p2_geometry_t box = p2_box(width, height);
    box.center = p2_vec2(x, y);
    attach(rig, body, box);
}

void set_angle(const rig_t *rig, p2_body_id body, double angle) {
    assert_ok(p2_body_set_pose(rig->world, body, p2_body_position(rig->world, body), angle));
}

void set_spin(const rig_t *rig, p2_body_id body, double spin) {
    assert_ok(p2_body_set_angular_velocity(rig->world, body, spin));
}

p2_body_id pen(rig_t *rig, double width, double height) {
    float x = width / 2, y = height / 2;
    const p2_vec2_t corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    p2_body_id body = empty_body(rig, P2_BODY_STATIC, 0, 0, FIXED);
    attach(rig, body, p2_chain(corners, COUNT_OF(corners), P2_CHAIN_LOOP));
    return body;
}

p2_body_id missile(rig_t *rig, missile_t kind, double x, double y, double angle) {
    static const p2_vec2_t cross[] = {{0.6f, 0},  {0.1f, 0.1f},   {0, 0.4f},  {-0.1f, 0.1f},
                                      {-0.6f, 0}, {-0.1f, -0.1f}, {0, -0.4f}, {0.1f, -0.1f}};
    static const p2_vec2_t hook[] = {{-0.2f, -0.2f}, {0.6f, -0.2f}, {0.6f, -0.1f},
                                     {-0.1f, -0.1f}, {-0.1f, 0.6f}, {-0.2f, 0.6f}};
    const p2_geometry_t geometries[MISSILE_KINDS] = {
        [PLANK] = p2_box(1.8f, 0.08f),
        [NEEDLE] = p2_capsule(p2_vec2(-0.5f, 0), p2_vec2(0.5f, 0), 0.02f),
        [CROSS] = p2_outline(cross, COUNT_OF(cross)),
        [HOOK] = p2_outline(hook, COUNT_OF(hook)),
        [TWO_DISCS] = p2_circle(p2_vec2(-0.12f, 0), 0.04f),
        [PELLET] = p2_circle(p2_vec2(0, 0), 0.02f),
    };
    p2_body_id body = empty_body(rig, P2_BODY_DYNAMIC, x, y, 1);
    attach(rig, body, geometries[kind]);
    if (kind == TWO_DISCS) attach(rig, body, p2_circle(p2_vec2(0.12f, 0), 0.04f));
    set_angle(rig, body, angle);
    return body;
}

static void attach_links(const rig_t *rig, p2_body_id body, uint32_t flags) {
    p2_vec2_t points[FLOOR_LENGTH + 1];
    for (int i = 0; i < COUNT_OF(points); i++) points[i] = p2_vec2(i - FLOOR_LENGTH / 2.0f, 0);
    attach(rig, body, p2_chain(points, COUNT_OF(points), flags));
}

static void attach_tiles(const rig_t *rig, p2_body_id body) {
    uint16_t cells[2 * FLOOR_LENGTH];
    for (int i = 0; i < COUNT_OF(cells); i++) cells[i] = 1;
    p2_geometry_t row = p2_tiles(COUNT_OF(cells), 1, 0.5f, 1, cells);
    row.a = p2_vec2(-FLOOR_LENGTH / 2.0f, -0.5f);
    attach(rig, body, row);
}

p2_body_id thin_floor(rig_t *rig, floor_t kind) {
    p2_body_id body = empty_body(rig, kind == KINEMATIC_SHEET ? P2_BODY_KINEMATIC : P2_BODY_STATIC, 0, 0, FIXED);
    rig->material.one_way = p2_vec2(0, kind == ONE_WAY_SHEET || kind == ONE_WAY_TILES);
    if (kind == LINKS || kind == ONE_SIDED_LINKS) attach_links(rig, body, kind == LINKS ? 0 : P2_CHAIN_ONE_SIDED);
    else if (kind == ONE_WAY_TILES) attach_tiles(rig, body);
    else attach_box(rig, body, 0, -0.01, FLOOR_LENGTH, 0.02);
    rig->material.one_way = p2_vec2(0, 0);
    return body;
}

double spin_of(const rig_t *rig, p2_body_id body) { return p2_body_angular_velocity(rig->world, body); }

double bottom_of(const rig_t *rig, p2_body_id body) {
    p2_shape_id shapes[2];
    int32_t count;
    assert_ok(p2_body_shapes(rig->world, body, shapes, COUNT_OF(shapes), &count));
    assert_in_range(count, 1, COUNT_OF(shapes));
    double bottom = HUGE_VAL;
    for (int i = 0; i < count; i++) bottom = min_or_nan(bottom, p2_shape_bounds(rig->world, shapes[i]).lower.y);
    return bottom / rig->metre;
}

p2_point_t total_momentum(const rig_t *rig) {
    p2_point_t sum = ORIGIN;
    for (int i = 0; i < rig->body_count; i++) {
        double mass = mass_of(rig->world, rig->bodies[i]).mass;
        p2_point_t velocity = velocity_of(rig, rig->bodies[i]);
        sum.x += mass * velocity.x, sum.y += mass * velocity.y;
    }
    return sum;
}

double total_angular_momentum(const rig_t *rig) {
    double sum = 0;
    for (const p2_body_id *body = rig->bodies; body < rig->bodies + rig->body_count; body++) {
        p2_mass_t mass = mass_of(rig->world, *body);
        p2_transform_t pose = p2_body_transform(rig->world, *body);
        p2_point_t center = p2_point_add(pose.position, p2_rotate(pose.rotation, mass.center));
        p2_vec2_t velocity = p2_body_velocity(rig->world, *body);
        sum += mass.mass * (center.x * velocity.y - center.y * velocity.x) + mass.inertia * spin_of(rig, *body);
    }
    return sum / (rig->metre * rig->metre);
}
