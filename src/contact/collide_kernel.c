/* Speculative contacts. A pair that will meet later in the step is collided again at that time, and again, by Newton's
 * method on its separation. The manifold that results has the normal of the real impact, and a near miss leaves none
 * that would act. */
#include "body/body_lanes.h"
#include "contact/collide.h"
#include "contact/contact_lanes.h"
#include "narrowphase/manifold.h"
#include "narrowphase/manifold_lanes.h"

#define TOI_TOLERANCE 0.0005f /* metres of separation at which the search stops: a tenth of P2_MIN_MARGIN */
#define MAX_SLIDE 0.02f       /* of the thinner collider: less sideways travel cannot change the manifold much */
/* The most times that a pair is collided. With fewer, a glancing pair keeps a manifold from before its impact; more
 * cost time where the search does not converge. */
enum { MAX_ROUNDS = 8 };
enum { PREFETCH_AHEAD = 16 }; /* pairs: one batch of the widest lanes */

typedef struct {
    uint32_t pair[LANES], a[LANES], b[LANES], body_a[LANES], body_b[LANES], previous[LANES];
    vf friction, restitution, time, thickness, radius;
    vm had_manifold;
    body_motion motion_a, motion_b;
    vec offset; /* from a's centre of mass to b's */
    manifold_lanes manifold;
} batch_t;

/* Swaps each map for the kind of its cell. Returns the cells' corners. */
static vec resolve_cells(const p2_collide_job_t *job, batch_t *batch) {
    float x[LANES] = {0}, y[LANES] = {0};
    P2_EACH_LANE(lane) {
        p2_part_t part = p2_part_b(&job->pairs[batch->pair[lane]]);
        if (part.cell == P2_NONE) continue;
        p2_vec2_t corner = p2_cell_corner(p2_map_of(job->scene.shapes, part.collider), part.cell);
        x[lane] = corner.x, y[lane] = corner.y;
        batch->b[lane] = p2_part_collider(job->scene.shapes, part);
    }
    return (vec){load(x), load(y)};
}

static body_pose turned(body_pose pose, vf angle) {
    vec turn = rotation_by(angle);
    return (body_pose){rotate(turn, pose.rotation), rotate(turn, pose.to_origin)};
}

P2_INLINE vec relative_velocity(const batch_t *batch) {
    return vec_sub(batch->motion_b.velocity, batch->motion_a.velocity);
}

/* Not P2_NONE. */
P2_INLINE vm is_index(vi index) { return less_i(splat_i(-1), index); }

/* Both frames have the world's axes, and are measured from a's centre of mass. `later` moves them on to `batch->time`.
 */
P2_INLINE void load_frames(const p2_collide_job_t *job, batch_t *batch, bool later, frame_lanes *a, frame_lanes *b) {
    const p2_body_t *bodies = job->scene.bodies->all.at;
    pair_key key = gather(pair_key, job->pairs, batch->pair);
    pair_material pair = gather(pair_material, job->pairs, batch->pair);
    batch->had_manifold = is_index(key.contact);
    store_i(batch->a, key.a), store_i(batch->b, key.b);
    store(batch->previous, select_or_zero(batch->had_manifold, as_float(key.contact)));
    store_i(batch->body_a, pair.body_a), store_i(batch->body_b, pair.body_b);
    batch->friction = pair.friction, batch->restitution = pair.restitution;

    position_lanes center_a = gather_centers(bodies, batch->body_a), center_b = gather_centers(bodies, batch->body_b);
    body_pose pose_a = gather(body_pose, bodies, batch->body_a), pose_b = gather(body_pose, bodies, batch->body_b);
    batch->motion_a = gather(body_motion, bodies, batch->body_a);
    batch->motion_b = gather(body_motion, bodies, batch->body_b);
    vec far = quanta_between(center_a, center_b.x, center_b.y, job->scene.units->quantum);
    vec near = vec_sub(center_b.remainder, center_a.remainder);
    if (later) {
        pose_a = turned(pose_a, mul(batch->motion_a.angular_velocity, batch->time));
        pose_b = turned(pose_b, mul(batch->motion_b.angular_velocity, batch->time));
        near = vec_mul_add(near, relative_velocity(batch), batch->time);
    }
    batch->offset = vec_add(far, near);
    *a = (frame_lanes){pose_a.rotation, pose_a.to_origin, {zero(), zero()}};
    *b = (frame_lanes){pose_b.rotation, vec_add(far, pose_b.to_origin), near};
    if (any(is_index(key.cell))) b->far = vec_add(b->far, rotate(b->rotation, resolve_cells(job, batch)));
}

