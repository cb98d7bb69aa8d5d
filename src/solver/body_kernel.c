/* Bodies into slots, through the sub-steps, and back. */
#include "math/lanes.h"
#include "solver/stage.h"

#define FAST 0.4f /* of a body's size in one step: more could take its centre through a wall */

enum { AHEAD = 16 };
enum { LAPSING = P2_IS_AS_GIVEN | P2_EFFORT_BITS }; /* flags that a step clears, with the forces */

P2_INLINE vm is_finite(vf a) { return below(magnitude(a), splat(3e38f)); }

P2_INLINE vf speed_cap(const p2_solver_settings_t *settings, vf own) {
    return pick(above(own, zero()), least(own, splat(settings->max_speed)), splat(settings->max_speed));
}

P2_INLINE vec capped(vec v, vf cap) {
    if (every(below(dot(v, v), times(mul(cap, cap), 0.99f)))) return v;
    v = (vec){within(v.x, splat(1e18f)), within(v.y, splat(1e18f))};
    vf size = length(v);
    return vec_pick(above(size, cap), vec_scale(v, over(cap, most(size, splat(1e-20f)))), v);
}

/* 1 - exp(-x), to second order, and never over 1. */
P2_INLINE vf decay(vf x) {
    vf growth = plus(x, x, times(x, 0.5f));
    return over(growth, add(splat(1), growth));
}

P2_INLINE vf kicked(vf velocity, vf kick, vf drag, float share) {
    return plus(velocity, minus(kick, drag, velocity), splat(share));
}

P2_INLINE quad all_zero(void) { return (quad){zero(), zero(), zero(), zero()}; }

/* A pack's bodies may lie anywhere. Each record is two cache lines. */
P2_INLINE void prefetch_bodies(const p2_body_t *bodies, const uint32_t *index) {
    P2_EACH_LANE(lane) P2_PREFETCH(&bodies[index[lane]].place), P2_PREFETCH(&bodies[index[lane]].center);
}

static void load_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    const p2_slot_arrays_t *slots = &stage->slots;
    const p2_solver_settings_t *settings = stage->settings;
    float h = stage->pass.h, share = stage->pass.share;
    (void)worker;
    for (uint32_t first = stage->first + begin; first < stage->first + end; first += LANES) {
        const uint32_t *body = slots->bodies + first;
        if (first + AHEAD + LANES <= stage->first + end) prefetch_bodies(stage->bodies, body + AHEAD);
        quad v = gather(stage->bodies, velocity, body), mass = gather(stage->bodies, inverse_mass, body);
        quad force = gather(stage->bodies, force, body), limits = gather(stage->bodies, linear_damping, body);
        vm dynamic = has_flag(limits.w, P2_IS_DYNAMIC);
        vec pull = {only(above(mass.x, zero()), plus(times(force.w, settings->gravity.x), force.x, mass.x)),
                    only(above(mass.y, zero()), plus(times(force.w, settings->gravity.y), force.y, mass.y))};
        vf twist = only(above(mass.z, zero()), mul(force.z, mass.z)), cap = speed_cap(settings, limits.z);
        vm sound = both(both(is_finite(pull.x), is_finite(pull.y)), is_finite(twist));

        vec velocity = capped(xy(v), cap), push = capped(vec_scale(pull, splat(h)), cap);
        quad kick = quad_pick(sound, (quad){push.x, push.y, within(times(twist, h), splat((float)P2_MAX_SPIN)), zero()},
                              all_zero());
        quad drag = all_zero();
        if (slots->drag) {
            drag.x = drag.y = only(dynamic, decay(times(limits.x, h)));
            drag.z = only(dynamic, decay(times(limits.y, h)));
            scatter_run(slots->drag + first, drag);
        }
        quad base = {kicked(velocity.x, kick.x, drag.x, share), kicked(velocity.y, kick.y, drag.y, share),
                     kicked(v.z, kick.z, drag.z, share), zero()};
        base = quad_pick(sound, base, all_zero());
        mass.w = only(dynamic, over(splat(1), mass.w));
        scatter_run(slots->mass + first, quad_pick(sound, mass, (quad){zero(), zero(), zero(), splat(-1)}));
        scatter_run(slots->kick + first, kick);
        scatter_run(slots->base + first, base);
    }
    size_t first = stage->first + begin, bytes = (end - begin) * sizeof(p2_spatial_t);
    memcpy(slots->velocity + first, slots->base + first, bytes);
    memset(slots->moved + first, 0, bytes);
}

