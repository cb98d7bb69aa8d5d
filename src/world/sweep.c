/* The last guard against tunnelling. Contacts catch the impacts that could be foreseen when the step began; this
 * catches those after a bounce or a blow within it. A small circle at the core of each collider is swept from where
 * the body was to where it ended. The core is clear of whatever the body slides on, so only real crossings show. */
#include "narrowphase/distance.h"
#include "world/report.h"
#include "world/search.h"
#include "world/step.h"

enum { MOST_BOUNCES = 64, GRAIN = 1024 };

/* The centre of mass and the angle, measured from where the solver left them. */
typedef struct {
    p2_vec2_t at;
    float turn;
} stance_t;

typedef struct {
    p2_part_t part;
    uint32_t collider;
    float fraction;
    float excess;     /* how far the end of the path is past touching, along the normal */
    p2_vec2_t normal; /* out of the part */
    p2_vec2_t arm;    /* from the centre of mass to where it touches */
    p2_vec2_t carry;  /* how far a moving part took the start of the path along */
} crossing_t;

typedef struct {
    p2_search_t search;
    p2_step_t *step;
    uint32_t body;
    p2_point_t origin;
    stance_t from, to;
    /* The collider being swept. */
    uint32_t collider;
    p2_hull_t hull; /* about the centre of mass, as the solver left it */
    p2_vec2_t core, start, end;
    float core_radius;
    bool crossed;
    crossing_t first;
} sweep_t;

static bool may_hit(void *context, uint32_t other) {
    const sweep_t *sweep = context;
    const p2_world_t *world = sweep->search.world;
    return !(world->shapes.colliders.at[other].flags & P2_SHAPE_SENSOR) && p2_may_pair(world, sweep->collider, other) &&
           p2_ask_filter(world, sweep->collider, other);
}

static bool lets_through(const sweep_t *sweep, p2_part_t part, p2_vec2_t normal, float start_gap) {
    const p2_world_t *world = sweep->search.world;
    const p2_collider_t *collider = &world->shapes.colliders.at[p2_part_collider(&world->shapes, part)];
    const p2_body_t *body = &world->bodies.all.at[sweep->body];
    if (p2_part_is_open_toward(&world->shapes, part,
                               p2_unrotate(world->bodies.all.at[collider->body].rotation, normal)))
        return true;
    if (p2_part_is_open_toward(&world->shapes, (p2_part_t){sweep->collider, P2_NONE},
                               p2_unrotate(body->rotation, p2_neg(normal))))
        return true;
    float margin = p2_metres(world, P2_MOST_MARGIN);
    return (collider->flags & P2_COLLIDER_ONE_WAY) && start_gap < (body->flags & P2_IS_DROPPING ? margin : -margin);
}

static p2_pair_t pair_for(const sweep_t *sweep, const crossing_t *crossing) {
    return p2_mixed_pair(sweep->search.world,
                         (p2_keyed_t){crossing->collider, crossing->part.collider, crossing->part.cell, P2_NONE});
}

/* The touch has the pair's material, as any pre-solve callback leaves it. Returns whether it stays. */
static bool make_touch(const sweep_t *sweep, const crossing_t *crossing, const p2_pair_t *pair, p2_touch_t *touch) {
    const p2_world_t *world = sweep->search.world;
    *touch = (p2_touch_t){p2_neg(crossing->normal), 0, P2_HUGE, .friction = pair->friction,
                          .restitution = pair->restitution};
    if (!(pair->flags & P2_PAIR_PRE_SOLVE) || !world->def.pre_solve) return true;
    p2_contact_t contact = p2_describe_contact(world, pair, touch, NULL);
    p2_vec2_t at = p2_plus(sweep->from.at, p2_sub(sweep->to.at, sweep->from.at), crossing->fraction);
    contact.point = p2_point_add(sweep->origin, p2_add(at, crossing->arm));
    return p2_ask_pre_solve(world, pair, touch, contact);
}