P2_INLINE void find_manifolds(const p2_collide_job_t *job, uint32_t kind, batch_t *batch, bool later,
                              hull_pair_lanes *hulls) {
    const p2_collider_t *colliders = job->scene.shapes->colliders.at;
    const p2_pool_unit_t *pool = job->scene.shapes->pool.units.at;
    frame_lanes frame_a, frame_b;
    load_frames(job, batch, later, &frame_a, &frame_b);
    collider_head a = gather(collider_head, colliders, batch->a), b = gather(collider_head, colliders, batch->b);
    batch->thickness = vmin(a.thickness, vselect(greater(b.thickness, zero()), b.thickness, a.thickness));
    batch->radius = add(a.radius, b.radius);
    if (kind == P2_CIRCLES) {
        batch->manifold = collide_circles(place_point(&frame_a, a.first_point), a.radius,
                                          place_point(&frame_b, b.first_point), b.radius);
        return;
    }
    if (kind != P2_CIRCLE_HULL) load_hull(&hulls->a, pool, a, gather(collider_points, colliders, batch->a), &frame_a);
    if (kind != P2_HULL_CIRCLE) load_hull(&hulls->b, pool, b, gather(collider_points, colliders, batch->b), &frame_b);
    if (kind == P2_CIRCLE_HULL)
        batch->manifold =
            flipped(collide_hull_circle(&hulls->b, hulls->normals_b, place_point(&frame_a, a.first_point), a.radius));
    else if (kind == P2_HULL_CIRCLE)
        batch->manifold =
            collide_hull_circle(&hulls->a, hulls->normals_a, place_point(&frame_b, b.first_point), b.radius);
    else batch->manifold = collide_hulls(hulls, splat(P2_FACE_BIAS * job->scene.units->metre));
}

/* The constraint that a manifold makes, and its velocities. */
typedef struct {
    manifold_jacobian jacobian;
    vf normal_velocity, second_normal_velocity, tangent_velocity;
} constraint_t;

P2_INLINE constraint_t constraint_of(const batch_t *batch) {
    const manifold_lanes *m = &batch->manifold;
    vec r_a = m->point, r_b = vec_sub(vec_mul_add(m->point, m->normal, m->separation), batch->offset);
    vec v = relative_velocity(batch);
    vf w_a = batch->motion_a.angular_velocity, w_b = batch->motion_b.angular_velocity;
    manifold_jacobian j = {.rn_a = cross(r_a, m->normal),
                           .rn_b = cross(r_b, m->normal),
                           .rt_a = dot(r_a, m->normal),
                           .rt_b = dot(r_b, m->normal)};
    vf normal_velocity = mul_sub(mul_add(dot(m->normal, v), w_b, j.rn_b), w_a, j.rn_a);
    return (constraint_t){j, normal_velocity, mul_sub(normal_velocity, m->span, sub(w_b, w_a)),
                          mul_sub(mul_add(cross(m->normal, v), w_b, j.rt_b), w_a, j.rt_a)};
}

/* The bounds keep the quotient within P2_HUGE. */
P2_INLINE vf time_to_close(vf separation, vf normal_velocity) {
    return vdiv(vmin(separation, splat(1e15f)), vmax(neg(normal_velocity), splat(1e-15f)));
}

/* How far a manifold can slide and still be right. Past the end of a face it rounds a corner, where its separation
 * grows by sqrt(radius^2 + slide^2) - radius. */
P2_INLINE vf harmless_slide(const p2_collide_job_t *job, const batch_t *batch) {
    vf tolerance = splat(TOI_TOLERANCE * job->scene.units->metre),
       around_corner = vsqrt(mul(tolerance, mul_add(tolerance, batch->radius, splat(2))));
    return vmin(vmax(batch->manifold.room, around_corner), mul_by(batch->thickness, MAX_SLIDE));
}

