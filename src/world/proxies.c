/* Keeping the broad phase and the move buffer true to an edit. */
#include "world/disturb.h"
#include "world/edit.h"

void p2_refilter_collider(p2_world_t *world, uint32_t collider) {
    p2_bits_add(&world->contacts.move_buffer, collider);
    p2_bits_add(&world->contacts.edited, collider);
}

void p2_refilter_body(p2_world_t *world, uint32_t body) {
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, body) {
        P2_EACH_COLLIDER(collider, &world->shapes, shape) p2_refilter_collider(world, collider);
    }
}

bool p2_copy_body_traits(p2_world_t *world, uint32_t shape) {
    uint32_t wanted = p2_traits_from_body(&world->bodies, &world->shapes, shape);
    if ((p2_first_collider(&world->shapes, shape)->traits & P2_TRAITS_FROM_BODY) == wanted) return false;
    P2_EACH_COLLIDER(collider, &world->shapes, shape) {
        uint32_t *traits = &p2_shapes_edit_collider(&world->shapes, collider)->traits;
        *traits = (*traits & ~(uint32_t)P2_TRAITS_FROM_BODY) | wanted;
    }
    return true;
}

void p2_insert_proxy(p2_world_t *world, uint32_t collider, bool is_new) {
    bool is_static = !(world->shapes.colliders.at[collider].traits & P2_COLLIDER_MOBILE);
    p2_broad_insert(&world->broad, collider, p2_resting_aabb(&world->scene, collider), is_static);
    p2_refilter_collider(world, collider);
    if (is_new) p2_bits_add(&world->contacts.replaced, collider);
}

void p2_remove_proxy(p2_world_t *world, uint32_t collider) {
    if (!p2_broad_has(&world->broad, collider)) return;
    p2_broad_remove(&world->broad, collider);
    p2_refilter_collider(world, collider);
}

void p2_insert_proxies_quietly(p2_world_t *world, uint32_t shape, bool is_new) {
    uint32_t body = world->shapes.all.at[shape].body, state = world->bodies.all.at[body].state;
    p2_copy_body_traits(world, shape);
    if (state & P2_IS_DISABLED) return;
    p2_wake(world, body);
    if (state & P2_IS_MOBILE) p2_bits_add(&world->bodies.dirty, body);
    P2_EACH_COLLIDER(collider, &world->shapes, shape) {
        if (world->shapes.colliders.at[collider].traits & P2_COLLIDER_KIND) break;
        p2_insert_proxy(world, collider, is_new);
    }
}

void p2_insert_proxies(p2_world_t *world, uint32_t shape, bool is_new) {
    p2_insert_proxies_quietly(world, shape, is_new);
    p2_wake_overlapped(world, shape);
}

void p2_remove_proxies(p2_world_t *world, uint32_t shape) {
    p2_wake(world, world->shapes.all.at[shape].body);
    p2_wake_supported(world, shape);
    p2_remove_proxies_quietly(world, shape);
}

void p2_remove_proxies_quietly(p2_world_t *world, uint32_t shape) {
    P2_EACH_COLLIDER(collider, &world->shapes, shape) p2_remove_proxy(world, collider);
}