/* Where a moving body has taken the point by the end of the step. */
static p2_vec2_t carried(const sweep_t *sweep, uint32_t index, p2_vec2_t point) {
    const p2_world_t *world = sweep->search.world;
    const p2_body_t *body = &world->bodies.all.at[index];
    if (!p2_bits_has(&sweep->step->awake, index)) return point;
    p2_vec2_t center = p2_point_sub(p2_center_of(world, index), sweep->origin);
    return p2_add(center, p2_rotate(p2_rotation_by(body->turned), p2_sub(point, p2_sub(center, body->moved))));
}

static bool is_earliest(const sweep_t *sweep, const crossing_t *crossing) {
    if (!sweep->crossed) return true;
    if (crossing->fraction != sweep->first.fraction) return crossing->fraction < sweep->first.fraction;
    return sweep->first.collider == crossing->collider && p2_part_before(crossing->part, sweep->first.part);
}

static bool try_part(void *context, p2_part_t part) {
    sweep_t *sweep = context;
    const p2_world_t *world = sweep->search.world;
    const p2_collider_t *colliders = world->shapes.colliders.at;
    p2_vec2_t start = carried(sweep, colliders[part.collider].body, sweep->start), path = p2_sub(sweep->end, start);
    p2_hull_t core, target;
    p2_hull_set_circle(&core, start, sweep->core_radius);
    p2_hull_of(world, part, sweep->origin, &target);
    p2_impact_t impact;
    if (!p2_cast(&core, path, 1, &target, &impact)) return true;
    core.radius = 0;
    if (impact.gap.distance < 0 && (!p2_cast(&core, path, 1, &target, &impact) || impact.gap.distance < 0)) return true;

    /* Back from the core's impact to where the surface first reached the same plane. */
    p2_vec2_t normal = impact.gap.normal;
    float depth = p2_hull_extent(&sweep->hull, p2_neg(normal)) + p2_dot(sweep->core, normal),
          closing = -p2_dot(path, normal);
    float start_gap = p2_dot(p2_sub(start, impact.gap.point), normal) - depth;
    if (!(closing > 0) || lets_through(sweep, part, normal, start_gap)) return true;
    crossing_t crossing = {part,
                           sweep->collider,
                           p2_clamp(start_gap / closing, 0, impact.fraction),
                           closing - p2_max(start_gap, 0),
                           normal,
                           p2_plus(sweep->core, normal, -depth),
                           p2_sub(start, sweep->start)};
    if (!is_earliest(sweep, &crossing)) return true;
    if ((colliders[part.collider].flags | colliders[sweep->collider].flags) & P2_SHAPE_PRE_SOLVE) {
        p2_pair_t pair = pair_for(sweep, &crossing);
        p2_touch_t touch;
        if (!make_touch(sweep, &crossing, &pair, &touch)) return true;
    }
    sweep->first = crossing, sweep->crossed = true;
    return true;
}

static void take_collider(sweep_t *sweep, uint32_t collider) {
    sweep->collider = collider;
    p2_hull_of(sweep->search.world, (p2_part_t){collider, P2_NONE}, sweep->origin, &sweep->hull);
    p2_hull_t middle;
    p2_hull_set_circle(&middle, p2_vec2(0, 0), 0);
    for (uint32_t i = 0; i < sweep->hull.count; i++)
        middle.points[0] = p2_plus(middle.points[0], sweep->hull.points[i], 1 / (float)sweep->hull.count);
    sweep->core = middle.points[0];
    sweep->core_radius = p2_max(-p2_gap(&middle, &sweep->hull).distance, 0) / 2;
    sweep->start = p2_add(sweep->from.at, p2_rotate(p2_rotation_by(sweep->from.turn), sweep->core));
    sweep->end = p2_add(sweep->to.at, p2_rotate(p2_rotation_by(sweep->to.turn), sweep->core));
}

