#include "solver/solver.h"

enum { GROUPS = P2_MOST_EFFORT + 1 };

static uint32_t whole_vectors(uint32_t count) { return p2_divide_up(count, P2_MAX_LANES) * P2_MAX_LANES; }

static void split_by_effort(p2_links_t links, const uint8_t *efforts, p2_links_t *parts, p2_arena_t *arena) {
    memset(parts, 0, GROUPS * sizeof *parts);
    if (!efforts) {
        parts[0] = links;
        return;
    }
    p2_link_t *sorted = P2_TAKE(arena, p2_link_t, links.count);
    if (!sorted) return;
    uint32_t counts[GROUPS] = {0};
    for (uint32_t i = 0; i < links.count; i++) counts[efforts[p2_dynamic_end(&links.at[i])]]++;
    for (uint32_t effort = 0; effort < GROUPS; sorted += counts[effort++]) parts[effort].at = sorted;
    for (uint32_t i = 0; i < links.count; i++) {
        p2_links_t *part = &parts[efforts[p2_dynamic_end(&links.at[i])]];
        part->at[part->count++] = links.at[i];
    }
}

static const uint8_t *joint_variants(const p2_joints_t *joints, p2_links_t links, p2_arena_t *arena) {
    uint8_t *variants = P2_TAKE(arena, uint8_t, links.count);
    for (uint32_t i = 0; variants && i < links.count; i++) {
        const p2_joint_t *joint = &joints->all.at[links.at[i].item];
        bool plain = joint->type == P2_JOINT_REVOLUTE &&
                     !(joint->flags & (P2_JOINT_LIMIT | P2_JOINT_MOTOR | P2_JOINT_SPRING)) && joint->break_force == 0 &&
                     joint->break_torque == 0;
        variants[i] = (uint8_t)(plain ? P2_PLAIN_HINGE : joint->type);
    }
    return variants;
}

static void *take_batches(const p2_coloring_t *coloring, const p2_constraint_kernels_t *kernels, p2_arena_t *arena) {
    return coloring->count ? p2_arena_take(arena, coloring->color_starts[coloring->color_count], kernels->batch_size)
                           : NULL;
}

static void color_groups(p2_solver_t *solver, p2_arena_t *arena) {
    const p2_solver_input_t *in = &solver->input;
    uint32_t lanes = p2_body_kernels(in->simd)->lanes, touches = 0;
    p2_links_t contacts[GROUPS], joints[GROUPS];
    split_by_effort(in->contact_links, in->efforts, contacts, arena);
    split_by_effort(in->joint_links, in->efforts, joints, arena);
    for (uint32_t effort = 0; effort < GROUPS; effort++) {
        p2_group_t *group = &solver->groups[effort];
        const uint8_t *variants = joint_variants(in->joints, joints[effort], arena);
        if (arena->failed) return;
        group->contacts = p2_color(contacts[effort], NULL, 1, in->awake.count, lanes, arena);
        group->joints = p2_color(joints[effort], variants, P2_JOINT_VARIANTS, in->awake.count, lanes, arena);
        group->contact_batches = take_batches(&group->contacts, p2_contact_kernels(in->simd), arena);
        group->joint_batches = take_batches(&group->joints, p2_joint_kernels(in->simd), arena);
        group->first_touch = touches;
        touches += contacts[effort].count;
    }
}

typedef struct {
    uint32_t driven, fixed;
} end_counts_t;

static void count_ends(const p2_coloring_t *coloring, end_counts_t *counts) {
    uint32_t others = 0, fixed = 0;
    for (uint32_t i = 0; i < coloring->count; i++) {
        uint32_t other = p2_max_u(coloring->a[i], coloring->b[i]); /* one end at least is dynamic */
        others += !p2_is_dynamic_end(other);
        fixed += other == P2_NONE;
    }
    counts->driven += others - fixed, counts->fixed += fixed;
}

/* Returns the number of slots in all. */
static uint32_t size_groups(p2_solver_t *solver) {
    const p2_solver_input_t *in = &solver->input;
    if (!in->efforts) solver->groups[0].body_count = in->awake.count;
    for (uint32_t i = 0; in->efforts && i < in->awake.count; i++) solver->groups[in->efforts[i]].body_count++;
    end_counts_t counts = {0};
    for (p2_group_t *group = solver->groups; group < solver->groups + GROUPS; group++) {
        counts.driven = 0;
        count_ends(&group->contacts, &counts);
        count_ends(&group->joints, &counts);
        group->first_slot = solver->moving_slots;
        group->slot_count = whole_vectors(group->body_count + counts.driven);
        solver->moving_slots += group->slot_count;
    }
    return solver->moving_slots + counts.fixed;
}

