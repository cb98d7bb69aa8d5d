#include "body/margin_lanes.h"
#include "narrowphase/hull_lanes.h"

#define SLACK 0.04f      /* of a collider's thickness, added all round a new box */
#define STEPS_AHEAD 2.0f /* that a new box also covers, */
#define MOST_AHEAD 0.75f /* up to this many thicknesses */
#define LOOSEST 1.5f     /* a box is renewed once its perimeter is this many times a new one's */

typedef struct {
    vec lower, upper;
} extent;

P2_INLINE extent grown(extent e, vf margin) {
    return (extent){{sub(e.lower.x, margin), sub(e.lower.y, margin)}, {add(e.upper.x, margin), add(e.upper.y, margin)}};
}

P2_INLINE extent swept(extent e, vec travel) {
    return (extent){{add(e.lower.x, least(travel.x, zero())), add(e.lower.y, least(travel.y, zero()))},
                    {add(e.upper.x, most(travel.x, zero())), add(e.upper.y, most(travel.y, zero()))}};
}

/* Of the points about the centre of mass, as they are and while they turn by up to `turn`. */
P2_INLINE extent extent_of(const hull_lanes *hull, vf turn) {
    extent e = {hull->points[0], hull->points[0]};
    for (uint32_t i = 1; i < hull->most; i++) {
        vec point = hull->points[i];
        e = (extent){{least(point.x, e.lower.x), least(point.y, e.lower.y)},
                     {most(point.x, e.upper.x), most(point.y, e.upper.y)}};
    }
    vec farthest = {most(neg(e.lower.x), e.upper.x), most(neg(e.lower.y), e.upper.y)};
    return grown(e, plus(hull->radius, length(farthest), least(magnitude(turn), splat(1))));
}

/* `outward` is -0.5 to round down and 0.5 to round up. The clamp keeps boxes within P2_MAX_QUANTA. */
P2_INLINE vf edge(vf origin, vf offset, float outward, float per_quantum) {
    vf quanta = within(plus(splat(outward), offset, splat(per_quantum)), splat(4.5e7f));
    vf small = within(quanta, splat(4e6f));
    vf excess = sub(quanta, small);
    vi whole = to_int(plus(add(rounded(small), excess), magnitude(excess), splat(2e-4f * outward)));
    vf sum = as_float(add_i(as_int(origin), whole));
    vf low = as_float(splat_i(-P2_MAX_QUANTA)), high = as_float(splat_i(P2_MAX_QUANTA));
    return pick(below_i(as_int(sum), as_int(low)), low, pick(below_i(as_int(high), as_int(sum)), high, sum));
}

P2_INLINE quad box_of(extent e, quad place, float per_quantum) {
    vec lower = vec_add(e.lower, zw(place)), upper = vec_add(e.upper, zw(place));
    return (quad){edge(place.x, lower.x, -0.5f, per_quantum), edge(place.y, lower.y, -0.5f, per_quantum),
                  edge(place.x, upper.x, 0.5f, per_quantum), edge(place.y, upper.y, 0.5f, per_quantum)};
}

P2_INLINE extent extent_from(quad box, quad place, float quantum) {
    return (extent){vec_sub(quanta_between(place, box, quantum), zw(place)),
                    vec_sub(quanta_between(place, (quad){box.z, box.w, box.z, box.w}, quantum), zw(place))};
}

P2_INLINE vf half_perimeter(extent e) { return add(sub(e.upper.x, e.lower.x), sub(e.upper.y, e.lower.y)); }

P2_INLINE vm sticks_out(extent inner, extent outer) {
    return either(either(below(inner.lower.x, outer.lower.x), below(inner.lower.y, outer.lower.y)),
                  either(above(inner.upper.x, outer.upper.x), above(inner.upper.y, outer.upper.y)));
}

static bool update(const p2_bounds_job_t *job, uint32_t begin, uint32_t end) {
    const p2_collider_t *colliders = job->shapes->colliders.at;
    const p2_body_t *bodies = job->bodies->all.at;
    p2_units_t units = job->units;
    bool changed = false;
    for (uint32_t first = begin; first < end; first += LANES) {
        uint32_t index[LANES], body[LANES];
        read_list(index, job->colliders, first, end);
        quad head = gather(colliders, first_point, index), where = gather(colliders, points, index);
        store(body, where.z);
        quad place = gather(bodies, place, body), pose = gather(bodies, rotation, body),
             motion = gather(bodies, velocity, body);
        hull_lanes hull;
        load_hull(&hull, job->shapes->pool.units.at, head, where, &(frame_lanes){xy(pose), zw(pose), {zero(), zero()}});

        vf thickness = head.w, most_ahead = times(thickness, MOST_AHEAD);
        vf margin = times(margin_for(thickness, units.metre), 0.5f);
        vec travel = vec_scale(xy(motion), splat(job->horizon));
        vec ahead = {within(times(travel.x, STEPS_AHEAD), most_ahead),
                     within(times(travel.y, STEPS_AHEAD), most_ahead)};
        extent needed = swept(grown(extent_of(&hull, times(motion.z, job->horizon)), margin), travel);
        extent roomy = swept(grown(needed, times(thickness, SLACK)), ahead);

        quad box = gather(job->proxies, box, index);
        extent held = extent_from(box, place, units.quantum);
        vm too_loose =
            above(half_perimeter(held), plus(splat(4 * units.quantum), half_perimeter(roomy), splat(LOOSEST)));
        vm renew = either(sticks_out(needed, held), too_loose);
        if (job->pairs_found) scatter(job->proxies, old, index, box);
        if (!any(renew)) continue;
        quad fresh = box_of(roomy, place, units.per_quantum);
        scatter(job->proxies, box, index, quad_pick(renew, fresh, box));
        changed = true;
    }
    return changed;
}

const p2_bounds_kernels_t P2_KERNEL(p2_bounds_kernels) = {update};
