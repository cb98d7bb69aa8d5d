/* What is too large for the loop. A pile is an island of many bodies or loaded contacts. A crowd is many bodies that
 * the broad phase's pairs link, whether they touch or not. */
#include "ccd/loop.h"
#include "sleep/islands.h"

/* Bodies in a cluster whose impacts are all followed: a rack of 28, and a dozen about it. That takes up to a few
 * milliseconds in a step, and the cost grows as the square. */
enum { MAX_CLUSTER = 40 };
enum { PACKED = 3 }; /* pairs for each body, when each has six neighbours */

static void count_constraints(p2_toi_loop_t *loop, p2_constraints_t constraints, const p2_bits_t *impacts) {
    for (const p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++) {
        p2_toi_island_t *island = &loop->islands[loop->island_of[p2_dynamic_index(c)]];
        loop->degrees[p2_dynamic_index(c)]++, island->joint_count += !impacts;
        if (!p2_both_dynamic(c)) continue;
        loop->degrees[p2_other_index(c)]++;
        if (!impacts || p2_bits_has(impacts, (uint32_t)(c - constraints.at))) continue;
        island->inner_contact_count++;
        if (island->loaded_count <= P2_TOI_MAX_LOADED)
            island->loaded_count += p2_is_loaded(p2_staged_manifold(loop, c->index));
    }
}

bool p2_find_piles(p2_toi_loop_t *loop, const p2_bits_t *impacts) {
    p2_graph_t graph = *loop->in.graph;
    p2_constraints_t all = graph.contacts;
    graph.contacts = (p2_constraints_t){P2_TAKE(loop->scratch, p2_constraint_t, all.count), 0};
    for (uint32_t i = 0; graph.contacts.at && i < all.count; i++) {
        graph.contacts.at[graph.contacts.count] = all.at[i];
        graph.contacts.count += !p2_bits_has(impacts, i);
    }
    p2_islands_t islands = p2_find_islands(&graph, loop->arena);
    loop->island_of = islands.island_of, loop->island_count = islands.count;
    loop->islands = P2_TAKE_ZEROED(loop->arena, p2_toi_island_t, islands.count);
    loop->degrees = P2_TAKE_ZEROED(loop->scratch, uint32_t, graph.bodies.list.count);
    if (p2_toi_failed(loop)) return false;
    for (uint32_t i = 0; i < graph.bodies.list.count; i++) loop->islands[loop->island_of[i]].body_count++;
    count_constraints(loop, all, impacts);
    count_constraints(loop, graph.joints, NULL);
    for (p2_toi_island_t *island = loop->islands; island < loop->islands + islands.count; island++) {
        /* Two bodies of many parts can have any number between them. */
        island->loaded_count = p2_min_u(island->loaded_count, island->body_count - 1);
        island->is_pile = island->body_count > P2_TOI_MAX_COLLIDERS || island->loaded_count > P2_TOI_MAX_LOADED ||
                          p2_contact_loops(island->body_count, island->joint_count, island->inner_contact_count) >
                              P2_TOI_MAX_CONTACT_LOOPS;
    }
    return true;
}

typedef struct {
    uint32_t body_count, pair_count;
} cluster_t;

/* A row or a gas has few impacts for its size. */
static bool is_crowd(cluster_t cluster) {
    return cluster.body_count > P2_TOI_MAX_COLLIDERS ||
           (cluster.body_count > MAX_CLUSTER && cluster.pair_count > PACKED * cluster.body_count);
}

static void find_crowds(p2_toi_loop_t *loop) {
    uint32_t count = loop->island_count, *parents = P2_TAKE(loop->scratch, uint32_t, count);
    cluster_t *clusters = P2_TAKE(loop->scratch, cluster_t, count);
    if (p2_toi_failed(loop)) return;
    for (uint32_t i = 0; i < count; i++) parents[i] = i, clusters[i] = (cluster_t){loop->islands[i].body_count, 0};
    const p2_pair_t *pairs = loop->in.contacts->pairs.at;
    const uint32_t *map = loop->in.graph->bodies.map;
    for (const p2_pair_t *pair = pairs; pair < pairs + loop->in.contacts->pairs.count; pair++) {
        if ((pair->flags & (P2_PAIR_B_DYNAMIC | P2_PAIR_SENSOR | P2_PAIR_FILLER)) != P2_PAIR_B_DYNAMIC) continue;
        uint32_t a = p2_awake_index(map, pair->body_a), b = p2_awake_index(map, pair->body_b);
        if (a == P2_NONE || b == P2_NONE) continue;
        a = p2_root_of(parents, loop->island_of[a]), b = p2_root_of(parents, loop->island_of[b]);
        uint32_t root = p2_min_u(a, b), other = p2_max_u(a, b);
        clusters[root].pair_count++;
        if (root == other) continue;
        parents[other] = root;
        clusters[root].body_count += clusters[other].body_count,
            clusters[root].pair_count += clusters[other].pair_count;
    }
    for (uint32_t i = 0; i < count; i++) loop->islands[i].is_in_crowd = is_crowd(clusters[p2_root_of(parents, i)]);
}

bool p2_is_in_crowd(p2_toi_loop_t *loop, uint32_t body) {
    if (!loop->has_crowds) find_crowds(loop), loop->has_crowds = true;
    const p2_toi_island_t *island = p2_toi_island(loop, body);
    return island && island->is_in_crowd;
}

/* A sleeping island has only a count of all its contacts, with the ground too. */
bool p2_is_in_pile(const p2_toi_loop_t *loop, uint32_t body) {
    if (p2_bits_has(loop->in.awake, body)) return p2_toi_island(loop, body)->is_pile;
    uint32_t island = loop->scene->bodies->details.at[body].island;
    return island != P2_NONE && loop->in.sleeping->islands.at[island].contact_count > P2_TOI_MAX_COLLIDERS;
}
