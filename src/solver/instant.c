#include "solver/instant.h"

#include "solver/direct_island.h"

/* What the direct solver's island points to. */
typedef struct {
    p2_patch_t patch;
    p2_direct_input_t input;
    p2_solver_context_t context;
} setting_t;

static uint32_t add_edge(p2_edge_t *edges, uint32_t count, const p2_instant_sides_t *sides) {
    edges[count] = (p2_edge_t){sides->a, sides->b};
    return count + (sides->a != P2_NONE && sides->b != P2_NONE);
}

static bool order_bodies(const p2_instant_t *instant, p2_arena_t *arena, p2_pattern_t *pattern) {
    p2_edge_t *edges = P2_TAKE(arena, p2_edge_t, instant->contact_count + instant->joint_count + 1);
    if (!edges) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < instant->contact_count; i++) count = add_edge(edges, count, &instant->contacts[i].sides);
    for (uint32_t i = 0; i < instant->joint_count; i++) count = add_edge(edges, count, &instant->joints[i].sides);
    return p2_order_bodies(instant->body_count, edges, count, 0, arena, pattern);
}

static void load_body(p2_direct_t *island, uint32_t index, const p2_instant_body_t *from) {
    p2_load_direct_body(island, index, from->record, from->start, from->velocity);
    p2_move_body(&island->bodies[index], from->pose, 1);
}

static uint32_t load_side(p2_direct_t *island, uint32_t place, const p2_instant_body_t *fixed) {
    if (place != P2_NONE) return island->system.matrix.pattern->rank[place];
    island->is_free = false;
    load_body(island, island->body_count, fixed);
    return island->body_count++;
}

static p2_rows_t load_sides(p2_direct_t *island, const p2_instant_sides_t *sides) {
    uint32_t a = load_side(island, sides->a, &sides->fixed);
    return p2_rows_between(island, a, load_side(island, sides->b, &sides->fixed));
}

static void load(p2_direct_t *island, const p2_instant_t *instant) {
    for (uint32_t i = 0; i < instant->body_count; i++) {
        const p2_body_t *record = instant->bodies[i].record;
        uint32_t rank = island->system.matrix.pattern->rank[i];
        load_body(island, rank, &instant->bodies[i]);
        p2_set_direct_mass(island, rank, (p2_spatial_t){record->inverse_mass, record->inverse_inertia});
    }
    for (uint32_t i = 0; i < instant->joint_count; i++) {
        const p2_instant_joint_t *joint = &instant->joints[i];
        island->joints[i] =
            (p2_direct_joint_t){joint->record, joint->cache, i, .rows = load_sides(island, &joint->sides)};
        p2_load_direct_joint(island, &island->joints[i]);
    }
    for (uint32_t i = 0; i < instant->contact_count; i++) {
        const p2_instant_contact_t *contact = &instant->contacts[i];
        island->contacts[i] = (p2_direct_contact_t){i, .rows = load_sides(island, &contact->sides)};
        p2_load_contact_rows(island, &island->contacts[i], &contact->manifold, contact->hulls);
        island->any_breakable |= contact->blow.limit > 0;
    }
    p2_finish_loading(island);
}

p2_direct_t *p2_begin_instant(const p2_instant_t *instant, p2_arena_t *arena) {
    setting_t *setting = P2_TAKE(arena, setting_t, 1);
    if (!setting || !order_bodies(instant, arena, &setting->patch.pattern)) return NULL;
    setting->input = (p2_direct_input_t){&setting->patch, .contacts.count = instant->contact_count,
                                         .joints.count = instant->joint_count, .is_whole_island = true};
    setting->context.settings = instant->settings;
    setting->context.broken_joints = P2_TAKE_ZEROED(arena, bool, instant->joint_count);
    char *memory = p2_arena_take(arena, (size_t)p2_direct_size(&setting->input), 1);
    if (arena->failed) return NULL;
    p2_direct_t *island = p2_lay_out_direct(&setting->input, instant->scene, &setting->context, memory);
    island->is_instant = true, island->origin = instant->origin, island->touching = instant->touching;
    island->h = island->time = (double)instant->settings->usual_dt / instant->settings->substeps;
    load(island, instant);
    return island;
}