/* Drifts with the velocity that the last pass left, then starts the stage's pass, if there is one. */
static void integrate(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    p2_pass_t pass = stage->pass;
    size_t first = stage->first + begin, count = 4 * (size_t)(end - begin);
    float *velocity = (float *)(stage->slots.velocity + first), *base = (float *)(stage->slots.base + first);
    float *moved = (float *)(stage->slots.moved + first);
    const float *kick = (float *)(stage->slots.kick + first),
                *drag = stage->slots.drag ? (float *)(stage->slots.drag + first) : NULL;
    (void)worker;
    vf h = splat(pass.h);
    if (pass.share == 1 && pass.carry == 1 && !drag) {
        for (size_t i = 0; i < count; i += LANES) {
            vf v = load(velocity + i), next = add(v, load(kick + i));
            store(moved + i, plus(load(moved + i), v, h));
            store(velocity + i, add(next, sub(v, load(base + i))));
            store(base + i, next);
        }
        return;
    }
    for (size_t i = 0; i < count; i += LANES) {
        vf v = load(velocity + i);
        store(moved + i, plus(load(moved + i), v, h));
        if (pass.share == 0) continue;
        vf next = kicked(v, load(kick + i), drag ? load(drag + i) : zero(), pass.share);
        store(velocity + i, plus(next, sub(v, load(base + i)), splat(pass.carry)));
        store(base + i, next);
    }
}

typedef struct {
    quad place, pose, angle;
} stance_t;

P2_INLINE void carry_quanta(vf *whole, vf *rest, vf step, const p2_units_t *units) {
    vf sum = add(*rest, step);
    vi quanta = to_int(times(sum, units->per_quantum));
    *whole = as_float(add_i(as_int(*whole), quanta));
    *rest = snapped(minus(sum, to_float(quanta), splat(units->quantum)));
}

P2_INLINE stance_t advanced(const p2_stage_t *stage, const uint32_t *body, vec step, vf turn) {
    stance_t s = {gather(stage->bodies, place, body), all_zero(), gather(stage->bodies, center, body)};
    carry_quanta(&s.place.x, &s.place.z, step.x, &stage->settings->units);
    carry_quanta(&s.place.y, &s.place.w, step.y, &stage->settings->units);
    vf angle = add(s.angle.z, turn),
       turns = only(above(magnitude(angle), splat(P2_PI)), rounded(times(angle, (float)(1 / P2_TURN))));
    s.angle.z = snapped(minus(minus(angle, turns, splat(6.28125f)), turns, splat(1.93530718e-3f)));
    s.angle.w = add(s.angle.w, turns);
    vec rotation = rotation_by(s.angle.z), to_origin = vec_neg(rotate(rotation, xy(s.angle)));
    s.pose = (quad){rotation.x, rotation.y, to_origin.x, to_origin.y};
    return s;
}

P2_INLINE vm is_beyond(vf whole, vf offset, const p2_units_t *units) {
    int32_t limit = (int32_t)(P2_MAX_COORDINATE * (double)units->metre * (double)units->per_quantum);
    vi origin = add_i(as_int(whole), to_int(times(offset, units->per_quantum)));
    return either(below_i(splat_i(limit), origin), below_i(origin, splat_i(-limit)));
}

/* Time spent slower than the sleep speed. A kinematic body rests only if it is quite still. */
P2_INLINE vf rest_time(const p2_solver_settings_t *settings, vf flags, vf so_far, vf speed) {
    vm slow = at_most(speed, only(has_flag(flags, P2_IS_DYNAMIC), splat(settings->sleep_speed)));
    return only(unless(slow, has_flag(flags, P2_BODY_NO_SLEEP | P2_HAS_TARGET | P2_IS_CHARACTER)),
                add(so_far, splat(settings->dt)));
}

/* A faulty body keeps the pose and velocity that it had. */
P2_INLINE void put_back(const p2_stage_t *stage, const uint32_t *index, vm faulty, stance_t *stance, quad *velocity) {
    const offsets bodies = offsets_in(stage->bodies, index);
    const uint32_t *body = bodies.at;
    stance->place = quad_pick(faulty, shared_gather(stage->bodies, place, body), stance->place);
    stance->pose = quad_pick(faulty, shared_gather(stage->bodies, rotation, body), stance->pose);
    stance->angle = quad_pick(faulty, shared_gather(stage->bodies, center, body), stance->angle);
    *velocity = quad_pick(faulty, shared_gather(stage->bodies, velocity, body), *velocity);
}

