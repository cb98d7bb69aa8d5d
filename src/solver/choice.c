#include "solver/choice.h"

#include "solver/needs.h"
#include "solver/struck.h"
#include "solver/structures.h"

/* Factoring costs about ten times a pass in lanes, so an island past these sizes would take milliseconds. With more
 * loops of contacts it is a heap, which lanes do well. */
enum { MAX_JOINTS = 2048, MAX_CONTACTS = 1024, MAX_CONTACT_LOOPS = 24 };
/* Steps, about half a second: contacts come and go, and each change of solver changes the sag. */
enum { FULL_HOLD = P2_HOLD_BITS >> P2_HOLD_SHIFT };

static uint32_t loops_of(const p2_island_t *island) {
    return p2_contact_loops(island->body_count, island->joint_count, island->inner_contact_count);
}

static bool is_affordable_whole(const p2_island_t *island) {
    return island->joint_count <= MAX_JOINTS && island->contact_count <= MAX_CONTACTS &&
           (loops_of(island) <= MAX_CONTACT_LOOPS || island->body_count <= 2); /* a pair has one block to factor */
}

/* A hold keeps the sag from coming and going. In a heap that tumbles nobody sees the sag, and Newton's method is
 * dearest. */
static bool is_tumbling(const p2_choice_input_t *input, const p2_island_t *island) {
    return island->rest_time == 0 && loops_of(island) > 0 && p2_island_has_changed(island, input->scene->bodies);
}

/* It touches nothing fixed, and is no clump that is falling apart. */
static bool is_adrift(const p2_choice_input_t *input, const p2_island_t *island) {
    return island->contact_count == island->inner_contact_count && !p2_island_has_changed(island, input->scene->bodies);
}

static bool spins_freely(const p2_choice_input_t *input, const p2_island_t *island, p2_constraints_t contacts) {
    if (!is_adrift(input, island)) return false;
    for (uint32_t i = 0; i < contacts.count; i++)
        if (p2_turns_under_load(input, &contacts.at[i])) return true;
    return false;
}

static p2_constraint_t *take_constraints(p2_constraints_t *part, uint32_t count, p2_constraint_t *next) {
    *part = (p2_constraints_t){next, 0};
    return next + count;
}

static void sort_constraints(const p2_choice_input_t *input, const uint32_t *graph_of, const uint32_t *places,
                             bool are_joints, p2_island_graph_t *graphs) {
    p2_constraints_t all = are_joints ? input->graph->joints : input->graph->contacts;
    for (const p2_constraint_t *c = all.at; c < all.at + all.count; c++) {
        uint32_t graph = graph_of[input->islands->island_of[p2_dynamic_index(c)]];
        if (graph == P2_NONE) continue;
        p2_constraints_t *list = are_joints ? &graphs[graph].joints : &graphs[graph].contacts;
        list->at[list->count++] = p2_renumbered(c, places);
    }
}

/* `graph_of` is by island. */
static p2_island_graph_t *split_graph(const p2_choice_input_t *input, const uint32_t *graph_of, uint32_t count,
                                      p2_arena_t *arena) {
    const p2_islands_t *islands = input->islands;
    p2_indices_t awake = input->graph->bodies.list;
    uint32_t constraint_count = 0;
    for (uint32_t i = 0; i < islands->count; i++)
        constraint_count += graph_of[i] != P2_NONE ? islands->all[i].contact_count + islands->all[i].joint_count : 0;
    p2_island_graph_t *graphs = P2_TAKE(arena, p2_island_graph_t, count);
    uint32_t *places = P2_TAKE(arena, uint32_t, awake.count), *bodies = P2_TAKE(arena, uint32_t, awake.count);
    p2_constraint_t *next = P2_TAKE(arena, p2_constraint_t, constraint_count);
    if (arena->failed) return NULL;
    for (uint32_t i = 0; i < islands->count; i++) {
        if (graph_of[i] == P2_NONE) continue;
        p2_island_graph_t *graph = &graphs[graph_of[i]];
        graph->bodies = (p2_indices_t){bodies, 0}, bodies += islands->all[i].body_count;
        next = take_constraints(&graph->joints, islands->all[i].joint_count,
                                take_constraints(&graph->contacts, islands->all[i].contact_count, next));
    }
    for (uint32_t i = 0; i < awake.count; i++) {
        uint32_t graph = graph_of[islands->island_of[i]];
        places[i] = graph != P2_NONE ? graphs[graph].bodies.count++ : 0;
        if (graph != P2_NONE) graphs[graph].bodies.at[places[i]] = awake.at[i];
    }
    sort_constraints(input, graph_of, places, false, graphs);
    sort_constraints(input, graph_of, places, true, graphs);
    return graphs;
}

/* What needs the direct solver seldom stops, so an island that has it is looked at again only as its hold runs low. Any
 * other is looked at when it changes, and now and then for loads that have grown. Those of a new tower grow within a
 * few steps, in which only its foot is at rest. */
static bool needs_review(const p2_choice_input_t *input, const p2_island_t *island) {
    if (!input->is_review || !p2_island_has_constraints(island)) return false;
    if (island->hold) return island->hold <= FULL_HOLD / 2 || is_tumbling(input, island);
    bool may_be_sagging = island->rest_time == 0 && island->any_at_rest && !island->joint_count;
    return input->is_full_review || may_be_sagging || p2_island_has_changed(island, input->scene->bodies);
}

