#include "classes.h"

#include "rigs.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float default_density = 2;
static const float point_radius = 0.3f;

typedef struct class_t {
    const char *name;
    role_t role;
    p2_body_type_t type;
    bool has_body; /* Of the shape that was drawn. */
    const char *(*finish)(level_t *level, const p2_level_item_t *object, role_t role);
} class_t;

static float number(const level_t *level, const p2_level_item_t *object, const char *name, float fallback) {
    return (float)p2_level_number(level->file, object->id, name, fallback);
}

static const char *trouble(p2_status_t status) { return status == P2_OK ? NULL : p2_status_name(status); }

static bool is_pickup(role_t role) { return role == ROLE_COIN || role == ROLE_GOAL; }

static p2_shape_def_t with_role(p2_shape_def_t def, role_t role) {
    def.category = def.user_data = role;
    def.flags = is_pickup(role) ? P2_SHAPE_SENSOR : 0;
    if (is_pickup(role)) def.mask = ROLE_PLAYER;
    return def;
}

static const char *finish_pickup(level_t *level, const p2_level_item_t *object, role_t role) {
    bool is_point = object->form == P2_LEVEL_POINT;
    level->coin_count += role == ROLE_COIN && (is_point || object->body.bits);
    if (!is_point) return NULL;
    p2_body_def_t body_def = p2_body_def();
    body_def.position = object->position;
    p2_shape_def_t def = with_role(p2_shape_def(), role);
    p2_geometry_t circle = p2_circle(p2_vec2(0, 0), point_radius);
    p2_body_id body;
    p2_status_t status = p2_body_create(level->world, &body_def, &body);
    return trouble(status == P2_OK ? p2_shape_create(level->world, body, &def, &circle, NULL) : status);
}

static const char *finish_player(level_t *level, const p2_level_item_t *object, role_t role) {
    (void)role;
    if (level->has_start) return "the map has a second player";
    level->start = p2_point((object->bounds.lower.x + object->bounds.upper.x) / 2, object->bounds.lower.y);
    level->has_start = true;
    return NULL;
}

static const char *finish_loose(level_t *level, const p2_level_item_t *object, role_t role) {
    if (object->form == P2_LEVEL_POLYLINE) return "a crate or seesaw cannot be a polyline";
    return role == ROLE_SEESAW && object->body.bits ? trouble(rig_seesaw(level->world, object->body)) : NULL;
}

static const char *finish_platform(level_t *level, const p2_level_item_t *object, role_t role) {
    (void)role;
    if (!object->body.bits) return NULL;
    p2_vec2_t pixels = {number(level, object, "move_x", 0), -number(level, object, "move_y", 0)};
    platform_t platform = {object->body, object->position, object->angle, p2_scale(pixels, object->pixel_size),
                           number(level, object, "seconds", 2)};
    if (!(fabsf(pixels.x) <= 1e4f && fabsf(pixels.y) <= 1e4f)) return "\"move_x\" and \"move_y\" must be within 10000";
    if (!(platform.seconds >= 0.25f && platform.seconds <= 3600)) return "\"seconds\" must be from 0.25 to 3600";
    level->platforms[level->platform_count++] = platform;
    return NULL;
}

static const char *finish_bridge(level_t *level, const p2_level_item_t *object, role_t role) {
    (void)role;
    int32_t count = 0;
    p2_level_points(level->file, object->id, NULL, 0, &count);
    if (object->form != P2_LEVEL_POLYLINE || count < 2) return "a bridge must be a polyline";
    p2_point_t *points = calloc((size_t)count, sizeof *points);
    if (!points) return "out of memory";
    p2_level_points(level->file, object->id, points, count, &count);
    p2_shape_def_t def = p2_shape_def();
    def.density = number(level, object, "density", default_density);
    def.friction = number(level, object, "friction", def.friction);
    def.restitution = number(level, object, "restitution", def.restitution);
    def.one_way.y = number(level, object, "one_way", 0) != 0;
    p2_status_t status = rig_bridge(level->world, points, count, def);
    free(points);
    return trouble(status);
}

static const class_t classes[] = {
    {"", ROLE_TERRAIN, P2_BODY_STATIC, true, NULL},
    {"platform", ROLE_PLATFORM, P2_BODY_KINEMATIC, true, finish_platform},
    {"crate", ROLE_CRATE, P2_BODY_DYNAMIC, true, finish_loose},
    {"seesaw", ROLE_SEESAW, P2_BODY_DYNAMIC, true, finish_loose},
    {"coin", ROLE_COIN, P2_BODY_STATIC, true, finish_pickup},
    {"goal", ROLE_GOAL, P2_BODY_STATIC, true, finish_pickup},
    {"player", ROLE_PLAYER, P2_BODY_STATIC, false, finish_player},
    {"bridge", ROLE_BRIDGE, P2_BODY_STATIC, false, finish_bridge},
};

static const class_t *class_of(const p2_level_item_t *object) {
    const char *typed = object->class_name + strspn(object->class_name, " \t");
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
        size_t length = strlen(classes[i].name);
        if (SDL_strncasecmp(typed, classes[i].name, length) != 0) continue;
        if (typed[length + strspn(typed + length, " \t")] == 0) return &classes[i];
    }
    return NULL;
}

bool classes_know(const p2_level_item_t *object) { return class_of(object) != NULL; }

/* Pickups and the start are never solid, so only a layer of decoration leaves them out. */
static bool is_decoration(const p2_level_t *level, const p2_level_item_t *item, role_t role) {
    p2_level_item_t marked = *item;
    if (is_pickup(role) || role == ROLE_PLAYER) p2_level_get_item(level, item->layer, &marked, sizeof marked);
    return marked.flags & P2_LEVEL_NOT_SOLID;
}

bool classes_choose(void *context, const p2_level_t *level, const p2_level_item_t *item, bool builds,
                    p2_body_def_t *body, p2_shape_def_t *shape) {
    (void)context;
    const class_t *class = body ? class_of(item) : classes;
    if (!class || !class->has_body || is_decoration(level, item, class->role)) return false;
    *shape = with_role(*shape, class->role);
    if (!body) return builds;
    body->type = class->type;
    shape->density = (float)p2_level_number(level, item->id, "density", default_density);
    /* A tile object with no class is scenery, unless it says that it is solid. */
    return class != classes || item->form != P2_LEVEL_SPRITE || p2_level_number(level, item->id, "solid", 0) != 0;
}

const char *classes_finish(level_t *level, const p2_level_item_t *object) {
    const class_t *class = class_of(object);
    if (!class || !class->finish || object->form == P2_LEVEL_TEXT) return NULL;
    return is_decoration(level->file, object, class->role) ? NULL : class->finish(level, object, class->role);
}