/* Which lanes to collide again, and at what time. A plane that the step takes a point over halfway to is found again
 * for the end of the step, since a force or rounding may take it the rest. */
P2_INLINE vm needs_recollision(const p2_collide_job_t *job, const batch_t *batch, const constraint_t *constraint,
                               vf *when) {
    const manifold_lanes *m = &batch->manifold;
    vf wait = vmin(time_to_close(m->separation, constraint->normal_velocity),
                   time_to_close(m->second_separation, constraint->second_normal_velocity));
    vf turning = mul_add(mul(vabs(batch->motion_a.angular_velocity),
                             length((vec){constraint->jacobian.rn_a, constraint->jacobian.rt_a})),
                         vabs(batch->motion_b.angular_velocity),
                         length((vec){constraint->jacobian.rn_b, constraint->jacobian.rt_b}));
    /* From afar, a corner a tenth of the separation to one side still passes as in front of a face. */
    vf drift = add(vabs(cross(m->normal, relative_velocity(batch))), mul_by(vabs(constraint->normal_velocity), 0.1f));
    vf left = sub(splat(job->horizon), batch->time), advance = vmin(wait, left);
    *when = add(batch->time, advance);
    return mask_and(
        mask_and(greater(m->separation, splat(TOI_TOLERANCE * job->scene.units->metre)), less(wait, mul_by(left, 2))),
        greater(mul(add(drift, turning), advance), harmless_slide(job, batch)));
}

P2_INLINE vm may_touch(const p2_collide_job_t *job, const batch_t *batch, const constraint_t *constraint) {
    const manifold_lanes *m = &batch->manifold;
    vf left = sub(splat(job->horizon), batch->time);
    vf nearest = vmin(mul_add(m->separation, vmin(constraint->normal_velocity, zero()), left),
                      mul_add(m->second_separation, vmin(constraint->second_normal_velocity, zero()), left));
    vf margin = margin_for(batch->thickness, job->scene.units->metre);
    vm has_passed = mask_and(greater(vmin(batch->time, constraint->normal_velocity), zero()),
                             greater(m->separation, splat(TOI_TOLERANCE * job->scene.units->metre)));
    return mask_and_not(less(nearest, margin),
                        mask_and_not(has_passed, less(constraint->second_normal_velocity, zero())));
}

/* The warm start. The last step's force is shared between the new points so that it acts along the same line. No
 * feature ids are needed, and it survives a change of reference face. Returns the rolling torque. */
P2_INLINE vf match_forces(const p2_collide_job_t *job, const batch_t *batch, vf rn_a, manifold_forces *forces) {
    vf span = batch->manifold.span;
    *forces = (manifold_forces){span, zero(), zero(), zero()};
    if (!any(batch->had_manifold)) return zero();
    manifold_forces old = gather(manifold_forces, job->manifolds, batch->previous);
    vec old_normal = gather(manifold_plane, job->manifolds, batch->previous).normal;
    vf alike = select_or_zero(batch->had_manifold, dot(old_normal, batch->manifold.normal));
    vm kept = greater(alike, splat(P2_WARM_START_COSINE));
    vf total = add(old.force, old.second_force),
       old_rn_a = gather(manifold_jacobian, job->manifolds, batch->previous).rn_a;
    vf moment = mul_add(mul(total, sub(rn_a, old_rn_a)), old.span, old.second_force);
    vm has_span = greater(vabs(span), splat(P2_MIN_SPAN));
    vf second = select_or_zero(has_span, clamp(vdiv(moment, vselect(has_span, span, splat(1))), zero(), total));
    forces->force = select_or_zero(kept, mul(sub(total, second), alike));
    forces->second_force = select_or_zero(kept, mul(second, alike));
    forces->friction_force = select_or_zero(kept, old.friction_force);
    return select_or_zero(kept, gather(manifold_drift, job->manifolds, batch->previous).rolling_torque);
}

