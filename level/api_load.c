/* The entry points that make and destroy a level, and the order of a load: read, choose, build, commit. */
#include "api.h"
#include "build.h"
#include "conventions.h"
#include "draft.h"
#include "items.h"
#include "readers.h"

#include <p2d/snapshot.h>
#include <string.h>

p2_status_t p2_level_def_init(p2_level_def_t *def, size_t size) {
    if (!def) return P2_ERROR_NULL;
    if (!is_struct_size(size)) return P2_ERROR_STRUCT_SIZE;
    memset(def, 0, size);
    def->struct_size = (uint32_t)size;
    return P2_OK;
}

static void check_def(load_t *load) {
    const uint32_t axes = P2_LEVEL_Y_UP | P2_LEVEL_Y_DOWN;
    const uint32_t defaults = P2_LEVEL_UNMARKED_SOLID | P2_LEVEL_UNMARKED_HOLLOW;
    const p2_level_def_t *def = &load->def;
    uint32_t flags = def->flags;
    if (flags & ~(axes | defaults | P2_LEVEL_ALL_DEPTHS) || (flags & axes) == axes || (flags & defaults) == defaults)
        p2l_refuse(load, P2_ERROR_OUT_OF_RANGE, "def.flags is 0x%x, which has an unknown flag or both of a pair",
                   flags);
    if (!isfinite(def->origin.x) || !isfinite(def->origin.y))
        p2l_refuse(load, P2_ERROR_NOT_FINITE, "def.origin is (%g, %g)", def->origin.x, def->origin.y);
    if (!isfinite(def->pixel_size)) p2l_refuse(load, P2_ERROR_NOT_FINITE, "def.pixel_size is %g", def->pixel_size);
    double most = P2_MAX_EXTENT * (double)load->world_def.length_unit;
    if (def->pixel_size < 0 || def->pixel_size > most)
        p2l_refuse(load, P2_ERROR_OUT_OF_RANGE, "def.pixel_size is %g, but must be from 0 to %g", def->pixel_size,
                   most);
}

static void import_def(load_t *load, const p2_level_def_t *given) {
    p2_level_def_t *def = &load->def;
    if (given && !is_struct_size(given->struct_size))
        p2l_refuse(load, P2_ERROR_STRUCT_SIZE, "def.struct_size is %u: start from p2_level_def()", given->struct_size);
    for (size_t i = sizeof *def; given && i < given->struct_size; i++)
        if (((const unsigned char *)given)[i])
            p2l_refuse(load, P2_ERROR_STRUCT_SIZE, "def sets a field of a later release");
    if (given) memcpy(def, given, given->struct_size < sizeof *def ? given->struct_size : sizeof *def);
    if (!def->solid_properties) def->solid_properties = "solid,collides,collidable,collision,collider";
    if (!def->sensor_properties) def->sensor_properties = "sensor,is_sensor";
    if (!def->body_type_properties) def->body_type_properties = "body_type";
    if (!def->solid_words)
        def->solid_words = "solid,collision,collider,ground,terrain,floor,wall,ceiling,platform,ramp,slope";
    if (!def->sensor_words) def->sensor_words = "sensor,trigger,ladder,water";
    check_def(load);
}

static void begin_level(load_t *load) {
    const p2_world_def_t *def = &load->world_def;
    arena_t memory = {.allocator = {def->allocate, def->release, def->allocator_context}};
    load->memory = load->temporary = memory;
    load->level = p2l_take(load, &memory, 1, sizeof *load->level);
    load->level->memory = memory;
    load->level->reporter = (reporter_t){def->error, def->error_context};
}

static void close_documents(load_t *load) {
    while (load->documents.count) p2l_close_document(load);
}

/* The game's callback runs before the world is copied, so nothing that it does to the world is lost. */
static p2_status_t run(load_t *load, p2_world_t *world, const p2_level_def_t *def) {
    if (setjmp(load->on_refusal)) return load->status;
    import_def(load, def);
    begin_level(load);
    const cJSON *root = p2l_open_document(load, load->place.file);
    if (p2l_is_ldtk(root)) p2l_read_ldtk(load, root);
    else p2l_read_tiled(load, root);
    close_documents(load);
    p2l_stamp_ids(load->level);
    p2l_choose(load);
    p2l_begin_draft(load, world);
    p2l_build(load);
    return p2_world_copy(world, load->draft);
}

p2_status_t p2_level_load(p2_world_t *world, const char *path, const p2_level_def_t *def, p2_level_t **level) {
    if (level) *level = NULL;
    if (!world) return p2l_report((reporter_t){0}, P2_ERROR_NULL, "p2_level_load: world is null");
    load_t load = {.path = path, .place = {.file = path}};
    p2_status_t status = p2_world_get_def(world, &load.world_def, sizeof load.world_def);
    reporter_t reporter = {load.world_def.error, load.world_def.error_context};
    if (status == P2_OK && !path) return p2l_report(reporter, P2_ERROR_NULL, "p2_level_load: path is null");
    if (status == P2_OK) status = p2_world_copy(world, world); /* Does nothing, but is refused inside a callback. */
    fenv_t callers_mode = enter_default_float_mode();
    if (status == P2_OK) status = run(&load, world, def);
    (void)fesetenv(&callers_mode);

    close_documents(&load);
    p2_world_destroy(load.draft);
    if (status == P2_OK) p2l_send_warnings(&load);
    p2l_arena_release(&load.temporary);
    p2l_arena_release(&load.memory);
    if (status == P2_OK && level) *level = load.level;
    else p2_level_destroy(load.level);
    return status;
}

p2_status_t p2_level_destroy(p2_level_t *level) {
    if (level) p2l_arena_release(&level->memory);
    return P2_OK;
}