static void take_slots(p2_solver_t *solver, uint32_t count, p2_arena_t *arena) {
    p2_slot_arrays_t *slots = &solver->slots;
    uint32_t moving = solver->moving_slots;
    p2_spatial_t **arrays[] = {&slots->velocity, &slots->base, &slots->moved, &slots->kick, &slots->mass};
    for (size_t i = 0; i < P2_LENGTH(arrays); i++) {
        *arrays[i] = P2_TAKE(arena, p2_spatial_t, count);
        if (*arrays[i]) memset(*arrays[i] + moving, 0, (count - moving) * sizeof(p2_spatial_t));
    }
    slots->drag = solver->input.any_damping ? P2_TAKE(arena, p2_spatial_t, moving) : NULL;
    slots->bodies = P2_TAKE_ZEROED(arena, uint32_t, moving);
    slots->notes = P2_TAKE_ZEROED(arena, uint8_t, moving);
}

typedef struct {
    const uint32_t *awake, *slot_of; /* by number; a null `slot_of` means that slots are numbers */
    uint32_t *bodies;
    uint32_t next_driven, next_fixed;
} seating_t;

static void seat_ends(seating_t *seating, uint32_t *ends, uint32_t count) {
    const uint32_t *slot_of = seating->slot_of;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t end = ends[i];
        if (p2_is_dynamic_end(end)) {
            if (slot_of) ends[i] = slot_of[end];
        } else if (end == P2_NONE) ends[i] = seating->next_fixed++;
        else {
            seating->bodies[seating->next_driven] = seating->awake[end & ~P2_DRIVEN];
            ends[i] = seating->next_driven++;
        }
    }
}

static void seat_bodies(p2_solver_t *solver, uint32_t *slot_of) {
    const p2_solver_input_t *in = &solver->input;
    uint32_t next[GROUPS];
    for (uint32_t effort = 0; effort < GROUPS; effort++) next[effort] = solver->groups[effort].first_slot;
    if (!slot_of) p2_copy_bytes(solver->slots.bodies, in->awake.at, in->awake.count * sizeof *in->awake.at);
    for (uint32_t i = 0; slot_of && i < in->awake.count; i++) {
        slot_of[i] = next[in->efforts[i]]++;
        solver->slots.bodies[slot_of[i]] = in->awake.at[i];
    }
    seating_t seating = {in->awake.at, slot_of, solver->slots.bodies, 0, solver->moving_slots};
    for (p2_group_t *group = solver->groups; group < solver->groups + GROUPS; group++) {
        seating.next_driven = group->first_slot + group->body_count;
        seat_ends(&seating, group->contacts.a, group->contacts.count);
        seat_ends(&seating, group->contacts.b, group->contacts.count);
        seat_ends(&seating, group->joints.a, group->joints.count);
        seat_ends(&seating, group->joints.b, group->joints.count);
    }
}

void p2_solver_plan(p2_solver_t *solver, p2_arena_t *arena) {
    const p2_solver_input_t *in = &solver->input;
    color_groups(solver, arena);
    if (arena->failed) return;
    uint32_t slot_count = size_groups(solver),
             *slot_of = in->efforts ? P2_TAKE(arena, uint32_t, in->awake.count) : NULL;
    take_slots(solver, slot_count, arena);
    if (arena->failed) return;
    seat_bodies(solver, slot_of);
    for (p2_group_t *group = solver->groups; group < solver->groups + GROUPS; group++) {
        uint32_t *items = group->contacts.items, *sources = in->sources;
        for (uint32_t i = 0, count = group->contacts.count, first = group->first_touch; i < count; i++) {
            uint32_t pair = items[i];
            items[i] = sources[pair];
            sources[pair] = first + i;
        }
        if (in->any_bouncy)
            group->bounces =
                p2_find_bounces(&group->contacts, in->contacts->touches.at, group->first_touch, slot_count, arena);
    }
}
