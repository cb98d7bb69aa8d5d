#include "loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct owned_t {
    struct owned_t *next;
    void *block;
    void (*release)(void *);
} owned_t;

void loader_at(loader_t *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(loader->place, sizeof loader->place, format, arguments);
    va_end(arguments);
}

static void report(const loader_t *loader, const char *verdict, const char *format, va_list arguments) {
    char reason[512];
    char message[2048];
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    (void)snprintf(message, sizeof message, "%s: %s: %s %s", loader->path, loader->place, verdict, reason);
    loader->log(message);
}

void loader_skip(const loader_t *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(loader, "skipped", format, arguments);
    va_end(arguments);
}

void loader_refuse(loader_t *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(loader, "refused:", format, arguments);
    va_end(arguments);
    longjmp(loader->on_refusal, 1);
}

void loader_check(loader_t *loader, p2_status_t status) {
    if (status != P2_OK) loader_refuse(loader, "libp2d gave %s", p2_status_name(status));
}

void *loader_own(loader_t *loader, void *block, void (*release)(void *)) {
    owned_t *owned = block ? malloc(sizeof *owned) : NULL;
    if (!owned) {
        release(block);
        loader_refuse(loader, "out of memory");
    }
    *owned = (owned_t){loader->owned, block, release};
    loader->owned = owned;
    return block;
}

void *loader_allocate(loader_t *loader, size_t count, size_t size) {
    return loader_own(loader, calloc(count ? count : 1, size), free);
}

void loader_release(loader_t *loader) {
    while (loader->owned) {
        owned_t *owned = loader->owned;
        loader->owned = owned->next;
        owned->release(owned->block);
        free(owned);
    }
}

p2_point_t loader_to_world(const loader_t *loader, p2_point_t pixels) {
    return p2_point(pixels.x / loader->tile_height, -pixels.y / loader->tile_height);
}

p2_body_id loader_add_body(loader_t *loader, p2_body_type_t type, p2_point_t position) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.position = position;
    p2_body_id body;
    loader_check(loader, p2_body_create(loader->level->world, &def, &body));
    return body;
}

p2_shape_id loader_add_shape(loader_t *loader, p2_body_id body, role_t role, p2_shape_def_t def,
                             const p2_geometry_t *geometry) {
    level_t *level = loader->level;
    def.category = def.user_data = role;
    p2_shape_id shape;
    loader_check(loader, p2_shape_create(level->world, body, &def, geometry, &shape));
    level->bounds = p2_bounds_union(level->bounds, p2_shape_bounds(level->world, shape));
    return shape;
}