/* By island: its number among those that are worth a graph of their own, or P2_NONE. */
static uint32_t *number_candidates(const p2_choice_input_t *input, p2_arena_t *arena, uint32_t *count) {
    const p2_islands_t *islands = input->islands;
    uint32_t *numbers = P2_TAKE(arena, uint32_t, islands->count);
    if (!numbers) return NULL;
    /* A lone body or pair needs nothing, unless it rolls off its centre of mass, lands flat, is pressed or spins as
     * one. A larger island may land flat, or have a joint struck, with no change to its contacts. */
    for (uint32_t i = 0; i < islands->count; i++) {
        const p2_island_t *island = &islands->all[i];
        bool is_simple = !island->joint_count && (island->body_count == 1 || island->contact_count == 1);
        bool may_be_struck = input->is_review && island->joint_count && island->contact_count &&
                             island->body_count <= P2_MAX_STRUCK_BODIES;
        numbers[i] = island->hold ? p2_island_has_constraints(island)
                                  : may_be_struck || (!is_simple && needs_review(input, island));
    }
    p2_constraints_t contacts = input->graph->contacts;
    for (const p2_constraint_t *c = contacts.at; input->is_review && c < contacts.at + contacts.count; c++) {
        uint32_t i = islands->island_of[c->body_a];
        const p2_island_t *island = &islands->all[i];
        bool shares_sides = c > contacts.at && p2_have_same_sides(c, c - 1);
        bool is_kinematic = !p2_both_dynamic(c) && p2_other_index(c) != P2_NONE;
        if (island->body_count > (shares_sides || is_kinematic ? P2_MAX_STRUCK_BODIES : 2) || numbers[i]) continue;
        numbers[i] = (island->contact_count > 1 && p2_is_flat_blow(input, c)) ||
                     (island->body_count == 1 && needs_review(input, island) && p2_rolls_off_center(input, c)) ||
                     (input->graph->bodies.any_force && needs_review(input, island) && p2_is_pressed(input, c)) ||
                     (input->is_full_review && is_adrift(input, island) && p2_turns_under_load(input, c));
    }
    for (uint32_t i = 0; i < islands->count; i++) {
        const p2_island_t *island = &islands->all[i];
        bool may_have_patch = is_affordable_whole(island) || (island->joint_count && island->joint_count <= MAX_JOINTS);
        numbers[i] = numbers[i] && may_have_patch ? (*count)++ : P2_NONE;
    }
    return numbers;
}

static p2_patch_t *patch_of(const p2_choice_input_t *input, const p2_island_graph_t *graph, bool is_whole,
                            uint32_t hold, p2_arena_t *arena) {
    p2_selection_t selection = p2_select_bodies(input, graph, is_whole, arena);
    p2_patch_t *patch = selection.zones && !arena->failed ? p2_make_patch(graph, selection, arena) : NULL;
    if (patch) patch->hold = hold;
    return patch;
}

/* By most of its bodies, and not by a few that have just joined it. */
static bool was_direct(const p2_choice_input_t *input, const p2_island_graph_t *graph) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->bodies.count; i++)
        count += p2_hold_of(p2_body_at(input->scene, graph->bodies.at[i])) > 0;
    return 2 * count >= graph->bodies.count;
}

static p2_patch_t *choose(const p2_choice_input_t *input, const p2_island_t *island, const p2_island_graph_t *graph,
                          p2_arena_t *arena) {
    if (!is_affordable_whole(island)) return patch_of(input, graph, false, FULL_HOLD, arena);
    bool is_reviewed = needs_review(input, island), tumbles = is_reviewed && is_tumbling(input, island);
    bool is_needed = is_reviewed && (p2_needs_direct_solver(input, graph, tumbles && island->body_count > 2, arena) ||
                                     spins_freely(input, island, graph->contacts));
    bool holds =
        island->hold > P2_SPENT_HOLD && !(tumbles && (island->hold > P2_BLOW_HOLD || !was_direct(input, graph)));
    return is_needed || holds ? patch_of(input, graph, true, is_needed ? FULL_HOLD : island->hold - 1, arena) : NULL;
}

static void add_struck(const p2_choice_input_t *input, const uint32_t *graph_of, const p2_island_graph_t *graphs,
                       p2_patch_t **choices, p2_arena_t *arena) {
    const p2_islands_t *islands = input->islands;
    uint32_t struck[P2_MAX_STRUCK_BODIES], count = 0, bodies = 0;
    for (uint32_t i = 0; i < islands->count; i++) {
        const p2_island_t *island = &islands->all[i];
        if (graph_of[i] == P2_NONE || (choices[i] && choices[i]->hold >= P2_BLOW_HOLD) ||
            island->body_count > P2_MAX_STRUCK_BODIES || !is_affordable_whole(island) ||
            !p2_is_struck(input, &graphs[graph_of[i]]))
            continue;
        bodies += island->body_count;
        if (bodies > P2_MAX_STRUCK_BODIES) return;
        struck[count++] = i;
    }
    while (count--)
        choices[struck[count]] = patch_of(input, &graphs[graph_of[struck[count]]], true, P2_BLOW_HOLD, arena);
}

p2_choices_t p2_choose_solvers(const p2_choice_input_t *input, p2_arena_t *arena) {
    const p2_islands_t *islands = input->islands;
    uint32_t count = 0;
    const uint32_t *graph_of = number_candidates(input, arena, &count);
    if (!count) return NULL;
    p2_patch_t **choices = P2_TAKE_ZEROED(arena, p2_patch_t *, islands->count);
    const p2_island_graph_t *graphs = split_graph(input, graph_of, count, arena);
    for (uint32_t i = 0; !arena->failed && i < islands->count; i++)
        if (graph_of[i] != P2_NONE) choices[i] = choose(input, &islands->all[i], &graphs[graph_of[i]], arena);
    if (!arena->failed && input->is_review) add_struck(input, graph_of, graphs, choices, arena);
    for (uint32_t i = 0; !arena->failed && i < islands->count; i++)
        if (choices[i]) return choices;
    return NULL;
}
