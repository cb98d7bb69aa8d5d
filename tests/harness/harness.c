#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

static void record_error(void *context, p2_status_t status, const char *message) {
    host_t *host = context;
    host->error_count++;
    host->last_status = status;
    (void)snprintf(host->last_message, sizeof host->last_message, "%s", message);
}

void host_install(host_t *host, p2_world_def_t *def) {
    allocator_install(&host->allocator, def);
    def->error = record_error;
    def->error_context = host;
}

host_t *host_open(const p2_world_def_t *def) {
    host_t *host = calloc(1, sizeof *host);
    if (!host) abort();
    p2_world_def_t hosted = def ? *def : scene_world_def();
    host_install(host, &hosted);
    assert_ok(p2_world_create(&hosted, &host->world));
    host->stage.world = host->world;
    host->stage.context = host;
    return host;
}

void host_close(host_t *host) {
    if (host->stage.refused) fail_msg("%s was refused. Last message: %s", host->stage.refused, host->last_message);
    if (p2_world_validate(host->world) != P2_OK) fail_msg("%s", host->last_message);
    host->allocator.is_exhausted = true;
    assert_ok(p2_world_destroy(host->world));
    assert_true(allocator_is_settled(&host->allocator));
    free(host);
}

host_t *host_playing(const char *scene, int32_t steps) {
    host_t *host = host_open(NULL);
    scene_t opening = *scene_named(scene);
    opening.steps = steps;
    scene_play(&opening, &host->stage, 0);
    return host;
}

void run_steps(p2_world_t *world, int32_t count) {
    for (int32_t i = 0; i < count; i++) assert_ok(p2_world_step(world, STEP));
}

p2_stats_t stats_of(const p2_world_t *world) {
    p2_stats_t stats;
    assert_ok(p2_world_get_stats(world, &stats, sizeof stats));
    return stats;
}

int32_t count_events(const p2_world_t *world, p2_event_type_t type, p2_event_t *found) {
    int32_t count = 0;
    for (int32_t i = 0; i < p2_world_event_count(world); i++) {
        p2_event_t event;
        assert_ok(p2_world_get_event(world, i, &event, sizeof event));
        if (event.type != type) continue;
        count++;
        if (found) *found = event;
    }
    return count;
}

bytes_t save_world(const p2_world_t *world) {
    bytes_t bytes = {0};
    p2_world_save(world, NULL, 0, &bytes.size);
    bytes.data = malloc(bytes.size);
    assert_ok(p2_world_save(world, bytes.data, bytes.size, &bytes.size));
    return bytes;
}
