/* A world to test with. */
#ifndef P2D_TESTS_HARNESS_H
#define P2D_TESTS_HARNESS_H

#include "allocator.h"
#include "check.h"
#include "digest.h"
#include "exhibits.h"
#include "scenes.h"

#define STEP (1.0f / 60)

/* A world with the scenes' callbacks, the awkward allocator, and a record of refusals. */
typedef struct host_t {
    p2_world_t *world;
    stage_t stage;
    allocator_t allocator;
    int32_t error_count;
    p2_status_t last_status;
    char last_message[512];
} host_t;

/* Points the def's allocator and error callback at the host. */
void host_install(host_t *host, p2_world_def_t *def);
/* A null def means scene_world_def(). */
host_t *host_open(const p2_world_def_t *def);
/* Checks that no call of a scene was refused, that the world is sound, and that destroying it leaks nothing. */
void host_close(host_t *host);
/* Opens a host, and plays that many steps of the scene in it. */
host_t *host_playing(const char *scene, int32_t steps);

void run_steps(p2_world_t *world, int32_t count);
p2_stats_t stats_of(const p2_world_t *world);
/* How many of the last events have the type. The last of them goes to `found`, which may be null. */
int32_t count_events(const p2_world_t *world, p2_event_type_t type, p2_event_t *found);

typedef struct bytes_t {
    uint8_t *data; /* From malloc, with no byte to spare. */
    size_t size;
} bytes_t;

bytes_t save_world(const p2_world_t *world);

#endif
