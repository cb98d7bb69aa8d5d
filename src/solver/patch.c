#include "solver/patch.h"

/* Between the patch's bodies: three times what a tracked vehicle or a laden bridge has. With more, a step would take
 * many milliseconds. */
enum { MAX_CONTACTS = 256, MAX_CONTACT_LOOPS = 96 };

/* Products of blocks in a factoring, at which a step takes some 5 ms: a square of 20 x 20 welded bodies. */
enum { FRAME_WORK = 32768 };

/* Returns whether the contacts that this brings are few enough. */
static bool add_border(const p2_island_graph_t *island, const p2_selection_t *selection) {
    uint8_t *zones = selection->zones;
    uint32_t bodies = 0, contacts = 0;
    for (const p2_constraint_t *c = island->contacts.at; c < island->contacts.at + island->contacts.count; c++) {
        if (!p2_both_dynamic(c) || p2_assignment_of(selection, c, false) != P2_FOR_DIRECT) continue;
        zones[c->body_a] |= P2_BORDER_ZONE, zones[c->body_b] |= P2_BORDER_ZONE;
        contacts++;
    }
    for (uint32_t i = 0; i < island->bodies.count; i++) bodies += zones[i] != 0;
    return contacts <= MAX_CONTACTS && p2_contact_loops(bodies, island->joints.count, contacts) <= MAX_CONTACT_LOOPS;
}

static uint32_t list_edges(const p2_patch_t *patch, p2_constraints_t constraints, bool are_joints,
                           const uint32_t *numbers, p2_edge_t *edges) {
    uint32_t count = 0;
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++)
        if (p2_both_dynamic(c) && p2_assignment_of(&patch->selection, c, are_joints) == P2_FOR_DIRECT)
            edges[count++] = (p2_edge_t){numbers[c->body_a], numbers[c->body_b]};
    return count;
}

static bool order(const p2_island_graph_t *island, p2_patch_t *patch, p2_arena_t *arena) {
    uint32_t *ranks = P2_TAKE(arena, uint32_t, island->bodies.count), count = 0;
    p2_edge_t *edges = P2_TAKE(arena, p2_edge_t, island->contacts.count + island->joints.count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < island->bodies.count; i++) ranks[i] = patch->selection.zones[i] ? count++ : P2_NONE;
    uint32_t edge_count = list_edges(patch, island->contacts, false, ranks, edges);
    edge_count += list_edges(patch, island->joints, true, ranks, edges + edge_count);
    patch->places = P2_TAKE(arena, uint32_t, count);
    if (!p2_order_bodies(count, edges, edge_count, patch->selection.is_frame ? FRAME_WORK : 0, arena, &patch->pattern))
        return false;
    for (uint32_t i = 0; i < island->bodies.count; i++)
        if (ranks[i] != P2_NONE) ranks[i] = patch->pattern.rank[ranks[i]], patch->places[ranks[i]] = i;
    patch->pattern.rank = ranks;
    return true;
}

p2_patch_t *p2_make_patch(const p2_island_graph_t *island, p2_selection_t selection, p2_arena_t *arena) {
    p2_patch_t *patch = P2_TAKE(arena, p2_patch_t, 1);
    if (!patch) return NULL;
    *patch = (p2_patch_t){.selection = selection};
    if ((selection.is_whole || add_border(island, &selection)) && order(island, patch, arena)) return patch;
    if (!island->joints.count || !island->contacts.count) return NULL;
    for (uint32_t i = 0; i < island->bodies.count; i++) selection.zones[i] &= P2_JOINTS_ZONE;
    return order(island, patch, arena) ? patch : NULL;
}