P2_INLINE uint32_t write_manifolds(const p2_collide_job_t *job, const batch_t *batch, const constraint_t *constraint,
                                   uint32_t kept, bool later, uint32_t next_manifold) {
    const manifold_lanes *m = &batch->manifold;
    vf separation = m->separation, second_separation = m->second_separation, back = neg(batch->time);
    if (later) {
        separation = vmax(mul_add(separation, constraint->normal_velocity, back), zero());
        second_separation = vmax(mul_add(second_separation, constraint->second_normal_velocity, back), zero());
    }
    manifold_forces forces;
    vf rolling = match_forces(job, batch, constraint->jacobian.rn_a, &forces);
    p2_contact_manifold_t unwanted;
    void *to[LANES];
    P2_EACH_LANE(lane) to[lane] = &unwanted;
    for (; kept; kept &= kept - 1) {
        uint32_t lane = p2_lowest_bit(kept);
        to[lane] = &job->fresh[next_manifold - job->first_fresh];
        job->manifold_of[batch->pair[lane]] = next_manifold++;
    }
    scatter_to(manifold_plane, to, (manifold_plane){m->normal, separation, second_separation});
    scatter_to(manifold_jacobian, to, constraint->jacobian);
    scatter_to(manifold_forces, to, forces);
    scatter_to(manifold_drift, to,
               (manifold_drift){.slide = mul(constraint->tangent_velocity, back),
                                .turn_a = mul(batch->motion_a.angular_velocity, back),
                                .turn_b = mul(batch->motion_b.angular_velocity, back),
                                .rolling_torque = rolling});
    scatter_to(manifold_material, to,
               (manifold_material){.friction = batch->friction, .restitution = batch->restitution, zero(), zero()});
    return next_manifold;
}

P2_INLINE uint32_t count_blows(const p2_collide_job_t *job, const batch_t *batch, const constraint_t *constraint,
                               uint32_t lanes) {
    const p2_body_t *bodies = job->scene.bodies->all.at;
    vf fastest = vmin(constraint->normal_velocity, constraint->second_normal_velocity);
    uint32_t count = 0;
    for (lanes &= lane_bits(less(fastest, splat(-job->bounce_threshold))); lanes; lanes &= lanes - 1) {
        uint32_t lane = p2_lowest_bit(lanes);
        count += !((bodies[batch->body_a[lane]].state | bodies[batch->body_b[lane]].state) & P2_IS_IN_LARGE_ISLAND);
    }
    return count;
}

static void collide(const p2_collide_job_t *job, uint32_t kind, uint32_t *pairs, uint32_t count,
                    p2_collide_tally_t *tally, void *restrict hulls) {
    float times[P2_COLLIDE_ROOM];
    for (uint32_t round = 0, left; count; round++, count = left) {
        left = 0;
        for (uint32_t first = 0; first < count; first += LANES) {
            batch_t batch;
            float own_times[LANES];
            read_list(batch.pair, pairs, first, count);
            if (round)
                P2_EACH_LANE(lane) own_times[lane] = times[p2_min_u(first + lane, count - 1)];
            batch.time = round ? load(own_times) : zero();
            find_manifolds(job, kind, &batch, round > 0, hulls);
            constraint_t constraint = constraint_of(&batch);
            uint32_t kept = lane_bits(may_touch(job, &batch, &constraint)) & lanes_before(first, count);
            if (!kept) continue;
            vf when;
            uint32_t again =
                lane_bits(needs_recollision(job, &batch, &constraint, &when)) & (round + 1 < MAX_ROUNDS ? kept : 0);
            tally->blows += count_blows(job, &batch, &constraint, kept & ~again);
            if (kept != again)
                tally->next_fresh =
                    write_manifolds(job, &batch, &constraint, kept & ~again, round > 0, tally->next_fresh);
            for (store(own_times, when); again; again &= again - 1) {
                pairs[left] = batch.pair[p2_lowest_bit(again)];
                times[left++] = own_times[p2_lowest_bit(again)];
            }
        }
    }
}

/* As p2_rim_speed. */
P2_INLINE vf rim_speed(body_motion motion, vf thickness) {
    return mul(vabs(motion.angular_velocity), vmax(mul_sub(motion.max_extent, thickness, splat(0.5f)), zero()));
}

/* Whether circles about two dynamic bodies' centres of mass stay apart for the whole step. The circles are 0.1% larger,
 * for rounding. `fast` is for the job's `is_fast`. */
