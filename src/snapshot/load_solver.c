/* The solver's cache. Without it, islands choose their solver again, and the direct one starts cold. */
#include "snapshot/loading.h"

#include "body/mass.h"

static bool load_usual_step(p2_loader_t *loader, p2_stream_t *stream) {
    p2_clock_t *clock = &loader->world->clock;
    p2_stream_record(stream, P2_RECORD_SOLVER_CLOCK, clock);
    return p2_require(loader, p2_within(clock->usual_dt, 0, P2_MAX_STEP), "the usual step is impossible");
}

static bool load_running_mass(p2_loader_t *loader, p2_stream_t *stream, uint32_t body) {
    p2_world_t *world = loader->world;
    if (!p2_pool_reserve(&world->heap, &world->shapes.pool, P2_RUNNING_MASS_UNITS))
        return p2_refuse_memory(loader->error);
    p2_running_mass_t *running = p2_edit_running_mass(&world->bodies, &world->shapes, body);
    p2_stream_record(stream, P2_RECORD_RUNNING_MASS, running);
    const p2_mass_sum_t *sum = &running->sum;
    bool is_valid = sum->mass >= 0 && sum->mass <= running->max_mass && running->max_mass < 1e100 &&
                    sum->inertia >= 0 && sum->inertia <= running->max_inertia && running->max_inertia < 1e100 &&
                    running->travel >= 0 &&
                    p2_wide_length(sum->center) <= 2 * P2_MAX_EXTENT * (double)world->units.metre &&
                    running->is_uniform <= 1 && (world->bodies.all.at[body].state & P2_IS_MOBILE);
    return p2_require(loader, !running->edits_left || is_valid, "a body's running mass is impossible");
}

static bool load_lent_mass(p2_loader_t *loader, p2_stream_t *stream, uint32_t body) {
    p2_bodies_t *bodies = &loader->world->bodies;
    p2_lent_t *lent = &bodies->details.at[body].lent;
    p2_stream_floats(stream, lent, 2);
    p2_bodies_edit(bodies, body)->state |= P2_HAS_LENT_MASS;
    return p2_require(
        loader, p2_within(lent->mass, 0, (double)P2_MAX_LENT_MASS) && p2_within(lent->inertia, 0, (double)P2_HUGE),
        "a body's lent mass is impossible");
}

static bool load_body_caches(p2_loader_t *loader, p2_stream_t *stream) {
    p2_bodies_t *bodies = &loader->world->bodies;
    P2_EACH_BIT(body, &bodies->slots.used) {
        if (body == P2_GROUND) continue;
        uint32_t word = p2_get(stream), hold = word & ~(uint32_t)(P2_SAVED_RUNNING_MASS | P2_SAVED_LENT_MASS |
                                                                  P2_SAVED_CRUSHED | P2_SAVED_IN_LARGE_ISLAND);
        if (!p2_require(loader, hold <= P2_HOLD_BITS >> P2_HOLD_SHIFT, "a body's hold is impossible")) return false;
        p2_bodies_edit(bodies, body)->state |= hold << P2_HOLD_SHIFT |
                                               p2_flag_if(word & P2_SAVED_CRUSHED, P2_WAS_CRUSHED) |
                                               p2_flag_if(word & P2_SAVED_IN_LARGE_ISLAND, P2_IS_IN_LARGE_ISLAND);
        bodies->details.at[body].island_key = p2_get(stream);
        p2_stream_floats(stream, &bodies->details.at[body].settling, 2);
        if ((word & P2_SAVED_RUNNING_MASS) && !load_running_mass(loader, stream, body)) return false;
        if ((word & P2_SAVED_LENT_MASS) && !load_lent_mass(loader, stream, body)) return false;
    }
    return true;
}

static bool load_warm_starts(p2_loader_t *loader, p2_stream_t *stream) {
    p2_joints_t *joints = &loader->world->joints;
    P2_EACH_BIT(index, &joints->slots.used) {
        p2_saved_joint_t saved = {.joint = joints->all.at[index], .cache = joints->caches.at[index]};
        p2_stream_record(stream, P2_RECORD_SOLVER_JOINT, &saved);
        joints->all.at[index] = saved.joint, joints->caches.at[index] = saved.cache;
    }
    return !loader->error->status;
}

bool p2_load_solver(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_CACHE_SOLVER];
    if (stream)
        return load_usual_step(loader, stream) && load_body_caches(loader, stream) && load_warm_starts(loader, stream);
    /* The horizon is the last step's length, or 0. It keeps a short first step from stiffening what bears a load. */
    p2_world_t *world = loader->world;
    world->clock.usual_dt = p2_min(world->clock.horizon, world->def.fixed_step);
    return true;
}
