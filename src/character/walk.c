/* Walking and flying. Ground keeps a motion's sideways part, and a wall keeps its upward part, so a slope does not slow
 * a walk, and pressing on a wall does not slow a jump. */
#include "character/walker.h"

/* Each costs a cast. Too few slides cut a move short in a corner, and too few segments launch a fast character off a
 * crest. */
enum { MAX_SLIDES = 5, MAX_SEGMENTS = 16 };
/* 30 degrees. Keeping a fall's speed on a slope takes cot(slope) times as much sideways: here 1.7. */
#define GENTLE_COSINE 0.87f
#define SAME_SURFACE 1e-3f /* radians between normals that differ only by rounding */

static float feet_height(const p2_walker_t *walker) {
    const p2_mover_t *mover = &walker->mover;
    return p2_rise_of(walker, mover->at) - p2_hull_support(&mover->hull, p2_neg(mover->up)) - mover->skin;
}

/* A round foot meets the edge of a stair at a steep angle. It is ground all the same if it is walkable just past
 * the edge, and then that surface's normal is the one to report. */
static bool is_ground(const p2_walker_t *walker, p2_mover_hit_t *met) {
    const p2_mover_t *mover = &walker->mover;
    if (!met->found || p2_mover_can_stand(mover, met->separation.normal)) return met->found;
    /* A normal within 3 degrees of level is a wall's. */
    if (met->on_face || p2_rise_of(walker, met->separation.normal) < 0.05f) return false;
    if (p2_rise_of(walker, met->separation.point) - feet_height(walker) > walker->step_height + mover->margin)
        return false;

    float inward = p2_run_of(walker, met->separation.normal) > 0 ? -mover->skin : mover->skin;
    float height = mover->skin * (1 + walker->steepest);
    p2_hull_t dot;
    p2_hull_set_circle(&dot, p2_mul_add(p2_mul_add(met->separation.point, mover->side, inward), mover->up, height), 0);
    if (p2_mover_nearest(mover, &dot, P2_SEE_ALL).separation.distance < 0) return false;
    p2_mover_hit_t top = p2_mover_cast(mover, &dot, p2_scale(mover->up, -2 * height), P2_SEE_ALL);
    if (!top.found || !p2_mover_can_stand(mover, top.separation.normal)) return false;
    met->separation.normal = top.separation.normal;
    return true;
}

/* The solver lets a dynamic body into the skin, where a steep face would stop the probe at once. So it goes on along
 * that face, to the ground at its foot. */
bool p2_find_ground(p2_walker_t *walker, float reach) {
    p2_mover_t *mover = &walker->mover;
    p2_vec2_t start = mover->at, down = p2_scale(mover->up, -reach);
    p2_mover_hit_t *met = &walker->ground;
    *met = p2_mover_advance(mover, down, P2_SEE_ALL);
    bool is_in_skin = met->found && met->fraction == 0 && (met->traits & P2_COLLIDER_DYNAMIC);
    met->found = is_ground(walker, met);
    if (is_in_skin && !met->found) {
        p2_vec2_t normal = met->separation.normal;
        p2_mover_hit_t foot = p2_mover_advance(mover, p2_mul_add(down, normal, -p2_dot(down, normal)), P2_SEE_ALL);
        if (is_ground(walker, &foot)) *met = foot;
    }
    if (!walker->ground.found) mover->at = start;
    return walker->ground.found;
}

p2_vec2_t p2_belt_velocity(const p2_walker_t *walker) {
    const p2_shapes_t *shapes = &walker->mover.world->shapes;
    float speed = shapes->colliders.at[p2_part_collider(shapes, walker->ground.part)].material.surface_speed;
    return p2_scale(p2_perp(walker->ground.separation.normal), -speed);
}

p2_shape_id p2_locate(const p2_walker_t *walker, p2_part_t part, int32_t *column, int32_t *row) {
    const p2_world_t *world = walker->mover.world;
    p2_part_locate(&world->shapes, part, column, row);
    return p2_shape_id_of(&world->shapes, world->shapes.colliders.at[part.collider].shape);
}

void p2_note_obstacle(p2_walker_t *walker, p2_part_t part, p2_vec2_t normal) {
    p2_character_state_t *state = &walker->move->state;
    if (p2_rise_of(walker, normal) < P2_CEILING_COSINE) {
        state->flags |= P2_CHARACTER_CEILING;
        state->ceiling_shape = p2_locate(walker, part, &state->ceiling_column, &state->ceiling_row);
        return;
    }
    state->flags |= P2_CHARACTER_WALL;
    state->wall_normal = normal;
    state->wall_shape = p2_locate(walker, part, &state->wall_column, &state->wall_row);
}

