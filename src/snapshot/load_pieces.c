/* The cache of convex pieces: their indices, which order the contacts, and their proxies, which decide the pairs. */
#include "snapshot/loading.h"
#include "world/edit.h"

/* Whether it was edited, and for a mobile piece its fat AABB. */
enum { STATIC_PROXY_WORDS = 1, MOBILE_PROXY_WORDS = 5 };

/* The bitmap is there so that the file's size bounds the highest index. */
void p2_begin_pieces(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_CACHE_PIECES];
    if (!stream) return;
    loader->keeps_pieces = true;
    loader->collider_end = 64 * p2_get_count(stream, 2, P2_MAX_OBJECTS / 64 + 1);
    stream->at += loader->collider_end / 8;
}

/* Each must be free, and they must differ. */
static bool mark_indices(p2_loader_t *loader, const uint32_t *indices, uint32_t count) {
    p2_bits_t *used = &loader->world->shapes.collider_slots.used;
    for (uint32_t i = 0; i < count; i++) {
        if (!p2_require(loader, indices[i] < loader->collider_end && !p2_bits_has(used, indices[i]),
                        "a piece's index is wrong"))
            return false;
        p2_bits_add(used, indices[i]);
    }
    return true;
}

/* Once a shape splits into another number of pieces than it did, it and all after it take the lowest free indices. */
bool p2_get_pieces(p2_loader_t *loader, uint32_t body, const p2_prepared_t *geometry, p2_saved_pieces_t *pieces) {
    p2_stream_t *stream = loader->sections[P2_CACHE_PIECES];
    *pieces = (p2_saved_pieces_t){0};
    if (!stream) return true;
    uint32_t state = loader->world->bodies.all.at[body].state, count = p2_get_count(stream, 1, P2_MAX_OBJECTS);
    uint32_t kinds = geometry->source.type == P2_GEOMETRY_TILES ? (uint32_t)geometry->source.kind_count : 0;
    if (!p2_require(loader, count > kinds, "a shape has too few pieces")) return false;
    int64_t words = state & P2_IS_DISABLED ? 0 : state & P2_IS_MOBILE ? MOBILE_PROXY_WORDS : STATIC_PROXY_WORDS;
    const uint32_t *indices = p2_get_array(loader, stream, count);
    const uint32_t *proxies = p2_get_array(loader, stream, words * (count - kinds));
    if (!indices || loader->error->status) return false;
    loader->keeps_pieces &= count == geometry->collider_count;
    if (!loader->keeps_pieces) return true;
    *pieces = (p2_saved_pieces_t){indices, proxies};
    return mark_indices(loader, indices, count);
}

static bool is_in_range(p2_aabb_t aabb) {
    const p2_aabb_t range = {-P2_MAX_QUANTA, -P2_MAX_QUANTA, P2_MAX_QUANTA, P2_MAX_QUANTA};
    return aabb.min_x <= aabb.max_x && aabb.min_y <= aabb.max_y && p2_aabb_contains(range, aabb);
}

/* The saved AABB is kept if it holds the collider. A new one covers no motion, so the next step must refit it. */
static p2_aabb_t fat_aabb(p2_world_t *world, uint32_t collider, const uint32_t *proxy) {
    if (proxy) {
        p2_aabb_t saved,
            tight = p2_aabb_around(&world->units, p2_part_bounds(&world->scene, (p2_part_t){collider, P2_NONE}));
        memcpy(&saved, proxy + 1, sizeof saved);
        if (is_in_range(saved) && p2_aabb_contains(saved, tight)) return saved;
    }
    uint32_t body = world->shapes.colliders.at[collider].body;
    if (p2_bits_has(&world->bodies.awake, body)) p2_bits_add(&world->bodies.dirty, body);
    return p2_resting_aabb(&world->scene, collider);
}

void p2_restore_proxies(p2_world_t *world, uint32_t shape, const uint32_t *proxies) {
    P2_EACH_COLLIDER(collider, &world->shapes, shape) {
        uint32_t traits = world->shapes.colliders.at[collider].traits;
        if (traits & P2_COLLIDER_KIND) break;
        bool mobile = traits & P2_COLLIDER_MOBILE;
        p2_aabb_t aabb = mobile ? fat_aabb(world, collider, proxies) : p2_resting_aabb(&world->scene, collider);
        p2_broad_insert(&world->broad, collider, aabb, !mobile);
        if (mobile) p2_bits_add(&world->contacts.move_buffer, collider);
        if (!proxies) continue;
        if (*proxies) p2_refilter_collider(world, collider);
        if (*proxies & P2_SAVED_REPLACED) p2_bits_add(&world->contacts.replaced, collider);
        proxies += mobile ? MOBILE_PROXY_WORDS : STATIC_PROXY_WORDS;
    }
}
