/* Touches are foreseen along each body's straight course, and act as endless planes. Once an impact has turned a body
 * aside, a touch further along that course would stop it in thin air, or strike what is behind a wall. So those are
 * dropped, and the sweep deals with what the body really meets. */
#include "world/step.h"

static float time_to_close(const p2_touch_t *touch, const p2_body_t *a, const p2_body_t *b) {
    return p2_max(touch->gap, 0) / p2_max(-p2_touch_opening(touch, a, b, false), 1e-15f);
}

static float lightness(const p2_body_t *body) { return body->inverse_mass.x + body->inverse_mass.y; }

/* A body's foresight ends when an impact has put it its own reach off course. Only a bullet is swept against moving
 * bodies, so only for a bullet does one of those end it. */
static float foresight_after(const p2_step_t *step, const p2_link_t *link, bool for_b) {
    const p2_pair_t *pair = &step->pairs[link->item];
    const p2_body_t *a = &step->world->bodies.all.at[pair->body_a], *b = &step->world->bodies.all.at[pair->body_b];
    const p2_body_t *body = for_b ? b : a;
    if (p2_is_dynamic_end(link->a | link->b) && !(body->flags & P2_BODY_BULLET)) return P2_HUGE;
    const p2_touch_t *touch = p2_source_touch(&step->collide, step->collide.sources[link->item]);
    float share = lightness(body) / p2_max(lightness(a) + lightness(b), 1e-30f);
    float swerve = share * p2_dot(touch->normal, p2_sub(a->velocity, b->velocity));
    return time_to_close(touch, a, b) + body->reach / p2_max(swerve, 1e-15f);
}

/* By a body's number. Returns whether any ends within the step. */
static bool find_foresights(const p2_step_t *step, p2_links_t links, float *foresights) {
    for (uint32_t i = 0; i < step->solver.input.awake.count; i++) foresights[i] = P2_HUGE;
    bool any_bullets = step->survey.flags & P2_BODY_BULLET;
    float soonest = P2_HUGE;
    for (const p2_link_t *link = links.at; link < links.at + links.count; link++) {
        if (!any_bullets && p2_is_dynamic_end(link->a | link->b)) continue;
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t end = side ? link->b : link->a;
            if (!p2_is_dynamic_end(end)) continue;
            foresights[end] = p2_min(foresight_after(step, link, side), foresights[end]);
            soonest = p2_min(foresights[end], soonest);
        }
    }
    return soonest < step->dt;
}

/* What is near a body stays, since it is near whichever way the body turns. */
static bool is_beyond_foresight(const p2_step_t *step, const p2_link_t *link, const float *foresights) {
    float first = p2_is_dynamic_end(link->a) ? foresights[link->a] : P2_HUGE;
    float second = p2_is_dynamic_end(link->b) ? foresights[link->b] : P2_HUGE;
    float foresight = p2_min(first, second);
    if (foresight >= step->dt) return false;
    const p2_pair_t *pair = &step->pairs[link->item];
    const p2_body_t *a = &step->world->bodies.all.at[pair->body_a], *b = &step->world->bodies.all.at[pair->body_b];
    const p2_touch_t *touch = p2_source_touch(&step->collide, step->collide.sources[link->item]);
    float near = p2_max(first <= second ? a->reach : b->reach, p2_metres(step->world, P2_MOST_MARGIN));
    return p2_least_gap(touch) > near && time_to_close(touch, a, b) > foresight;
}

bool p2_drop_unforeseeable_touches(const p2_step_t *step) {
    p2_links_t links = step->solver.input.contact_links;
    p2_arena_t mark = *step->arena;
    float *foresights = P2_TAKE(step->arena, float, step->solver.input.awake.count);
    if (!foresights) return false;
    bool any_end = find_foresights(step, links, foresights), any = false;
    for (const p2_link_t *link = links.at; any_end && link < links.at + links.count; link++)
        if (is_beyond_foresight(step, link, foresights)) step->collide.sources[link->item] = P2_NONE, any = true;
    p2_arena_rewind(step->arena, &mark);
    return any;
}