/* Meets what it cannot stand on. Returns the velocity at which that gives way, which it may go on following. */
static p2_vec2_t press_on(p2_walker_t *walker, const p2_mover_hit_t *met) {
    p2_vec2_t normal = met->separation.normal;
    p2_note_obstacle(walker, met->part, normal);
    float yielding = p2_dot(p2_mul_add(walker->carried_at, met->shift, -1 / walker->mover.dt), normal);
    float approach = -p2_dot(walker->velocity, normal);
    return p2_scale(normal, -p2_clamp(yielding, 0, p2_max(approach, 0)));
}

/* Too steep for this character, but so gentle that keeping a fall's speed would take a huge sideways one. */
static bool is_gentle(const p2_walker_t *walker, p2_vec2_t normal) {
    return p2_rise_of(walker, normal) > GENTLE_COSINE;
}

static p2_vec2_t without_uphill(const p2_walker_t *walker, p2_vec2_t vector, p2_vec2_t normal) {
    bool uphill = p2_run_of(walker, vector) * p2_run_of(walker, normal) < 0;
    return uphill ? p2_scale(walker->mover.up, p2_rise_of(walker, vector)) : vector;
}

/* What is left of a motion or a velocity along a wall or ceiling. */
static p2_vec2_t deflect(const p2_walker_t *walker, p2_vec2_t vector, p2_vec2_t normal) {
    if (p2_dot(vector, normal) >= 0) return vector;
    float facing = p2_run_of(walker, normal);
    if (is_gentle(walker, normal) && p2_rise_of(walker, vector) <= 0) vector = without_uphill(walker, vector, normal);
    else if (facing != 0 && p2_rise_of(walker, normal) >= P2_CEILING_COSINE)
        return p2_mul_add(vector, walker->mover.side, -p2_dot(vector, normal) / facing);
    return p2_mul_add(vector, normal, -p2_dot(vector, normal));
}

/* Up, forward and down. It goes further than `run` if it must, to get a foot over the edge or past a slanted riser. */
static bool step_up(p2_walker_t *walker, const p2_mover_hit_t *wall, float run) {
    p2_mover_t *mover = &walker->mover;
    const p2_vec2_t start = mover->at, forward = p2_scale(mover->side, run > 0 ? 1 : -1);
    const p2_mover_hit_t ground = walker->ground;
    float base = p2_max(p2_rise_of(walker, ground.separation.point), feet_height(walker));
    float lift =
        walker->step_height * p2_mover_advance(mover, p2_scale(mover->up, walker->step_height), P2_SEE_ALL).fraction;
    const p2_vec2_t raised = mover->at;
    float room = p2_max(fabsf(run), 2 * mover->skin + walker->step_height / p2_max(walker->steepest, 1));
    room *= p2_mover_advance(mover, p2_scale(forward, room), P2_SEE_ALL).fraction;

    for (float reach = fabsf(run), tried = 0; room > tried + 0.1f * mover->margin || (tried == 0 && room > reach);) {
        tried = p2_min(reach, room);
        reach = p2_max(2 * reach, 2 * mover->skin);
        mover->at = p2_mul_add(raised, forward, tried);
        if (!p2_find_ground(walker, lift + mover->skin)) continue;
        float height = p2_rise_of(walker, walker->ground.separation.point);
        if (height > base + walker->step_height + mover->margin) break;
        if (height > p2_rise_of(walker, wall->separation.point) - mover->margin) return true;
    }
    mover->at = start;
    walker->ground = ground;
    return false;
}

/* Follows the ground sideways. Returns whether it went all the way. */
static bool follow_ground(p2_walker_t *walker, float run) {
    p2_mover_t *mover = &walker->mover;
    p2_vec2_t slope = walker->ground.separation.normal;
    for (int i = 0; i < MAX_SLIDES; i++) {
        p2_mover_hit_t met = p2_mover_advance(mover, p2_along_ground(walker, slope, run), P2_SEE_ALL);
        if (!met.found) return true;
        run *= 1 - met.fraction;
        p2_vec2_t normal = met.separation.normal;
        if (p2_mover_can_stand(mover, normal)) {
            walker->ground = met;
            slope = normal;
        } else if (p2_run_of(walker, normal) * run >= 0 && !p2_same(slope, mover->up)) {
            slope = mover->up; /* only the slope led into it, and the slope may have ended */
        } else {
            if (walker->step_height > 0 && run != 0 && step_up(walker, &met, run)) return true;
            walker->velocity = p2_scale(mover->side, p2_run_of(walker, press_on(walker, &met)));
            return false;
        }
    }
    return false;
}

/* A slope that steepens by a little is met so flatly that a segment of a walk gets onto it before it is within the
 * margin. */
static bool is_on_steep_rise(const p2_walker_t *walker, float run, float reach) {
    const p2_mover_hit_t *under = &walker->ground;
    return under->fraction * reach < walker->mover.skin && p2_run_of(walker, under->separation.normal) * run < 0;
}

