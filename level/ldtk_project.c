/* An LDtk project's worlds and levels: which to read, and where each lies. */
#include "file.h"
#include "items.h"
#include "ldtk_fields.h"
#include "ldtk_layer.h"
#include "readers.h"
#include "text.h"

typedef struct project_t {
    ldtk_t ldtk;
    double cell_size;
    int read_count;
    int32_t depth; /* Of the first level. */
} project_t;

bool p2l_is_ldtk(const cJSON *root) {
    return p2l_member(root, "jsonVersion") || p2l_member(root, "levels") || p2l_member(root, "layerInstances");
}

static void read_level(project_t *project, const cJSON *json, p2_point_t corner) {
    load_t *load = project->ldtk.load;
    const char *project_file = load->place.file;
    const char *external = p2l_member(json, "layerInstances") ? "" : p2l_string(load, json, "externalRelPath");
    if (*external) json = p2l_open_document(load, p2l_referred_path(load, external));

    item_t *map = p2l_add_item(load, P2_LEVEL_MAP, NULL);
    map->info.name = p2l_keep_text(load, p2l_string(load, json, "identifier"));
    p2l_at(load, "level \"%.80s\"", map->info.name);
    map->info.number = p2l_id(load, json, "uid");
    p2l_place_rectangle(load, map, corner, p2l_pair(load, json, "pxWid", "pxHei", 0));
    affine_t cells_to_world = affine_then(affine_scale(project->cell_size, project->cell_size), map->to_world);
    map->properties[OWN_PROPERTIES] = p2l_ldtk_properties(load, json, cells_to_world);
    const cJSON *layers = p2l_objects(load, json, "layerInstances");
    if (!layers) p2l_refuse(load, P2_ERROR_DAMAGED, "\"layerInstances\" is missing");
    P2L_EACH(layer, layers) p2l_read_ldtk_layer(&project->ldtk, map, corner, layer);

    if (*external) p2l_close_document(load);
    load->place.file = project_file;
    project->read_count++;
}

/* Other worlds and depths lie in the same place, so their walls would cut through this one's. */
static bool is_wanted(project_t *project, const cJSON *json, bool is_first_world) {
    load_t *load = project->ldtk.load;
    const char *name = p2l_string(load, json, "identifier");
    const char *wanted = load->def.map;
    if (wanted)
        return project->read_count == 0 &&
               (p2l_compare_names(name, wanted) == 0 || p2l_string_is(load, json, "iid", wanted));
    p2l_at(load, "level \"%.80s\"", name);
    int32_t depth = p2l_id(load, json, "worldDepth");
    if (project->read_count == 0) project->depth = depth;
    if (is_first_world && (depth == project->depth || load->def.flags & P2_LEVEL_ALL_DEPTHS)) return true;
    p2l_warn(load, "levels of another world or depth were skipped; def.map can name one", 1);
    return false;
}

/* In a linear layout levels have no position, so they are laid end to end. */
static void read_world(project_t *project, const cJSON *world, bool is_first) {
    load_t *load = project->ldtk.load;
    bool is_row = p2l_string_is(load, world, "worldLayout", "LinearHorizontal");
    bool is_column = p2l_string_is(load, world, "worldLayout", "LinearVertical");
    p2_point_t next = {0, 0};
    P2L_EACH(level, p2l_objects(load, world, "levels")) {
        p2_point_t corner = is_row || is_column ? next : p2l_pair(load, level, "worldX", "worldY", 0);
        if (is_wanted(project, level, is_first)) read_level(project, level, corner);
        if (is_row) next.x += p2l_number(load, level, "pxWid", 0);
        if (is_column) next.y += p2l_number(load, level, "pxHei", 0);
    }
}

/* A level's own file says neither the project's grid nor its layout. In a linear one its position is (-1, -1). */
static void read_lone_level(project_t *project, const cJSON *json) {
    load_t *load = project->ldtk.load;
    p2_point_t corner = p2l_pair(load, json, "worldX", "worldY", 0);
    if (is_wanted(project, json, true))
        read_level(project, json, corner.x == -1 && corner.y == -1 ? p2_point(0, 0) : corner);
}

void p2l_read_ldtk(load_t *load, const cJSON *root) {
    project_t project = {.ldtk = {.load = load}};
    const cJSON *own_layers = p2l_objects(load, root, "layerInstances");
    project.cell_size = own_layers ? p2l_integer(load, own_layers->child, "__gridSize", 1, MAX_PIXELS)
                                   : p2l_integer(load, root, "defaultGridSize", 1, MAX_PIXELS);
    p2l_set_scale(load, project.cell_size);
    p2l_read_ldtk_definitions(&project.ldtk, p2l_object(load, root, "defs"));

    if (own_layers) read_lone_level(&project, root);
    else read_world(&project, root, true);
    P2L_EACH(world, p2l_objects(load, root, "worlds")) read_world(&project, world, project.read_count == 0);
    load->place.part[0] = 0;
    if (load->def.map && project.read_count == 0)
        p2l_refuse(load, P2_ERROR_OUT_OF_RANGE, "def.map is \"%.80s\", but no level has that name", load->def.map);
}
