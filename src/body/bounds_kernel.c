#include "body/body_lanes.h"
#include "narrowphase/hull_lanes.h"

/* These four trade the searches that a new AABB costs against the idle pairs that a large one finds. */
#define SLACK 0.04f      /* of a collider's thickness, added all round a new AABB */
#define STEPS_AHEAD 2.0f /* that a new AABB also covers, */
#define MAX_AHEAD 0.75f  /* up to this many thicknesses */
#define LOOSEST 1.5f     /* an AABB is renewed once its perimeter is this many times a new one's */

typedef struct {
    vec lower, upper;
} extent;

P2_INLINE extent grown(extent e, vf margin) {
    return (extent){{sub(e.lower.x, margin), sub(e.lower.y, margin)}, {add(e.upper.x, margin), add(e.upper.y, margin)}};
}

P2_INLINE extent swept(extent e, vec travel) {
    return (extent){{add(e.lower.x, vmin(travel.x, zero())), add(e.lower.y, vmin(travel.y, zero()))},
                    {add(e.upper.x, vmax(travel.x, zero())), add(e.upper.y, vmax(travel.y, zero()))}};
}

/* Of the points about the centre of mass, as they are and while they turn by up to `turn`, or one radian. */
P2_INLINE extent extent_of(const hull_lanes *hull, vf turn) {
    extent e = {hull->points[0], hull->points[0]};
    for (uint32_t i = 1; i < hull->max_count; i++) {
        vec point = hull->points[i];
        e = (extent){{vmin(point.x, e.lower.x), vmin(point.y, e.lower.y)},
                     {vmax(point.x, e.upper.x), vmax(point.y, e.upper.y)}};
    }
    vec farthest = {vmax(neg(e.lower.x), e.upper.x), vmax(neg(e.lower.y), e.upper.y)};
    return grown(e, mul_add(hull->radius, length(farthest), vmin(vabs(turn), splat(1))));
}

/* One side of an AABB, in quanta. `outward` is -0.5 to round down and 0.5 to round up. The offset is held to 4.5e7
 * quanta, about what P2_MAX_QUANTA leaves beyond P2_MAX_COORDINATE, so the sum fits in 32 bits. rounded() needs less
 * than 2^22, so what is over 4e6 is instead moved out by 1e-4 of itself, which is more than a float's error. */
P2_INLINE vi quantize(vi origin, vf offset, float outward, float per_quantum) {
    vf quanta = clamp_abs(mul_add(splat(outward), offset, splat(per_quantum)), splat(4.5e7f));
    vf small = clamp_abs(quanta, splat(4e6f));
    vf excess = sub(quanta, small);
    vi sum = add_i(origin, to_int(mul_add(add(rounded(small), excess), vabs(excess), splat(2e-4f * outward))));
    vi low = splat_i(-P2_MAX_QUANTA), high = splat_i(P2_MAX_QUANTA);
    return select_i(less_i(sum, low), low, select_i(less_i(high, sum), high, sum));
}

P2_INLINE aabb_lanes aabb_of(extent e, position_lanes center, float per_quantum) {
    vec lower = vec_add(e.lower, center.remainder), upper = vec_add(e.upper, center.remainder);
    return (aabb_lanes){quantize(center.x, lower.x, -0.5f, per_quantum),
                        quantize(center.y, lower.y, -0.5f, per_quantum), quantize(center.x, upper.x, 0.5f, per_quantum),
                        quantize(center.y, upper.y, 0.5f, per_quantum)};
}

P2_INLINE extent extent_from(aabb_lanes aabb, position_lanes center, float quantum) {
    return (extent){vec_sub(quanta_between(center, aabb.min_x, aabb.min_y, quantum), center.remainder),
                    vec_sub(quanta_between(center, aabb.max_x, aabb.max_y, quantum), center.remainder)};
}

P2_INLINE vf half_perimeter(extent e) { return add(sub(e.upper.x, e.lower.x), sub(e.upper.y, e.lower.y)); }

P2_INLINE vm sticks_out(extent inner, extent outer) {
    return mask_or(mask_or(less(inner.lower.x, outer.lower.x), less(inner.lower.y, outer.lower.y)),
                   mask_or(greater(inner.upper.x, outer.upper.x), greater(inner.upper.y, outer.upper.y)));
}

static bool update(const p2_bounds_job_t *job, uint32_t begin, uint32_t end, uint32_t *fast) {
    const p2_collider_t *colliders = job->shapes->colliders.at;
    const p2_body_t *bodies = job->bodies->all.at;
    p2_units_t units = job->units;
    bool changed = false;
    for (uint32_t first = begin; first < end; first += LANES) {
        uint32_t index[LANES], body[LANES];
        read_list(index, job->colliders, first, end);
        collider_head head = gather(collider_head, colliders, index);
        collider_points points = gather(collider_points, colliders, index);
        store_i(body, points.body);
        position_lanes center = gather_centers(bodies, body);
        body_pose pose = gather(body_pose, bodies, body);
        body_motion motion = gather(body_motion, bodies, body);
        hull_lanes hull;
        load_hull(&hull, job->shapes->pool.units.at, head, points,
                  &(frame_lanes){pose.rotation, pose.to_origin, {zero(), zero()}});

        vf max_ahead = mul_by(head.thickness, MAX_AHEAD),
           margin = mul_by(margin_for(head.thickness, units.metre), 0.5f);
        vec travel = vec_scale(motion.velocity, splat(job->horizon));
        vec ahead = {clamp_abs(mul_by(travel.x, STEPS_AHEAD), max_ahead),
                     clamp_abs(mul_by(travel.y, STEPS_AHEAD), max_ahead)};
        extent needed = swept(grown(extent_of(&hull, mul_by(motion.angular_velocity, job->horizon)), margin), travel);
        extent fat = swept(grown(needed, mul_by(head.thickness, SLACK)), ahead);

        /* 1% more, so that rounding cannot make the count too low. */
        vm is_fast =
            greater(mul_by(add(vabs(travel.x), vabs(travel.y)), 1.01f * P2_FAST_RATIO), half_perimeter(needed));
        if (any(is_fast)) *fast += p2_count_bits(lane_bits(is_fast));
        aabb_lanes aabb = gather_member(aabb_lanes, job->proxies, aabb, index);
        extent held = extent_from(aabb, center, units.quantum);
        /* Rounding outward adds up to a quantum on each of the four sides. */
        vm too_loose =
            greater(half_perimeter(held), mul_add(splat(4 * units.quantum), half_perimeter(fat), splat(LOOSEST)));
        vm renew = mask_or(sticks_out(needed, held), too_loose);
        if (job->pairs_found) scatter_member(aabb_lanes, job->proxies, old, index, aabb);
        if (!any(renew)) continue;
        aabb_lanes fresh = aabb_of(fat, center, units.per_quantum);
        scatter_member(aabb_lanes, job->proxies, aabb, index, view_select(aabb_lanes, renew, fresh, aabb));
        changed = true;
    }
    return changed;
}

const p2_bounds_kernels_t P2_KERNEL(p2_bounds_kernels) = {update};