P2_INLINE void store_batch(const p2_stage_t *stage, const uint32_t *slot, const uint32_t *body) {
    const p2_solver_settings_t *settings = stage->settings;
    quad v = gather(stage->slots.velocity, x, slot), moved = gather(stage->slots.moved, x, slot);
    quad limits = gather(stage->bodies, linear_damping, body), force = gather(stage->bodies, force, body);
    quad start = gather(stage->bodies, velocity, body);
    vf inverse_size = gather(stage->slots.mass, x, slot).w, reach = start.w;
    vf sum = add(add(add(magnitude(v.x), magnitude(v.y)), add(magnitude(moved.x), magnitude(moved.y))),
                 add(magnitude(v.z), magnitude(moved.z)));
    vm sound = unless(is_finite(sum), below(inverse_size, zero())), unsound = unless(at_most(zero(), zero()), sound);

    vf cap = speed_cap(settings, limits.z);
    vec velocity = capped(xy(v), cap), step = capped(xy(moved), times(cap, 1.00001f * settings->dt));
    vf turn = within(moved.z, splat((float)P2_MAX_SPIN * settings->dt));
    v = (quad){snapped(velocity.x), snapped(velocity.y), snapped(within(v.z, splat((float)P2_MAX_SPIN))), reach};
    stance_t stance = advanced(stage, body, step, turn);
    vm astray = either(is_beyond(stance.place.x, stance.pose.z, &settings->units),
                       is_beyond(stance.place.y, stance.pose.w, &settings->units));
    vf rim = pick(above(reach, zero()), reach, splat(settings->units.metre)); /* a bare axle turns all the same */
    vf distance = length(step), speed = plus(length(xy(v)), magnitude(v.z), rim);
    speed = most(speed, times(plus(distance, magnitude(turn), rim), 1 / settings->dt));
    moved = (quad){snapped(step.x), snapped(step.y), snapped(turn),
                   rest_time(settings, limits.w, gather(stage->bodies, moved, body).w, speed)};

    /* Turning about a distant centre carries a thin shape as far as moving would. */
    vf lopsided = most(sub(mul(reach, inverse_size), splat(1)), zero());
    vm fast = above(plus(mul(distance, inverse_size), magnitude(turn), lopsided), splat(FAST)),
       faulty = either(unsound, astray);
    if (any(fast)) p2_note(stage, slot, lane_bits(fast), P2_NOTE_AT_RISK);
    vec surprise = vec_scale(vec_plus(step, xy(start), splat(-settings->dt)), inverse_size);
    vm deflected = above(dot(surprise, surprise), splat(FAST * FAST));
    if (any(deflected)) p2_note(stage, slot, lane_bits(deflected), P2_NOTE_DEFLECTED);
    if (any(faulty)) {
        p2_note(stage, slot, lane_bits(astray), P2_NOTE_OUT_OF_RANGE);
        p2_note(stage, slot, lane_bits(unsound), P2_NOTE_NOT_FINITE);
        put_back(stage, body, faulty, &stance, &v);
        moved = quad_pick(faulty, all_zero(), moved);
    }
    scatter(stage->bodies, place, body, stance.place);
    scatter(stage->bodies, rotation, body, stance.pose);
    scatter(stage->bodies, velocity, body, v);
    scatter(stage->bodies, center, body, stance.angle);
    scatter(stage->bodies, moved, body, moved);
    vm forced = unless(at_most(zero(), zero()),
                       at_most(add(add(magnitude(force.x), magnitude(force.y)), magnitude(force.z)), zero()));
    for (uint32_t lanes = lane_bits(unless(either(forced, has_flag(limits.w, LAPSING)), faulty)); lanes;
         lanes &= lanes - 1) {
        p2_body_t *record = &stage->bodies[body[p2_lowest_bit(lanes)]];
        record->force = p2_vec2(0, 0), record->torque = 0;
        record->flags &= ~(uint32_t)LAPSING;
    }
}

static void store_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_stage_t *stage = context;
    (void)worker;
    for (uint32_t first = stage->first + begin; first < stage->first + end; first += LANES) {
        uint32_t slot[LANES], body[LANES];
        count_from(slot, first, stage->first + end);
        read_list(body, stage->slots.bodies, first, stage->first + end);
        store_batch(stage, slot, body);
    }
}

const p2_body_kernels_t P2_KERNEL(p2_body_kernels) = {load_bodies, integrate, store_bodies};