static void read_velocities(p2_direct_t *island, const p2_instant_t *instant) {
    for (uint32_t i = 0; i < instant->body_count; i++) {
        uint32_t rank = island->system.matrix.pattern->rank[i];
        p2_triple_t velocity = instant->bodies[i].velocity;
        island->velocity[rank] = island->system.free[rank] = island->bodies[rank].start_velocity = velocity;
        island->bodies[rank].start_spin = velocity.angle;
    }
}

static void write_results(const p2_direct_t *island, p2_instant_t *instant) {
    for (uint32_t i = 0; i < instant->body_count; i++) {
        uint32_t rank = island->system.matrix.pattern->rank[i];
        instant->bodies[i].velocity = island->velocity[rank], instant->bodies[i].pose = island->bodies[rank].delta;
    }
    for (uint32_t i = 0; i < instant->joint_count; i++) instant->joints[i].is_broken = island->joints[i].is_broken;
    for (uint32_t i = 0; i < instant->contact_count; i++) instant->contacts[i].blow = island->contacts[i].blow;
}

/* A joint that the blow breaks passes none of it on. */
void p2_solve_impacts(p2_direct_t *island, p2_instant_t *instant) {
    uint32_t breaks = 0;
    do {
        read_velocities(island, instant);
        for (uint32_t i = 0; i < island->system.row_count; i++) island->roles[i].blow = 0;
        for (uint32_t i = 0; i < instant->contact_count; i++)
            island->contacts[i].blow = instant->contacts[i].blow, island->contacts[i].is_gone = false;
        p2_apply_bounces(island);
        p2_stop_closing(island, p2_slowest_impact(instant->settings, instant->touching));
    } while (p2_break_overloaded(island, breaks++));
    for (uint32_t i = 0; i < instant->contact_count; i++) {
        const p2_direct_contact_t *contact = &island->contacts[i];
        instant->contacts[i].impulse = 0, instant->contacts[i].closing = contact->max_closing;
        for (uint32_t point = 0; point < contact->point_count; point++)
            instant->contacts[i].impulse += island->roles[contact->rows.first + point].blow;
    }
    write_results(island, instant);
}

void p2_solve_substep(p2_direct_t *island, p2_instant_t *instant, double h) {
    double share = p2_min_d(h / island->h, 1);
    island->h = island->time = h, island->moves = true;
    read_velocities(island, instant);
    for (uint32_t i = 0; i < instant->body_count; i++) {
        p2_triple_t *free = &island->system.free[island->system.matrix.pattern->rank[i]];
        *free = p2_triple_mul_add(*free, instant->bodies[i].acceleration, h);
    }
    p2_allow_drift(island, h);
    p2_fade_blows(island);
    p2_solve_and_break(island, &island->energy_budget);
    instant->has_failed = island->has_failed;
    for (uint32_t i = 0; i < instant->joint_count; i++) p2_store_direct_joint(island, &island->joints[i], share);
    for (uint32_t i = 0; i < instant->contact_count; i++)
        p2_store_contact_forces(island, &island->contacts[i], 1, &instant->contacts[i].manifold);
    write_results(island, instant);
}

/* No time of impact checks the correction, so it moves no body by over a quarter of its thickness: halfway to its
 * middle. */
static double limit_correction(p2_direct_t *island) {
    double share = 1;
    for (uint32_t i = 0; i < island->dynamic_count; i++) {
        const p2_direct_body_t *body = &island->bodies[i];
        p2_triple_t move = island->shift[i] = p2_triple_mul_add(body->delta, body->kept, -1);
        double reach = p2_wide_length(p2_linear(move)) + (double)p2_rim_speed(body->record, (float)move.angle),
               room = (double)body->record->thickness / 4;
        if (reach * share > room) share = room / reach;
    }
    if (share == 1) return 1;
    for (uint32_t i = 0; i < island->dynamic_count; i++) p2_move_body(&island->bodies[i], island->shift[i], share - 1);
    p2_place_rows(island);
    return share;
}

double p2_solve_poses(p2_direct_t *island, p2_instant_t *instant, bool is_last) {
    p2_system_t before = island->system;
    for (uint32_t i = 0; i < instant->contact_count; i++)
        for (uint32_t point = 0; point < island->contacts[i].point_count; point++)
            island->roles[island->contacts[i].rows.first + point].start_value = instant->contacts[i].first_separation;
    p2_correct_poses(island, is_last ? (double)instant->settings->dt / (double)instant->settings->usual_dt : 0, false);
    double share = limit_correction(island);
    island->system.free = before.free, island->system.tolerance = before.tolerance;
    write_results(island, instant);
    return share;
}
