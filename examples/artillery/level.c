#include "level.h"

#define COUNT(array) ((int32_t)(sizeof(array) / sizeof *(array)))

enum { TURFED = 6 };

/* The left half of the level. Turf grows on the first TURFED points of each outline. */
static const p2_vec2_t shore[] = {{-40, 12},       {-18, 12},      {-16.8f, 11.7f}, {-15.8f, 11},
                                  {-15.2f, 10.2f}, {-14.8f, 9.2f}, {-14.6f, 6.5f},  {-13.6f, 4},
                                  {-13, 1.5f},     {-11, 0},       {-40, 0}};
static const p2_vec2_t stack[] = {{-9.4f, 17}, {-8.4f, 17.7f}, {-7, 18},       {-5, 18},       {-3.8f, 17.6f},
                                  {-3, 16.9f}, {-3.5f, 15.9f}, {-4.4f, 15.2f}, {-4.5f, 13.5f}, {-3.6f, 11},
                                  {-2.9f, 8},  {-2.2f, 4},     {-1, 0},        {-5.8f, 0},     {-4.7f, 4},
                                  {-4.4f, 8},  {-4.9f, 11},    {-5.9f, 13.6f}, {-6.8f, 15.1f}, {-8.7f, 15.9f}};

static p2_shape_def_t material(uint64_t kind, float density) {
    p2_shape_def_t def = p2_shape_def();
    def.category = def.user_data = kind;
    def.density = density;
    return def;
}

static p2_body_id add_body(p2_world_t *world, p2_body_type_t type, p2_point_t at, p2_shape_def_t shape,
                           p2_geometry_t geometry) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = at;
    /* A blast pushes by width, not by mass, and would send a chip off at the world's cap. Pieces inherit this one. */
    if (shape.category != SHELL) def.max_speed = 20;
    p2_body_id body;
    p2_body_create(world, &def, &body);
    p2_shape_create(world, body, &shape, &geometry, NULL);
    return body;
}

/* Turf is a shape of its own, so a crater cuts through it and an island carries it away. */
static void add_land(p2_world_t *world, p2_geometry_t land, float mirror, p2_shape_def_t stone) {
    p2_vec2_t points[COUNT(stack)];
    p2_geometry_scale(&land, p2_vec2(mirror, 1), &land, sizeof land, points, sizeof points, NULL);
    p2_body_id body = add_body(world, P2_BODY_STATIC, p2_point(0, 0), stone, land);
    p2_vec2_t strip[2 * TURFED];
    for (int i = 0; i < TURFED; i++) {
        strip[i] = points[i];
        strip[2 * TURFED - 1 - i] = p2_add(points[i], p2_vec2(0, 0.4f));
    }
    p2_geometry_t turf = p2_outline(strip, COUNT(strip));
    p2_shape_def_t def = material(TURF, stone.density);
    p2_shape_create(world, body, &def, &turf, NULL);
}

static p2_body_id add_tank(p2_world_t *world, int player, p2_point_t at) {
    p2_shape_def_t steel = material(TANK, 300);
    steel.group = -1 - player;
    steel.friction = 1;
    p2_body_id tank = add_body(world, P2_BODY_DYNAMIC, at, steel, p2_circle(p2_vec2(0, 0), 0.65f));
    p2_geometry_t tracks = p2_capsule(p2_vec2(-1, -0.55f), p2_vec2(1, -0.55f), 0.45f);
    p2_shape_create(world, tank, &steel, &tracks, NULL);
    return tank;
}

static void add_side(level_t *level, int player) {
    p2_world_t *world = level->world;
    float mirror = player == 0 ? 1 : -1;
    add_land(world, p2_outline(shore, COUNT(shore)), mirror, material(ROCK, 250));
    add_land(world, p2_outline(stack, COUNT(stack)), mirror, player == 0 ? material(PUMICE, 40) : material(ROCK, 250));
    level->tanks[player] = add_tank(world, player, p2_point(-24 * mirror, 13.4));

    p2_shape_def_t glass = material(GLASS, 200);
    glass.break_impulse = GLASS_STRENGTH;
    add_body(world, P2_BODY_DYNAMIC, p2_point(-19 * mirror, 14.4), glass, p2_box(0.4f, 4));
    add_body(world, P2_BODY_DYNAMIC, p2_point(-6 * mirror, 19), material(WOOD, 50), p2_box(1.2f, 1.2f));
}

/* A sensor that is wider than any shot, and acts on the materials of `mask`. */
static p2_shape_id add_fluid(p2_world_t *world, float bottom, float top, uint64_t mask) {
    p2_shape_def_t def = material(FLUID, 0);
    def.flags = P2_SHAPE_SENSOR;
    def.mask = mask;
    p2_body_id body = add_body(world, P2_BODY_STATIC, p2_point(0, (bottom + top) / 2), def, p2_box(400, top - bottom));
    p2_shape_id shape;
    int32_t count;
    p2_body_shapes(world, body, &shape, 1, &count);
    return shape;
}

bool level_create(level_t *level) {
    if (p2_world_create(NULL, &level->world) != P2_OK) return false;
    add_body(level->world, P2_BODY_STATIC, p2_point(0, -1), material(BEDROCK, 0), p2_box(400, 2));
    for (int player = 0; player < 2; player++) add_side(level, player);

    p2_field_def_t water = p2_field_def();
    water.fluid_density = WATER_DENSITY;
    water.drag = 2;
    p2_shape_set_field(level->world, add_fluid(level->world, 0, SEA_LEVEL, UINT64_MAX), &water);
    /* Drag ignores mass, so a wind without a filter would push rocks as it does shells. */
    level->air = add_fluid(level->world, SEA_LEVEL, 200, SHELL);
    return true;
}

void level_set_wind(const level_t *level, float speed) {
    p2_field_def_t wind = p2_field_def();
    wind.flow = p2_vec2(speed, 0);
    wind.drag = AIR_DRAG;
    p2_shape_set_field(level->world, level->air, &wind);
}

p2_body_id level_add_shell(const level_t *level, int player, p2_vec2_t velocity) {
    const float radius = 0.2f;
    p2_shape_def_t iron = material(SHELL, SHELL_MASS / (P2_PI * radius * radius));
    iron.flags = P2_SHAPE_CONTACT_EVENTS;
    iron.group = -1 - player;
    p2_point_t turret = p2_body_position(level->world, level->tanks[player]);
    p2_body_id shell = add_body(level->world, P2_BODY_DYNAMIC, turret, iron, p2_circle(p2_vec2(0, 0), radius));
    p2_body_set_velocity(level->world, shell, velocity);
    return shell;
}
