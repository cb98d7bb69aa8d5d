/* The solver's cache. Without it, islands choose their solver again, and the direct one starts cold. */
#include "snapshot/loading.h"

static bool load_usual_step(p2_loader_t *loader, p2_stream_t *stream) {
    p2_clock_t *clock = &loader->world->clock;
    p2_stream_record(stream, P2_RECORD_SOLVER_CLOCK, clock);
    return p2_require(loader, p2_within(clock->usual_dt, 0, P2_MAX_STEP), "the usual step is impossible");
}

static bool load_awake_islands(p2_loader_t *loader, p2_stream_t *stream) {
    p2_bodies_t *bodies = &loader->world->bodies;
    P2_EACH_BIT(body, &bodies->slots.used) {
        if (body == P2_GROUND) continue;
        uint32_t hold = p2_get(stream);
        if (!p2_require(loader, hold <= P2_HOLD_BITS >> P2_HOLD_SHIFT, "a body's hold is impossible")) return false;
        p2_bodies_edit(bodies, body)->state |= hold << P2_HOLD_SHIFT;
        bodies->details.at[body].island_key = p2_get(stream);
        p2_stream_floats(stream, &bodies->details.at[body].settling, 2);
    }
    return true;
}

static bool load_warm_starts(p2_loader_t *loader, p2_stream_t *stream) {
    p2_joints_t *joints = &loader->world->joints;
    P2_EACH_BIT(index, &joints->slots.used) {
        p2_saved_joint_t saved = {.joint = joints->all.at[index], .cache = joints->caches.at[index]};
        p2_stream_record(stream, P2_RECORD_SOLVER_JOINT, &saved);
        if (!p2_require(loader, p2_within(saved.cache.softening, 0, 1), "a joint's softening is impossible"))
            return false;
        joints->all.at[index] = saved.joint, joints->caches.at[index] = saved.cache;
    }
    return !loader->error->status;
}

bool p2_load_solver(p2_loader_t *loader) {
    p2_stream_t *stream = loader->sections[P2_CACHE_SOLVER];
    if (stream)
        return load_usual_step(loader, stream) && load_awake_islands(loader, stream) &&
               load_warm_starts(loader, stream);
    /* The horizon is the last step's length, or 0. It keeps a short first step from stiffening what bears a load. */
    p2_world_t *world = loader->world;
    world->clock.usual_dt = p2_min(world->clock.horizon, world->def.fixed_step);
    return true;
}
