#include "broadphase/tree.h"

#include "math/lanes.h"
#include "math/vector.h"

typedef struct {
    p2_aabb_t aabb;
    uint32_t child;
} branch_t;

enum { WAYS = P2_TREE_WAYS, MIDPOINT_DEPTH = 24 };

static const branch_t NO_BRANCH = {{INT32_MAX, INT32_MAX, -INT32_MAX, -INT32_MAX}, P2_NONE};

bool p2_tree_reserve(p2_heap_t *heap, p2_tree_t *tree, uint32_t count) {
    /* Every node but a lone root has two children or more. */
    return P2_RESERVE(heap, &tree->nodes, count) && P2_RESERVE(heap, &tree->workspace, count);
}

static uint32_t take_node(p2_tree_t *tree) {
    if (!tree->state.free_nodes) return tree->nodes.count++;
    uint32_t node = tree->state.free_nodes - 1;
    tree->state.free_nodes = tree->nodes.at[node].child[0];
    return node;
}

static void free_node(p2_tree_t *tree, uint32_t node) {
    tree->nodes.at[node].child[0] = tree->state.free_nodes;
    tree->state.free_nodes = node + 1;
}

static branch_t get_branch(const p2_node_t *node, uint32_t way) {
    return (branch_t){p2_node_aabb(node, way), node->child[way]};
}

static void set_branch(p2_node_t *node, uint32_t way, branch_t branch) {
    node->min_x[way] = branch.aabb.min_x, node->min_y[way] = branch.aabb.min_y;
    node->max_x[way] = branch.aabb.max_x, node->max_y[way] = branch.aabb.max_y;
    node->child[way] = branch.child;
}

static uint32_t ways_used(const p2_node_t *node) {
    uint32_t used = 0;
    while (used < WAYS && node->child[used] != P2_NONE) used++;
    return used;
}

P2_INLINE branch_t branch_to(const p2_tree_t *tree, uint32_t node) {
    p2_aabb_t aabb = p2_node_aabb(&tree->nodes.at[node], 0);
    for (uint32_t way = 1; way < WAYS; way++) aabb = p2_aabb_union(aabb, p2_node_aabb(&tree->nodes.at[node], way));
    return (branch_t){aabb, node};
}

static branch_t fill_node(p2_tree_t *tree, uint32_t node, const branch_t *branches, uint32_t count) {
    for (uint32_t way = 0; way < WAYS; way++)
        set_branch(&tree->nodes.at[node], way, way < count ? branches[way] : NO_BRANCH);
    return branch_to(tree, node);
}

static void note_change(p2_tree_t *tree, uint32_t item, p2_aabb_t aabb) {
    uint64_t words[2];
    memcpy(words, &aabb, sizeof words);
    tree->state.history = p2_hash_word(p2_hash_word(p2_hash_word(tree->state.history + 1, item), words[0]), words[1]);
}

/* Twice the centre, which fits since AABBs stay within P2_MAX_QUANTA. */
static int32_t middle(p2_aabb_t aabb, bool along_y) {
    return along_y ? aabb.min_y + aabb.max_y : aabb.min_x + aabb.max_x;
}

/* Parts the items across the middle of their centres' longer side. Returns the size of the first part. */
static uint32_t partition(const p2_proxy_t *proxies, uint32_t *items, uint32_t count) {
    p2_aabb_t span = P2_EMPTY_AABB;
    for (uint32_t i = 0; i < count; i++) {
        int32_t x = middle(proxies[items[i]].aabb, false), y = middle(proxies[items[i]].aabb, true);
        span = p2_aabb_union(span, (p2_aabb_t){x, y, x, y});
    }
    bool along_y = (int64_t)span.max_y - span.min_y > (int64_t)span.max_x - span.min_x;
    int64_t cut = (along_y ? (int64_t)span.min_y + span.max_y : (int64_t)span.min_x + span.max_x) / 2;
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        items[i] = items[first];
        items[first] = item;
        first += middle(proxies[item].aabb, along_y) <= cut;
    }
    return first && first < count ? first : count / 2;
}

static branch_t leaf_for(const p2_proxy_t *proxies, uint32_t item) {
    return (branch_t){proxies[item].aabb, item | P2_LEAF};
}