/* Returns whether a path crosses anything. Moving colliders' boxes still hold their way through the step. */
static bool search_paths(sweep_t *sweep, uint32_t where) {
    const p2_world_t *world = sweep->search.world;
    sweep->search.where = where;
    sweep->crossed = false;
    P2_EACH_SHAPE(shape, &world->bodies, &world->shapes, sweep->body) {
        if (p2_first_collider(&world->shapes, shape)->flags & P2_SHAPE_SENSOR) continue;
        P2_EACH_COLLIDER(collider, &world->shapes, shape) {
            take_collider(sweep, collider);
            p2_point_t start = p2_point_add(sweep->origin, sweep->start);
            p2_bounds_t bounds = p2_bounds_grown((p2_bounds_t){start, start}, 2 * sweep->core_radius);
            if (where == P2_IN_FIXED) p2_search_path(&sweep->search, bounds, p2_sub(sweep->end, sweep->start));
            else p2_search_bounds(&sweep->search, p2_bounds_swept(bounds, p2_sub(sweep->end, sweep->start)));
        }
    }
    return sweep->crossed;
}

static stance_t stance_at_crossing(const sweep_t *sweep) {
    float share = sweep->first.fraction;
    p2_vec2_t from = p2_add(sweep->from.at, sweep->first.carry);
    return (stance_t){p2_plus(from, p2_sub(sweep->to.at, from), share),
                      sweep->from.turn + (sweep->to.turn - sweep->from.turn) * share};
}

/* The impulse along a direction at the crossing that changes the speed there by `change`, within `limit`. */
static float strike(p2_body_t *body, p2_vec2_t arm, p2_vec2_t direction, float change, float limit) {
    p2_vec2_t give = {body->inverse_mass.x * direction.x, body->inverse_mass.y * direction.y};
    float lever = p2_cross(arm, direction), inverse = p2_dot(give, direction) + body->inverse_inertia * lever * lever;
    float impulse = inverse > 1e-30f ? p2_clamp(change / inverse, -limit, limit) : 0;
    body->velocity = p2_plus(body->velocity, give, impulse);
    body->spin =
        p2_clamp(body->spin + body->inverse_inertia * lever * impulse, (float)-P2_MAX_SPIN, (float)P2_MAX_SPIN);
    return impulse;
}

/* Bounces the body off static ground, and bends the rest of its path. Returns false if it must stop there instead,
 * and leave the impact to the next step's contact. */
static bool bounce(sweep_t *sweep, stance_t touching) {
    p2_step_t *step = sweep->step;
    p2_body_t *body = &step->world->bodies.all.at[sweep->body], before = *body;
    const crossing_t *crossing = &sweep->first;
    p2_pair_t pair = pair_for(sweep, crossing);
    p2_touch_t touch;
    float speed = -p2_dot(p2_velocity_at(body, crossing->arm), crossing->normal);
    if (!(speed * step->dt > 0.5f * crossing->excess) || ((pair.flags & P2_PAIR_REPORTS) && !step->spare_meetings))
        return false;
    if (!make_touch(sweep, crossing, &pair, &touch)) return false;

    float restitution = speed > step->solver.input.settings.bounce_threshold ? touch.restitution : 0;
    float impulse = strike(body, crossing->arm, crossing->normal, (1 + restitution) * speed, P2_HUGE);
    p2_vec2_t tangent = p2_perp(crossing->normal);
    strike(body, crossing->arm, tangent, -p2_dot(p2_velocity_at(body, crossing->arm), tangent),
           touch.friction * impulse);
    p2_body_set_motion(body, p2_widened(body->velocity), (double)body->spin, step->solver.input.settings.max_speed);
    float time_left = p2_min(crossing->excess / speed, step->dt);
    sweep->to.at = p2_plus(sweep->to.at, p2_sub(body->velocity, before.velocity), time_left);
    sweep->to.turn += (body->spin - before.spin) * time_left;
    if (!(pair.flags & P2_PAIR_REPORTS)) return true;
    step->spare_meetings--;
    p2_meeting_t *meeting = p2_add_meeting(step, crossing->collider, crossing->part);
    meeting->begins = meeting->lasts = meeting->closes = true;
    meeting->point = p2_point_add(sweep->origin, p2_add(touching.at, crossing->arm));
    meeting->normal = touch.normal, meeting->speed = speed, meeting->impulse = impulse;
    return true;
}

