#include "contact/refine.h"

#include "contact/placed.h"
#include "contact/rocking.h"
#include "narrowphase/distance.h"

/* A pair, and the range of the list that holds all of its side a's pairs. */
typedef struct {
    const p2_collide_job_t *job;
    uint32_t index, begin, end;
} refining_t;

/* No callback can be asked on a worker's thread. So a neighbour counts only if the filter callback has passed it
 * already: it is paired with side a, or is of the same shape. */
static bool admits(void *context, uint32_t side, p2_part_t neighbor) {
    const refining_t *refining = context;
    const p2_collide_job_t *job = refining->job;
    const p2_pair_t *pairs = job->pairs, *own = &pairs[refining->index];
    p2_keyed_t key = {own->a, neighbor.collider, neighbor.cell, 0};
    uint32_t i = side ? p2_find_pair(pairs + refining->begin, refining->end - refining->begin, key) : P2_NONE;
    if (i != P2_NONE)
        return !(pairs[refining->begin + i].flags & P2_PAIR_PRE_SOLVE) || job->pre_solve == P2_PRE_SOLVE_NONE ||
               (job->pre_solve == P2_PRE_SOLVE_ASKED && job->manifold_of[refining->begin + i] != P2_DISABLED);
    return p2_collider_at(&job->scene, neighbor.collider)->shape ==
           p2_collider_at(&job->scene, side ? own->b : own->a)->shape;
}

static bool is_of_same_solid(const p2_pair_t *pair, const p2_pair_t *other) {
    return other->body_b == pair->body_b || !((pair->flags | other->flags) & P2_PAIR_B_DYNAMIC);
}

/* A neighbour that hides side b is near side a too, and so is among side a's pairs. */
static bool has_no_neighbor(const refining_t *refining) {
    const p2_pair_t *pairs = refining->job->pairs, *own = &pairs[refining->index];
    for (const p2_pair_t *other = own; other-- > pairs + refining->begin && other->a == own->a;)
        if (is_of_same_solid(own, other)) return false;
    for (const p2_pair_t *other = own + 1; other < pairs + refining->end && other->a == own->a; other++)
        if (!(other->flags & P2_PAIR_FILLER) && is_of_same_solid(own, other)) return false;
    return true;
}

/* A speculative manifold has the anchors of its time of impact. `turn` rotates them back to the start of the step. */
static p2_witness_t witness_of(p2_vec2_t center, p2_vec2_t normal, float rn, float rt, float turn, float sign) {
    if (turn != 0) normal = p2_rotate(p2_rotation_by(turn), normal);
    return (p2_witness_t){p2_scale(normal, sign), p2_mul_add(p2_mul_add(center, normal, rt), p2_perp(normal), -rn)};
}

static void move_manifold(p2_contact_manifold_t *manifold, p2_contact_manifold_t moved) {
    p2_copy_material(&moved, manifold);
    p2_warm_start_from(&moved, manifold);
    *manifold = moved;
}

static p2_vec2_t travel_of(const p2_collide_job_t *job, uint32_t body) {
    return p2_scale(p2_body_at(&job->scene, body)->velocity, job->horizon);
}

/* Whether the line of a's middle meets b, as far ahead as its tip may get in the step. */
static bool heads_into(const p2_collide_job_t *job, const p2_pair_t *pair, const p2_hull_t *a, const p2_hull_t *b,
                       p2_vec2_t center_b) {
    const p2_body_t *body = p2_body_at(&job->scene, pair->body_a);
    p2_vec2_t velocity =
        p2_sub(body->velocity, p2_velocity_at(p2_body_at(&job->scene, pair->body_b), p2_neg(center_b)));
    p2_vec2_t reach =
        p2_mul_add(p2_scale(velocity, job->horizon), p2_direction(velocity, p2_vec2(0, 0)), body->max_extent);
    p2_hull_t middle;
    p2_hull_set_circle(&middle, p2_hull_middle(a), 0);
    return p2_cast(&middle, reach, 1, b, &(p2_impact_t){0});
}