/* Shares a full node's branches and one more with a new sibling, which it returns. */
static branch_t split(p2_tree_t *tree, uint32_t node, branch_t extra) {
    branch_t all[WAYS + 1], sorted[WAYS + 1];
    p2_proxy_t aabbs[WAYS + 1];
    uint32_t order[WAYS + 1];
    for (uint32_t i = 0; i <= WAYS; i++) {
        all[i] = i ? get_branch(&tree->nodes.at[node], i - 1) : extra;
        aabbs[i].aabb = all[i].aabb, order[i] = i;
    }
    uint32_t first = p2_min_u(p2_max_u(partition(aabbs, order, WAYS + 1), 2), WAYS - 1);
    for (uint32_t i = 0; i <= WAYS; i++) sorted[i] = all[order[i]];
    fill_node(tree, node, sorted, first);
    return fill_node(tree, take_node(tree), sorted + first, WAYS + 1 - first);
}

/* NOLINTBEGIN(misc-no-recursion): the height is at most P2_TREE_MAX_HEIGHT */

static branch_t build(p2_tree_t *tree, const p2_proxy_t *proxies, uint32_t *items, uint32_t count, uint32_t depth) {
    uint32_t node = take_node(tree);
    tree->state.height = p2_max_u(tree->state.height, depth);
    branch_t branches[WAYS];
    if (count <= WAYS) {
        for (uint32_t i = 0; i < count; i++) branches[i] = leaf_for(proxies, items[i]);
        return fill_node(tree, node, branches, count);
    }
    uint32_t starts[WAYS] = {0}, sizes[WAYS] = {count}, groups = 1;
    for (; groups < WAYS; groups++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < groups; i++) largest = sizes[i] > sizes[largest] ? i : largest;
        if (sizes[largest] <= WAYS) break;
        uint32_t first =
            depth < MIDPOINT_DEPTH ? partition(proxies, items + starts[largest], sizes[largest]) : sizes[largest] / 2;
        starts[groups] = starts[largest] + first;
        sizes[groups] = sizes[largest] - first;
        sizes[largest] = first;
    }
    for (uint32_t i = 0; i < groups; i++)
        branches[i] = sizes[i] == 1 ? leaf_for(proxies, items[starts[i]])
                                    : build(tree, proxies, items + starts[i], sizes[i], depth + 1);
    return fill_node(tree, node, branches, groups);
}

static uint32_t collect_leaves(p2_tree_t *tree, uint32_t node, uint32_t count) {
    for (uint32_t way = 0; way < ways_used(&tree->nodes.at[node]); way++) {
        uint32_t child = tree->nodes.at[node].child[way];
        if (child & P2_LEAF) tree->workspace.at[count++] = child & ~P2_LEAF;
        else count = collect_leaves(tree, child, count);
    }
    return count;
}

static uint32_t height_under(const p2_tree_t *tree, uint32_t node) {
    uint32_t height = 0;
    for (uint32_t way = 0; way < WAYS; way++) {
        uint32_t child = tree->nodes.at[node].child[way];
        if (!(child & P2_LEAF)) height = p2_max_u(height, height_under(tree, child));
    }
    return height + 1;
}

/* How far `edges` are past `limit`, or 0. */
P2_INLINE vf beyond(vi edges, vi limit) { return vmax(to_float(sub_i(edges, limit)), zero()); }

/* The way whose perimeter grows least; of equals, the smallest. */
static uint32_t cheapest_way(const p2_node_t *node, p2_aabb_t aabb) {
    float costs[WAYS];
    for (uint32_t way = 0; way < WAYS; way += LANES) {
        vi left = load_i(node->min_x + way), low = load_i(node->min_y + way), right = load_i(node->max_x + way),
           high = load_i(node->max_y + way);
        vf growth = add(add(beyond(left, splat_i(aabb.min_x)), beyond(splat_i(aabb.max_x), right)),
                        add(beyond(low, splat_i(aabb.min_y)), beyond(splat_i(aabb.max_y), high)));
        vf cost = mul_add(add(beyond(right, left), beyond(high, low)), growth, splat(16));
        store(costs + way, vselect(less_i(right, left), splat(P2_HUGE), cost));
    }
    uint32_t first = costs[1] < costs[0], second = 2 + (costs[3] < costs[2]);
    return p2_min(costs[2], costs[3]) < p2_min(costs[0], costs[1]) ? second : first;
}