static void settle(const sweep_t *sweep) {
    p2_world_t *world = sweep->step->world;
    p2_body_t *body = &world->bodies.all.at[sweep->body];
    if (p2_is_zero(sweep->to.at) && sweep->to.turn == 0) return;
    body->place = p2_place(&world->units, p2_point_add(sweep->origin, sweep->to.at));
    p2_angle_t angle = p2_angle_split((double)body->angle.rest + (double)sweep->to.turn);
    body->angle = (p2_angle_t){angle.rest, body->angle.turns + angle.turns};
    body->rotation = p2_rotation_by(angle.rest);
    body->to_origin = p2_neg(p2_rotate(body->rotation, body->center));
    body->moved = p2_add(body->moved, sweep->to.at);
    body->turned += sweep->to.turn;
    body->rest_time = 0;
    /* Its touches have followed the solver's path, not this one. */
    p2_bits_add(&sweep->step->diverted, sweep->body);
}

static void sweep_body(p2_step_t *step, uint32_t index) {
    const p2_body_t *body = &step->world->bodies.all.at[index];
    sweep_t sweep = {{step->world, 0, may_hit, try_part, &sweep, 1},
                     step,
                     index,
                     p2_center_of(step->world, index),
                     .from = {p2_neg(body->moved), -body->turned}};
    /* A bullet stops against a moving body, and the next step's contact does the rest. */
    if ((body->flags & P2_BODY_BULLET) && search_paths(&sweep, P2_IN_MOBILE)) sweep.to = stance_at_crossing(&sweep);
    for (int bounces = 0; search_paths(&sweep, P2_IN_FIXED); bounces++) {
        stance_t touching = stance_at_crossing(&sweep);
        if (bounces == MOST_BOUNCES || !bounce(&sweep, touching)) {
            sweep.to = touching;
            break;
        }
        sweep.from = touching;
    }
    settle(&sweep);
}

static bool stop(void *context, uint32_t collider) { return (void)context, (void)collider, false; }

/* Clears the notes of the bodies that were nowhere near static ground, which is most of them. */
static void rule_out(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const p2_step_t *step = context;
    const p2_world_t *world = step->world;
    const p2_solver_t *solver = &step->solver;
    (void)worker;
    for (uint32_t i = begin; i < end; i++) {
        if (solver->notes[i] != P2_NOTE_FAST) continue;
        const p2_body_t *body = &world->bodies.all.at[solver->bodies[i]];
        if (body->flags & P2_BODY_BULLET) continue;
        float scale = world->units.per_quantum;
        int32_t across = (int32_t)((fabsf(body->moved.x) + body->reach) * scale) + 2,
                up = (int32_t)((fabsf(body->moved.y) + body->reach) * scale) + 2;
        p2_box_t box = {body->place.x - across, body->place.y - up, body->place.x + across, body->place.y + up};
        if (p2_tree_query(&world->broad.fixed_tree, box, stop, NULL)) solver->notes[i] = 0;
    }
}

static void spoil_diverted_touches(const p2_step_t *step) {
    for (p2_pair_t *pair = step->pairs; pair != step->pairs + step->pair_count; pair++)
        if (p2_bits_has(&step->diverted, pair->body_a) || p2_bits_has(&step->diverted, pair->body_b))
            pair->flags |= P2_PAIR_STALE;
}

void p2_sweep_fast_bodies(p2_step_t *step) {
    const p2_solver_t *solver = &step->solver;
    if (step->horizon == 0 || !p2_any_noted(solver, P2_NOTE_FAST)) return;
    p2_crew_run(step->crew, rule_out, step, solver->input.awake.count, GRAIN);
    p2_collect_noted(solver, P2_NOTE_FAST, &step->noted);
    P2_EACH_BIT(body, &step->noted) {
        p2_bits_remove(&step->noted, body);
        sweep_body(step, body);
        step->world->stats.swept_bodies++;
    }
    if (step->pair_count && p2_bits_any(&step->diverted)) spoil_diverted_touches(step);
}
