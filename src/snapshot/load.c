#include "snapshot/loading.h"
#include "snapshot/snapshot.h"
#include "world/state.h"

static bool start_moving(p2_loader_t *loader) {
    p2_world_t *world = loader->world;
    p2_bits_t colliders = p2_bits_empty_like(&world->broad.moving, &world->arena);
    if (world->arena.failed) return p2_refuse_memory(loader->error);
    P2_EACH_BIT(collider, &world->broad.resting)
        p2_bits_put(&colliders, collider, p2_bits_has(&world->bodies.awake, world->shapes.colliders.at[collider].body));
    p2_indices_t list = p2_bits_list(&colliders, &world->arena);
    if (world->arena.failed || !p2_broad_reserve_moving(&world->heap, &world->broad, list.count))
        return p2_refuse_memory(loader->error);
    p2_broad_start_moving(&world->broad, &colliders);
    p2_broad_rebuild(&world->broad, NULL, list);
    world->broad.state.max_fast = list.count;
    return true;
}

/* Makes the new world, with the host's side of `def`. */
static bool load_settings(p2_loader_t *loader, p2_world_def_t def) {
    def.thread_count = 1;
    p2_stream_record(loader->sections[P2_SECTION_WORLD], P2_RECORD_SETTINGS, &def);
    if (p2_check_world_def(loader->error, &def)) loader->world = p2_world_new(&def, loader->error);
    return loader->world != NULL;
}

static bool load_clock(p2_loader_t *loader) {
    p2_clock_t *clock = &loader->world->clock;
    p2_stream_record(loader->sections[P2_SECTION_WORLD], P2_RECORD_CLOCK, clock);
    return p2_require(loader,
                      clock->pending >= 0 && clock->pending < 1e60 && p2_within(clock->horizon, 0, P2_MAX_STEP) &&
                          p2_within(clock->interpolation, 0, 1),
                      "the clock is impossible");
}

static bool load_sections(p2_loader_t *loader, const p2_world_def_t *host) {
    return load_settings(loader, *host) && load_clock(loader) && p2_load_bodies(loader) && p2_load_joints(loader) &&
           p2_load_reported_pairs(loader) && p2_load_awake_contacts(loader) && p2_load_islands(loader) &&
           p2_load_solver(loader);
}

/* The world is read into a new one with the same host, and the two are exchanged only if all went well. */
bool p2_load_world(p2_world_t *world, const uint8_t *bytes, size_t size, p2_error_t *error) {
    p2_stream_t content;
    if (!p2_open_envelope(&content, bytes, size, error)) return false;
    p2_error_t cause = {0};
    content.error = &cause;
    p2_file_t file;
    p2_loader_t loader = {file.sections, .error = &cause};
    bool loaded = p2_find_sections(&file, content) && load_sections(&loader, &world->def) && p2_check_all_read(&file) &&
                  start_moving(&loader) && (p2_note_restored(world, loader.world) || p2_refuse_memory(&cause));
    if (loaded) p2_world_swap(world, loader.world);
    if (loader.world) p2_world_free(loader.world);
    if (cause.status == P2_ERROR_OUT_OF_MEMORY || cause.status == P2_ERROR_NEWER_FORMAT)
        return p2_refuse(error, cause.status, "%s", cause.text);
    return loaded || p2_refuse(error, P2_ERROR_DAMAGED, "bytes are damaged: %s", cause.text);
}