/* Returns the new sibling if the node had to split. */
static branch_t insert_under(p2_tree_t *tree, uint32_t index, const branch_t *leaf) {
    p2_node_t *node = &tree->nodes.at[index];
    uint32_t way = cheapest_way(node, leaf->aabb), child = node->child[way];
    branch_t extra = *leaf;
    if (!(child & P2_LEAF)) {
        extra = insert_under(tree, child, leaf);
        bool is_whole = extra.child == P2_NONE;
        set_branch(node, way,
                   is_whole ? (branch_t){p2_aabb_union(p2_node_aabb(node, way), leaf->aabb), child}
                            : branch_to(tree, child));
        if (is_whole) return NO_BRANCH;
    }
    uint32_t used = ways_used(node);
    if (used < WAYS) return set_branch(node, used, extra), NO_BRANCH;
    return split(tree, index, extra);
}

static bool remove_under(p2_tree_t *tree, uint32_t index, branch_t leaf) {
    p2_node_t *node = &tree->nodes.at[index];
    for (uint32_t way = 0, used = ways_used(node); way < used; way++) {
        uint32_t child = node->child[way];
        if (child == leaf.child) {
            set_branch(node, way, get_branch(node, used - 1));
            set_branch(node, used - 1, NO_BRANCH);
            return true;
        }
        if ((child & P2_LEAF) || !p2_aabb_contains(p2_node_aabb(node, way), leaf.aabb) ||
            !remove_under(tree, child, leaf))
            continue;
        bool lone = tree->nodes.at[child].child[1] == P2_NONE;
        set_branch(node, way, lone ? get_branch(&tree->nodes.at[child], 0) : branch_to(tree, child));
        if (lone) free_node(tree, child);
        return true;
    }
    return false;
}

/* NOLINTEND(misc-no-recursion) */

static void build_from_workspace(p2_tree_t *tree, const p2_proxy_t *proxies, uint32_t count) {
    tree->nodes.count = tree->state.free_nodes = tree->state.height = tree->state.insertions = 0;
    tree->state.count = count;
    tree->state.root = count ? build(tree, proxies, tree->workspace.at, count, 1).child : 0;
    note_change(tree, P2_NONE, P2_EMPTY_AABB);
}

void p2_tree_build(p2_tree_t *tree, const p2_proxy_t *proxies, p2_indices_t items) {
    for (uint32_t i = 0; i < items.count; i++) {
        tree->workspace.at[i] = items.at[i];
        note_change(tree, items.at[i], proxies[items.at[i]].aabb);
    }
    build_from_workspace(tree, proxies, items.count);
}

static void rebuild(p2_tree_t *tree, const p2_proxy_t *proxies) {
    build_from_workspace(tree, proxies, collect_leaves(tree, tree->state.root, 0));
}

void p2_tree_tidy(p2_tree_t *tree, const p2_proxy_t *proxies) {
    if (tree->state.count && tree->state.insertions > tree->state.count / 8 + WAYS) rebuild(tree, proxies);
    tree->state.insertions = 0;
}

void p2_tree_insert(p2_tree_t *tree, const p2_proxy_t *proxies, uint32_t item) {
    branch_t leaf = leaf_for(proxies, item);
    note_change(tree, item, leaf.aabb);
    if (!tree->state.count) {
        tree->workspace.at[0] = item;
        build_from_workspace(tree, proxies, 1);
        return;
    }
    branch_t sibling = insert_under(tree, tree->state.root, &leaf);
    if (sibling.child != P2_NONE) {
        branch_t halves[] = {branch_to(tree, tree->state.root), sibling};
        tree->state.root = fill_node(tree, take_node(tree), halves, 2).child;
        tree->state.height++;
    }
    tree->state.count++;
    tree->state.insertions++;
    /* Removals lower the tree without lowering this bound. */
    if (tree->state.height >= P2_TREE_MAX_HEIGHT) tree->state.height = height_under(tree, tree->state.root);
    if (tree->state.height >= P2_TREE_MAX_HEIGHT) rebuild(tree, proxies);
}

void p2_tree_remove(p2_tree_t *tree, uint32_t item, p2_aabb_t aabb) {
    note_change(tree, item | P2_LEAF, aabb);
    bool found = remove_under(tree, tree->state.root, (branch_t){aabb, item | P2_LEAF});
    P2_ASSERT(found);
    if (!--tree->state.count) {
        build_from_workspace(tree, NULL, 0);
        return;
    }
    uint32_t root = tree->state.root, first = tree->nodes.at[root].child[0];
    if (tree->nodes.at[root].child[1] != P2_NONE || (first & P2_LEAF)) return;
    free_node(tree, root);
    tree->state.root = first;
}
