#include "world/world.h"

#include "world/edit.h"
#include "world/state.h"

void p2_world_derive(p2_world_t *world) {
    const p2_world_def_t *def = &world->def;
    world->units = p2_units(def->length_unit);
    /* In quanta, and few enough for 32 bits. */
    float cell = p2_min(def->cell_size * world->units.per_quantum, 1e9f);
    world->broad.cell_shift = cell > 2 ? p2_bit_width((uint32_t)cell - 1) : cell > 0;
    world->broad.wants_tree = def->broadphase == P2_BROADPHASE_QUADTREE;
}

bool p2_world_reserve_colliders(p2_world_t *world, uint32_t end, uint32_t more_static, uint32_t more_mobile) {
    p2_bits_t *sets[] = {&world->contacts.move_buffer, &world->contacts.edited, &world->contacts.replaced,
                         &world->broad.statics,        &world->broad.resting,   &world->broad.moving};
    return p2_bits_reserve_all(&world->heap, sets, P2_LENGTH(sets), end) &&
           p2_broad_reserve(&world->heap, &world->broad, end, more_static, more_mobile);
}

static bool start_threads(p2_world_t *world, const p2_world_def_t *def, p2_error_t *error) {
    const p2_world_def_t *old = &world->def;
    if (def->thread_count == old->thread_count && def->start_task == old->start_task &&
        def->finish_task == old->finish_task && def->task_context == old->task_context)
        return true;
    p2_thread_pool_t *threads = def->thread_count > 1 ? p2_thread_pool_create(&world->heap, def, error) : NULL;
    if (error->status) return false;
    p2_thread_pool_destroy(&world->heap, world->threads);
    world->threads = threads;
    world->tuner = (p2_tuner_t){0};
    return true;
}

static bool pair_rules_differ(const p2_world_def_t *a, const p2_world_def_t *b) {
    return a->friction_rule != b->friction_rule || a->restitution_rule != b->restitution_rule ||
           a->filter != b->filter || a->mix != b->mix || a->pre_solve != b->pre_solve;
}

bool p2_world_configure(p2_world_t *world, const p2_world_def_t *def, p2_error_t *error) {
    if (!start_threads(world, def, error)) return false;
    p2_world_def_t old = world->def;
    world->def = *def;
    world->def.struct_size = sizeof *def;
    if (!world->broad.simd || def->simd != old.simd) world->broad.simd = def->simd ? def->simd : p2_simd_best();
    p2_world_derive(world);
    bool remix = pair_rules_differ(def, &old);
    bool wake = !p2_same(def->gravity, old.gravity) || (def->flags & ~old.flags & P2_WORLD_NO_SLEEP) ||
                def->allowed_penetration < old.allowed_penetration;
    if (!remix && !wake) return true;
    P2_EACH_BIT(body, &world->bodies.slots.used) {
        if (!p2_can_move(&world->bodies.all.at[body])) continue;
        p2_wake(world, body);
        if (remix) p2_refilter_body(world, body);
    }
    return true;
}

p2_world_t *p2_world_new(const p2_world_def_t *def, p2_error_t *error) {
    p2_heap_t heap = {def->allocate, def->release, def->allocator_context, 0, 0};
    p2_world_t *world = p2_allocate(&heap, sizeof *world);
    if (!world) return p2_refuse_memory(error), NULL;
    memset(world, 0, sizeof *world);
    world->heap = heap;
    world->arena.heap = world->staging.heap = &world->heap;
    world->callbacks = &world->callback_depth;
    world->broad.shapes = &world->shapes;
    world->scene = (p2_scene_t){&world->bodies, &world->shapes, &world->broad, &world->units};
    world->rules = (p2_pair_rules_t){&world->scene, &world->def, &world->joints, &world->joints.slots.count,
                                     p2_joints_filter_collision};
    world->clock.interpolation = 1;
    if (!p2_world_configure(world, def, error) || !p2_bodies_reserve(&world->heap, &world->bodies, P2_GROUND + 1)) {
        p2_world_free(world);
        return p2_refuse_memory(error), NULL;
    }
    p2_bodies_reset(&world->bodies, p2_slots_take(&world->bodies.slots));
    return world;
}

void p2_world_free(p2_world_t *world) {
    p2_thread_pool_destroy(&world->heap, world->threads);
    p2_arena_free(&world->arena);
    p2_arena_free(&world->staging);
    P2_FREE(&world->heap, &world->awake_map);
    P2_FREE(&world->heap, &world->restored.bodies);
    p2_world_free_arrays(world);
    p2_heap_t heap = world->heap;
    p2_release(&heap, world, sizeof *world);
}