/* In segments so short that no walkable crest leaves it beyond snapping. Returns what is left if the ground ends. */
static float walk(p2_walker_t *walker, float run) {
    float snap = p2_max(walker->snap_distance, 2 * walker->mover.skin);
    float needed = walker->snap_distance > 0 ? fabsf(run) * 2 * walker->steepest / snap : 0;
    int segments = 1 + (int)p2_min(needed, MAX_SEGMENTS - 1);
    float each = run / (float)segments;
    float reach = snap + walker->mover.margin;
    while (segments--) {
        const p2_vec2_t start = walker->mover.at;
        const p2_mover_hit_t ground = walker->ground;
        if (!follow_ground(walker, each)) segments = 0;
        if (p2_find_ground(walker, reach)) continue;
        if (!is_on_steep_rise(walker, run, reach)) return each * (float)segments;
        walker->velocity = p2_scale(walker->mover.side, p2_run_of(walker, press_on(walker, &walker->ground)));
        walker->mover.at = start, walker->ground = ground;
        break;
    }
    return 0;
}

/* Two steep slopes that face each other hold it up, and it must be able to jump out. The flatter is its ground. */
static void stop_in_crease(p2_walker_t *walker, const p2_mover_hit_t *met, const p2_mover_hit_t *other) {
    p2_vec2_t normal = met->separation.normal, other_normal = other->separation.normal;
    walker->velocity = p2_vec2(0, 0);
    if (p2_run_of(walker, normal) * p2_run_of(walker, other_normal) >= 0 ||
        p2_rise_of(walker, p2_add(normal, other_normal)) <= 0)
        return;
    walker->ground = p2_rise_of(walker, normal) >= p2_rise_of(walker, other_normal) ? *met : *other;
    walker->ground.separation.normal = walker->mover.up;
}

/* What is left of a motion along a surface that it does not land on. Its velocity is cut likewise. */
static p2_vec2_t slide_along(p2_walker_t *walker, const p2_mover_hit_t *met, p2_vec2_t motion, p2_vec2_t velocity) {
    p2_vec2_t normal = met->separation.normal;
    if (p2_mover_can_stand(&walker->mover, normal)) return p2_along_ground(walker, normal, p2_run_of(walker, motion));
    walker->velocity = velocity;
    p2_vec2_t following = press_on(walker, met), relative = p2_sub(velocity, following);
    /* So that it gathers speed down the slope. */
    bool keeps_falling = is_gentle(walker, normal) && p2_rise_of(walker, velocity) <= 0;
    walker->velocity =
        p2_add(following, keeps_falling ? without_uphill(walker, relative, normal) : deflect(walker, relative, normal));
    return deflect(walker, motion, normal);
}

/* Slides through the air. Returns the sideways motion that is left if it lands. Each surface deflects the motion that
 * was asked for, and not the last slide, which would lead out of a corner again. If that leads into the surface before,
 * the two are a crease. */
static float fly(p2_walker_t *walker, p2_vec2_t asked) {
    p2_mover_hit_t last = {.found = false};
    p2_vec2_t motion = asked, velocity = walker->velocity;
    bool rising = p2_rise_of(walker, velocity) > 0;
    walker->ground.found = false;
    for (int i = 0; i < MAX_SLIDES; i++) {
        p2_mover_hit_t met = p2_mover_advance(&walker->mover, motion, P2_SEE_ALL);
        if (!met.found) break;
        asked = p2_scale(asked, 1 - met.fraction);
        if (!rising && is_ground(walker, &met)) {
            walker->ground = met;
            return p2_run_of(walker, motion) * (1 - met.fraction);
        }
        motion = slide_along(walker, &met, asked, velocity);
        if (p2_dot(motion, last.separation.normal) < -SAME_SURFACE * p2_norm(motion)) {
            stop_in_crease(walker, &met, &last);
            return 0;
        }
        last = met;
    }
    if (!rising) p2_find_ground(walker, walker->mover.margin);
    return 0;
}

void p2_travel(p2_walker_t *walker) {
    p2_mover_t *mover = &walker->mover;
    p2_vec2_t motion = p2_scale(walker->velocity, mover->dt);
    if (walker->ground.found) motion = p2_mul_add(motion, p2_belt_velocity(walker), mover->dt);
    p2_vec2_t away = p2_direction(walker->head_start, p2_vec2(0, 0));
    motion = p2_mul_add(motion, away, -p2_clamp(p2_dot(motion, away), 0, p2_norm(walker->head_start)));
    float run = p2_run_of(walker, motion);
    if (!walker->ground.found || p2_rise_of(walker, walker->velocity) > 0) {
        run = fly(walker, motion);
        if (!walker->ground.found || run == 0) return;
        walker->move->footing = walker->ground.part.collider;
    }
    walker->velocity = p2_scale(mover->side, p2_run_of(walker, walker->velocity));
    p2_vec2_t start = mover->at;
    run = walk(walker, run);
    walker->move->walked = p2_sub(mover->at, start);
    if (!walker->ground.found) fly(walker, p2_scale(mover->side, run));
}
