/* What the parts of the Tiled loader share. A refusal jumps back to level_load(), which frees all that the loader
 * owns, so no part checks results or cleans up. */
#ifndef PLATFORMER_LOADER_H
#define PLATFORMER_LOADER_H

#include "level.h"

#include <setjmp.h>

#ifdef __GNUC__
#define LIKE_PRINTF __attribute__((format(printf, 2, 3)))
#else
#define LIKE_PRINTF
#endif

typedef struct loader_t {
    level_t *level;
    level_log_fn *log;
    const char *path; /* Of the file being read. */
    char place[256];  /* In that file, for messages. */
    int tile_width;   /* In pixels. */
    int tile_height;  /* In pixels: one metre. */
    int tileset_count;
    struct tileset_t *tilesets;
    struct owned_t *owned;
    jmp_buf on_refusal;
} loader_t;

/* Names the part of the file that later messages are about. */
void loader_at(loader_t *loader, const char *format, ...) LIKE_PRINTF;
void loader_skip(const loader_t *loader, const char *format, ...) LIKE_PRINTF;
_Noreturn void loader_refuse(loader_t *loader, const char *format, ...) LIKE_PRINTF;
/* Refuses the map unless libp2d accepted a call. */
void loader_check(loader_t *loader, p2_status_t status);

/* Keeps a block until loader_release(). A null block means that memory ran out. */
void *loader_own(loader_t *loader, void *block, void (*release)(void *));
/* Returns zeroed memory that the loader owns. */
void *loader_allocate(loader_t *loader, size_t count, size_t size);
void loader_release(loader_t *loader);

/* Where a point of the map, in pixels with y down, is in the world. */
p2_point_t loader_to_world(const loader_t *loader, p2_point_t pixels);
p2_body_id loader_add_body(loader_t *loader, p2_body_type_t type, p2_point_t position);
p2_shape_id loader_add_shape(loader_t *loader, p2_body_id body, role_t role, p2_shape_def_t def,
                             const p2_geometry_t *geometry);

#endif