static p2_fit_t fit_to_surfaces(refining_t *refining, p2_contact_manifold_t *m) {
    const p2_scene_t *scene = &refining->job->scene;
    const p2_pair_t *pair = &refining->job->pairs[refining->index];
    /* Halfway to its middle, from where the nearest face may be on the far side. */
    bool is_sunk = m->separation < -p2_body_at(scene, pair->body_a)->thickness / 4;
    bool b_is_alone = !p2_may_lie_flush(p2_collider_at(scene, pair->b)) || (!is_sunk && has_no_neighbor(refining));
    if (b_is_alone && !is_sunk && !p2_may_lie_flush(p2_collider_at(scene, pair->a)) &&
        !(pair->flags & P2_PAIR_SURFACE_RULES))
        return (p2_fit_t){.verdict = P2_FIT_KEPT};
    p2_point_t origin = p2_center_of(scene, pair->body_a);
    p2_hull_t a, b;
    p2_hull_of(scene, p2_part_a(pair), origin, &a);
    p2_hull_of(scene, p2_part_b(pair), origin, &b);
    p2_placed_pair_t placed = {
        refining->job->rules,
        origin,
        {{p2_part_a(pair), P2_SAME_FRAME, &a, false, travel_of(refining->job, pair->body_a)},
         {p2_part_b(pair), P2_SAME_FRAME, &b, b_is_alone, travel_of(refining->job, pair->body_b)}},
        admits,
        refining,
        false};
    p2_vec2_t center_a = {0, 0}, center_b = p2_point_sub(p2_center_of(scene, pair->body_b), placed.origin);
    const p2_witness_t witnesses[] = {witness_of(center_a, m->normal, m->rn_a, m->rt_a, m->turn_a, 1),
                                      witness_of(center_b, m->normal, m->rn_b, m->rt_b, m->turn_b, -1)};
    p2_fit_t fit = p2_fit_to_surfaces(&placed, witnesses);
    if (fit.verdict == P2_FIT_MOVED)
        move_manifold(m, p2_make_manifold(scene->shapes, pair, &fit.moved, center_a, center_b));
    uint8_t *fast = &refining->job->is_fast[refining->index];
    if (fit.verdict == P2_FIT_DROPPED && *fast && heads_into(refining->job, pair, &a, &b, center_b))
        *fast = P2_FAST_AND_IN_DOUBT;
    if (fit.leads_out) m->slide = P2_HUGE; /* so that it is never reused, where a face should take over */
    return fit;
}

/* A contact that held in the last step goes on holding. Any other must have been in front a step ago, by its velocity
 * or, since a blow may have changed that, by its travel. */
static uint32_t check_one_way(const p2_collide_job_t *job, const p2_pair_t *pair, uint32_t index, float depth_beside) {
    const p2_contact_manifold_t *manifold = p2_manifold_at(job, index);
    const p2_scene_t *scene = &job->scene;
    const p2_body_t *a = p2_body_at(scene, pair->body_a), *b = p2_body_at(scene, pair->body_b);
    float approach = p2_max(-p2_normal_velocity(manifold, a, b, false) * job->dt,
                            p2_dot(manifold->normal, p2_sub(a->delta_position, b->delta_position)));
    float max_depth = p2_held_last_step(job, pair) ? P2_HUGE : p2_max(approach, 0);
    p2_one_way_t verdict =
        p2_check_one_way(scene, pair, p2_separation_from_all(manifold->separation, depth_beside), max_depth);
    return verdict == P2_ONE_WAY_HOLDS ? index : verdict == P2_ONE_WAY_IS_ENTERED ? P2_NONE : P2_PASSING_THROUGH;
}

void p2_refine_contact(const p2_collide_job_t *job, uint32_t index, uint32_t begin, uint32_t end) {
    const p2_pair_t *pair = &job->pairs[index];
    uint32_t *manifold = &job->manifold_of[index];
    if (!p2_is_fresh(job, *manifold)) return;
    p2_fit_t fit = fit_to_surfaces(&(refining_t){job, index, begin, end}, p2_manifold_at(job, *manifold));
    if (fit.verdict == P2_FIT_DROPPED) *manifold = P2_NONE;
    else if (pair->flags & P2_PAIR_SURFACE_RULES) {
        p2_add_surface_material(job->scene.shapes, pair, p2_manifold_at(job, *manifold));
        *manifold = check_one_way(job, pair, *manifold, fit.depth_beside);
    }
    if ((pair->flags & P2_PAIR_ROCKS) && p2_is_manifold(*manifold))
        p2_widen_for_rocking(job, pair, p2_manifold_at(job, *manifold));
}

/* A reused manifold may have been copied among the fresh ones, so its place does not tell. */
static bool was_reused(const p2_collide_job_t *job, const p2_pair_t *pair) {
    return pair->contact != P2_NONE && !(pair->flags & P2_PAIR_NOT_REUSED) && job->loads[pair->contact].reusable;
}

void p2_refine_after_pre_solve(const p2_collide_job_t *job, uint32_t begin, uint32_t end) {
    p2_collide_job_t settled = *job;
    settled.pre_solve = P2_PRE_SOLVE_ASKED;
    for (uint32_t first = begin, stop; first < end; first = stop) {
        uint32_t flags = 0;
        for (stop = first; stop < end && job->pairs[stop].a == job->pairs[first].a; stop++)
            flags |= job->pairs[stop].flags;
        for (uint32_t i = first; (flags & P2_PAIR_PRE_SOLVE) && stop - first > 1 && i < stop; i++)
            if (p2_is_manifold(job->manifold_of[i]) && !was_reused(job, &job->pairs[i]) &&
                fit_to_surfaces(&(refining_t){&settled, i, first, stop}, p2_manifold_at(job, job->manifold_of[i]))
                        .verdict == P2_FIT_DROPPED)
                job->manifold_of[i] = P2_NONE;
    }
}
