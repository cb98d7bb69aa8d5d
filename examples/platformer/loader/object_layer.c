/* An object's class says what it is in the game. */
#include "figure.h"
#include "layers.h"
#include "properties.h"
#include "rigs.h"

typedef struct object_t {
    cJSON *json;
    p2_point_t position;
    p2_geometry_t geometry; /* A small circle for a point. */
    bool is_point;
} object_t;

typedef struct class_t {
    const char *name;
    void (*build)(loader_t *loader, const object_t *object);
    bool may_be_point;
    bool needs_area;
} class_t;

static p2_body_id add_solid(loader_t *loader, const object_t *object, p2_body_type_t type, role_t role,
                            p2_shape_def_t def) {
    p2_body_id body = loader_add_body(loader, type, object->position);
    loader_add_shape(loader, body, role, take_surface(loader, object->json, def), &object->geometry);
    return body;
}

static void add_sensor(loader_t *loader, const object_t *object, role_t role) {
    p2_shape_def_t def = p2_shape_def();
    def.flags = P2_SHAPE_SENSOR;
    def.mask = ROLE_PLAYER;
    loader_add_shape(loader, loader_add_body(loader, P2_BODY_STATIC, object->position), role, def, &object->geometry);
}

static void build_terrain(loader_t *loader, const object_t *object) {
    add_solid(loader, object, P2_BODY_STATIC, ROLE_TERRAIN, p2_shape_def());
}

static p2_shape_def_t take_density(loader_t *loader, const object_t *object) {
    p2_shape_def_t def = p2_shape_def();
    def.density = take_number(loader, object->json, "density", 2, 0, 1e4f);
    return def;
}

static void build_crate(loader_t *loader, const object_t *object) {
    add_solid(loader, object, P2_BODY_DYNAMIC, ROLE_CRATE, take_density(loader, object));
}

static void build_seesaw(loader_t *loader, const object_t *object) {
    p2_body_id plank = add_solid(loader, object, P2_BODY_DYNAMIC, ROLE_SEESAW, take_density(loader, object));
    loader_check(loader, rig_seesaw(loader->level->world, plank));
}

static void build_bridge(loader_t *loader, const object_t *object) {
    if (object->geometry.type != P2_GEOMETRY_CHAIN) loader_refuse(loader, "a bridge must be a polyline");
    p2_shape_def_t def = take_surface(loader, object->json, take_density(loader, object));
    loader_check(loader, rig_bridge(loader->level->world, object->position, &object->geometry, def));
    p2_bounds_t box;
    loader_check(loader, p2_geometry_bounds(&object->geometry, p2_transform(object->position, 0), &box));
    loader->level->bounds = p2_bounds_union(loader->level->bounds, box);
}

static void build_platform(loader_t *loader, const object_t *object) {
    level_t *level = loader->level;
    if (level->platform_count == LEVEL_MAX_PLATFORMS)
        loader_refuse(loader, "the map has over %d platforms", LEVEL_MAX_PLATFORMS);
    platform_t *platform = &level->platforms[level->platform_count++];
    platform->body = add_solid(loader, object, P2_BODY_KINEMATIC, ROLE_PLATFORM, p2_shape_def());
    platform->home = object->position;
    const float farthest = 1e4f;
    platform->travel.x = take_number(loader, object->json, "move_x", 0, -farthest, farthest);
    platform->travel.y = -take_number(loader, object->json, "move_y", 0, -farthest, farthest);
    platform->travel = p2_scale(platform->travel, 1 / (float)loader->tile_height);
    platform->seconds = take_number(loader, object->json, "seconds", 2, 0.25f, 3600);
}

static void build_coin(loader_t *loader, const object_t *object) {
    add_sensor(loader, object, ROLE_COIN);
    loader->level->coin_count++;
}

static void build_goal(loader_t *loader, const object_t *object) { add_sensor(loader, object, ROLE_GOAL); }

static void build_player(loader_t *loader, const object_t *object) {
    if (loader->level->has_start) loader_refuse(loader, "the map has a second player");
    p2_bounds_t box;
    loader_check(loader, p2_geometry_bounds(&object->geometry, p2_transform(object->position, 0), &box));
    loader->level->start = object->is_point ? object->position : p2_point((box.lower.x + box.upper.x) / 2, box.lower.y);
    loader->level->has_start = true;
}

static const class_t classes[] = {
    {"", build_terrain, false, false},     {"platform", build_platform, false, false},
    {"crate", build_crate, false, true},   {"coin", build_coin, true, false},
    {"goal", build_goal, true, false},     {"player", build_player, true, false},
    {"seesaw", build_seesaw, false, true}, {"bridge", build_bridge, false, false},
};

static const class_t *find_class(const char *name) {
    for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
        if (is_name(name, classes[i].name)) return &classes[i];
    return NULL;
}

static void build_object(loader_t *loader, cJSON *json, p2_point_t offset) {
    figure_t figure;
    if (!figure_read(loader, json, &figure)) return;
    const class_t *class = find_class(json_class(loader, json));
    if (!class) {
        loader_skip(loader, "an object of the unknown class \"%s\"", json_class(loader, json));
        return;
    }
    if (figure.count == 0 && !class->may_be_point) {
        loader_skip(loader, "a point, or an object with no size");
        return;
    }
    if (figure.type == P2_GEOMETRY_CHAIN && class->needs_area)
        loader_refuse(loader, "a %s cannot be a polyline", class->name);

    const placement_t y_up = {{{1, 0}, {0, -1}}, {0, 0}};
    const float point_radius = 0.3f;
    p2_point_t pixels = json_point(loader, json);
    object_t object = {json, loader_to_world(loader, p2_point(pixels.x + offset.x, pixels.y + offset.y)),
                       figure.count ? figure_geometry(loader, &figure, y_up) : p2_circle(p2_vec2(0, 0), point_radius),
                       figure.count == 0};
    class->build(loader, &object);
    skip_other_properties(loader, json);
}

void object_layer_build(loader_t *loader, const cJSON *layer, p2_point_t offset) {
    const char *name = json_string(loader, layer, "name");
    const cJSON *objects = json_required_list(loader, layer, "objects");
    cJSON *object = NULL;
    cJSON_ArrayForEach(object, objects) {
        loader_at(loader, "layer \"%s\", object %.0f", name, json_number(loader, object, "id", 0));
        build_object(loader, object, offset);
    }
}