P2_INLINE vm stay_apart(const p2_collide_job_t *job, const uint32_t *body_a, const uint32_t *body_b, vm b_dynamic,
                        vm *fast) {
    const p2_body_t *bodies = job->scene.bodies->all.at;
    vec offset =
        offset_between(gather_centers(bodies, body_a), gather_centers(bodies, body_b), job->scene.units->quantum);
    body_motion a = gather(body_motion, bodies, body_a), b = gather(body_motion, bodies, body_b);
    vec closing = vec_sub(a.velocity, b.velocity);
    vf time =
        clamp(vdiv(dot(offset, closing), vmax(dot(closing, closing), splat(1e-20f))), zero(), splat(job->horizon));
    vf thickness_a = gather(body_mass, bodies, body_a).thickness,
       thickness_b = gather(body_mass, bodies, body_b).thickness;
    vf rim_a = rim_speed(a, thickness_a), rim_b = rim_speed(b, thickness_b);
    /* A face that turns tilts under what slides along it, by the turn times the travel. */
    vf spin = vmax(select_or_zero(greater(rim_a, zero()), vabs(a.angular_velocity)),
                   select_or_zero(greater(rim_b, zero()), vabs(b.angular_velocity)));
    vf speed =
        mul(add(length(closing), add(rim_a, rim_b)), vmax(mul_by(spin, job->horizon / P2_MAX_DEVIATION), splat(1)));
    *fast = greater(mul_by(speed, job->horizon), vselect(b_dynamic, vmin(thickness_a, thickness_b), thickness_a));
    vec nearest = vec_sub(offset, vec_scale(closing, time));
    vf reach = mul_add(splat(P2_MAX_MARGIN * job->scene.units->metre), add(a.max_extent, b.max_extent), splat(1.001f));
    return mask_and(b_dynamic, greater(dot(nearest, nearest), mul(reach, reach)));
}

P2_INLINE void prefetch_bodies(const p2_collide_job_t *job, const uint32_t *pairs) {
    P2_EACH_LANE(lane) {
        const p2_pair_t *pair = &job->pairs[pairs[lane]];
        P2_PREFETCH(&job->scene.bodies->all.at[pair->body_a]), P2_PREFETCH(&job->scene.bodies->all.at[pair->body_b]);
    }
}

static void cull(const p2_collide_job_t *job, const uint32_t *candidates, uint32_t count, p2_collide_lists_t *lists) {
    uint32_t to_refine = 0, fast_lanes = 0;
    memset(lists->counts, 0, sizeof lists->counts);
    for (uint32_t first = 0; first < count; first += LANES) {
        uint32_t pair[LANES], body_a[LANES], body_b[LANES], kinds[LANES];
        read_list(pair, candidates, first, count);
        if (first + PREFETCH_AHEAD + LANES <= count) prefetch_bodies(job, candidates + first + PREFETCH_AHEAD);
        pair_bodies sides = gather(pair_bodies, job->pairs, pair);
        store_i(body_a, sides.body_a), store_i(body_b, sides.body_b);
        store_i(kinds, and_i(sides.flags, splat_i(P2_PAIR_KIND_BITS)));
        vm fast, apart = stay_apart(job, body_a, body_b, has_flag(sides.flags, P2_PAIR_B_DYNAMIC), &fast);
        uint32_t near = ~lane_bits(apart) & lanes_before(first, count);
        for (uint32_t lanes = near & lane_bits(fast); lanes; lanes &= lanes - 1)
            job->is_fast[pair[p2_lowest_bit(lanes)]] = 1, fast_lanes = 1;
        uint32_t special = near & lane_bits(has_flag(sides.flags, P2_PAIR_REFINED));
        P2_EACH_LANE(lane) {
            lists->pairs[kinds[lane]][lists->counts[kinds[lane]]] = pair[lane];
            lists->counts[kinds[lane]] += near >> lane & 1;
        }
        if (special)
            P2_EACH_LANE(lane) lists->to_refine[to_refine] = pair[lane], to_refine += special >> lane & 1;
    }
    lists->refine_count = to_refine, lists->any_fast = fast_lanes;
}

const p2_collide_kernels_t P2_KERNEL(p2_collide_kernels) = {cull, collide, sizeof(hull_pair_lanes)};
