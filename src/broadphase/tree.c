#include "broadphase/tree.h"

#include "math/lanes.h"
#include "math/vector.h"

typedef struct {
    p2_aabb_t aabb;
    uint32_t child;
} branch_t;

/* Midpoint splits can be lopsided at every level. From this depth on, lists are halved by count, which adds at most 11
 * levels for P2_MAX_OBJECTS, and so stays under P2_TREE_MAX_HEIGHT. */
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

P2_INLINE void set_aabb(p2_node_t *node, uint32_t way, p2_aabb_t aabb) {
    node->min_x[way] = aabb.min_x, node->min_y[way] = aabb.min_y;
    node->max_x[way] = aabb.max_x, node->max_y[way] = aabb.max_y;
}

static void set_branch(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t node, uint32_t way,
                       const branch_t *branch) {
    set_aabb(&tree->nodes.at[node], way, branch->aabb);
    uint32_t child = tree->nodes.at[node].child[way] = branch->child;
    if (child != P2_NONE) *(child & P2_LEAF ? &items->places[child & ~P2_LEAF] : &tree->nodes.at[child].parent) = node;
}

/* The first that has this child, or WAYS. For P2_NONE, that is how many are used. */
static uint32_t way_of(const p2_node_t *node, uint32_t child) {
    uint32_t way = 0;
    while (way < WAYS && node->child[way] != child) way++;
    return way;
}

static branch_t branch_to(const p2_tree_t *tree, uint32_t node) {
    p2_aabb_t aabb = p2_node_aabb(&tree->nodes.at[node], 0);
    for (uint32_t way = 1; way < WAYS; way++) aabb = p2_aabb_union(aabb, p2_node_aabb(&tree->nodes.at[node], way));
    return (branch_t){aabb, node};
}

static void find_bits(p2_tree_t *tree, const p2_tree_items_t *items, p2_node_t *node) {
    for (uint32_t way = 0; way < WAYS && node->child[way] != P2_NONE; way++) {
        uint32_t child = node->child[way];
        p2_filter_bits_t bits =
            child & P2_LEAF ? items->bits_of(items->owner, child & ~P2_LEAF) : tree->nodes.at[child].bits;
        node->bits = way ? p2_filter_bits_union(node->bits, bits) : bits;
    }
}

/* Of a node that has lost an item. Returns whether they changed. */
static bool narrow_bits(p2_tree_t *tree, const p2_tree_items_t *items, p2_node_t *node) {
    const p2_filter_bits_t old = node->bits;
    if (p2_is_uniform(old)) return false;
    find_bits(tree, items, node);
    return memcmp(&old, &node->bits, sizeof old) != 0;
}

static branch_t fill_node(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t node, const branch_t *branches,
                          uint32_t count) {
    for (uint32_t way = 0; way < WAYS; way++)
        set_branch(tree, items, node, way, way < count ? &branches[way] : &NO_BRANCH);
    find_bits(tree, items, &tree->nodes.at[node]);
    return branch_to(tree, node);
}

static void hash_change(p2_tree_t *tree, uint64_t word) {
    tree->state.history = p2_hash_word(tree->state.history + 1, word);
}

/* Returns its filter bits. */
static p2_filter_bits_t hash_insertion(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t item) {
    struct {
        p2_aabb_t aabb;
        p2_filter_bits_t bits;
        uint32_t item;
    } record = {items->proxies[item].aabb, items->bits_of(items->owner, item), item};
    uint64_t words[4];
    memcpy(words, &record, sizeof words);
    for (size_t i = 0; i < P2_LENGTH(words); i++) hash_change(tree, words[i]);
    return record.bits;
}

/* Twice the centre, which fits since AABBs stay within P2_MAX_QUANTA. */
static int32_t twice_center(p2_aabb_t aabb, bool along_y) {
    return along_y ? aabb.min_y + aabb.max_y : aabb.min_x + aabb.max_x;
}

/* Parts the items across the middle of their centres' longer side. Returns the size of the first part. */
static uint32_t partition(const p2_proxy_t *proxies, uint32_t *items, uint32_t count) {
    p2_aabb_t span = P2_EMPTY_AABB;
    for (uint32_t i = 0; i < count; i++) {
        int32_t x = twice_center(proxies[items[i]].aabb, false), y = twice_center(proxies[items[i]].aabb, true);
        span = p2_aabb_union(span, (p2_aabb_t){x, y, x, y});
    }
    bool along_y = (int64_t)span.max_y - span.min_y > (int64_t)span.max_x - span.min_x;
    int64_t cut = (along_y ? (int64_t)span.min_y + span.max_y : (int64_t)span.min_x + span.max_x) / 2;
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        items[i] = items[first];
        items[first] = item;
        first += twice_center(proxies[item].aabb, along_y) <= cut;
    }
    return first && first < count ? first : count / 2;
}

static branch_t leaf_for(const p2_proxy_t *proxies, uint32_t item) {
    return (branch_t){proxies[item].aabb, item | P2_LEAF};
}

/* Shares a full node's branches and one more with a new sibling, which it returns. */
static branch_t split(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t node, branch_t extra) {
    branch_t all[WAYS + 1], sorted[WAYS + 1];
    p2_proxy_t aabbs[WAYS + 1];
    uint32_t order[WAYS + 1];
    for (uint32_t i = 0; i <= WAYS; i++) {
        all[i] = i ? get_branch(&tree->nodes.at[node], i - 1) : extra;
        aabbs[i].aabb = all[i].aabb, order[i] = i;
    }
    uint32_t first = p2_min_u(p2_max_u(partition(aabbs, order, WAYS + 1), 2), WAYS - 1);
    for (uint32_t i = 0; i <= WAYS; i++) sorted[i] = all[order[i]];
    fill_node(tree, items, node, sorted, first);
    return fill_node(tree, items, take_node(tree), sorted + first, WAYS + 1 - first);
}

/* NOLINTBEGIN(misc-no-recursion): the height is at most P2_TREE_MAX_HEIGHT */

static branch_t build(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t *list, uint32_t count, uint32_t depth) {
    const p2_proxy_t *proxies = items->proxies;
    uint32_t node = take_node(tree);
    tree->state.height = p2_max_u(tree->state.height, depth);
    branch_t branches[WAYS];
    if (count <= WAYS) {
        for (uint32_t i = 0; i < count; i++) branches[i] = leaf_for(proxies, list[i]);
        return fill_node(tree, items, node, branches, count);
    }
    uint32_t starts[WAYS] = {0}, sizes[WAYS] = {count}, groups = 1;
    for (; groups < WAYS; groups++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < groups; i++) largest = sizes[i] > sizes[largest] ? i : largest;
        if (sizes[largest] <= WAYS) break;
        uint32_t first =
            depth < MIDPOINT_DEPTH ? partition(proxies, list + starts[largest], sizes[largest]) : sizes[largest] / 2;
        starts[groups] = starts[largest] + first;
        sizes[groups] = sizes[largest] - first;
        sizes[largest] = first;
    }
    for (uint32_t i = 0; i < groups; i++)
        branches[i] = sizes[i] == 1 ? leaf_for(proxies, list[starts[i]])
                                    : build(tree, items, list + starts[i], sizes[i], depth + 1);
    return fill_node(tree, items, node, branches, groups);
}

static uint32_t collect_leaves(p2_tree_t *tree, uint32_t node, uint32_t count) {
    for (uint32_t way = 0, used = way_of(&tree->nodes.at[node], P2_NONE); way < used; way++) {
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

/* NOLINTEND(misc-no-recursion) */

/* How far `edges` are past `limit`, or 0. */
P2_INLINE vf beyond(vi edges, vi limit) { return vmax(to_float(sub_i(edges, limit)), zero()); }

/* The way with the least cost: its perimeter plus 16 times the growth in that. With less weight on growth, nodes swell
 * and overlap; with more, a large node that already covers the AABB takes everything. */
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

static void build_from_workspace(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t count) {
    tree->nodes.count = tree->state.free_nodes = tree->state.height = tree->state.insertions = 0;
    tree->state.count = count;
    tree->state.root = count ? build(tree, items, tree->workspace.at, count, 1).child : 0;
    hash_change(tree, P2_NONE);
}

void p2_tree_build(p2_tree_t *tree, const p2_tree_items_t *items, p2_indices_t members) {
    for (uint32_t i = 0; i < members.count; i++) hash_insertion(tree, items, tree->workspace.at[i] = members.at[i]);
    build_from_workspace(tree, items, members.count);
}

static void rebuild(p2_tree_t *tree, const p2_tree_items_t *items) {
    build_from_workspace(tree, items, collect_leaves(tree, tree->state.root, 0));
}

void p2_tree_shorten(p2_heap_t *heap, p2_tree_t *tree, const p2_tree_items_t *items, uint32_t count) {
    if (tree->state.count) rebuild(tree, items); /* which leaves no free nodes */
    P2_SHORTEN(heap, &tree->nodes, count), P2_SHORTEN(heap, &tree->workspace, count);
}

void p2_tree_rebalance(p2_tree_t *tree, const p2_tree_items_t *items) {
    if (tree->state.count && tree->state.insertions > tree->state.count / 8 + WAYS) rebuild(tree, items);
    tree->state.insertions = 0;
}

P2_INLINE bool has_only_leaves(const p2_node_t *node) {
    return node->child[0] & node->child[1] & node->child[2] & node->child[3] & P2_LEAF;
}

/* Returns the node that is to have the item, and makes all above it cover that. If a leaf near the root could split its
 * node, a few insertions would raise the whole tree. So such a leaf moves down into a node of its own. */
static uint32_t descend(p2_tree_t *tree, const p2_tree_items_t *items, p2_aabb_t aabb, p2_filter_bits_t bits) {
    for (uint32_t index = tree->state.root;;) {
        p2_node_t *node = &tree->nodes.at[index];
        node->bits = p2_filter_bits_union(node->bits, bits);
        if (has_only_leaves(node)) return index;
        uint32_t way = cheapest_way(node, aabb);
        if (node->child[way] & P2_LEAF) {
            const branch_t leaf = get_branch(node, way), own = fill_node(tree, items, take_node(tree), &leaf, 1);
            set_branch(tree, items, index, way, &own);
        }
        set_aabb(node, way, p2_aabb_union(p2_node_aabb(node, way), aabb));
        index = node->child[way];
    }
}

/* A full node splits, and hands its new sibling up. */
static void add_branch(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t index, branch_t extra) {
    p2_node_t *nodes = tree->nodes.at;
    for (; nodes[index].child[WAYS - 1] != P2_NONE; index = nodes[index].parent) {
        extra = split(tree, items, index, extra);
        const branch_t halves[] = {branch_to(tree, index), extra};
        if (index == tree->state.root) {
            tree->state.root = fill_node(tree, items, take_node(tree), halves, 2).child, tree->state.height++;
            return;
        }
        p2_node_t *parent = &nodes[nodes[index].parent];
        set_aabb(parent, way_of(parent, index), halves[0].aabb);
    }
    set_branch(tree, items, index, way_of(&nodes[index], P2_NONE), &extra);
}

void p2_tree_insert(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t item) {
    const branch_t leaf = leaf_for(items->proxies, item);
    const p2_filter_bits_t bits = hash_insertion(tree, items, item);
    if (!tree->state.count) {
        tree->workspace.at[0] = item;
        build_from_workspace(tree, items, 1);
        return;
    }
    add_branch(tree, items, descend(tree, items, leaf.aabb, bits), leaf);
    tree->state.count++;
    tree->state.insertions++;
    /* Removals lower the tree without lowering this bound. */
    if (tree->state.height >= P2_TREE_MAX_HEIGHT) tree->state.height = height_under(tree, tree->state.root);
    if (tree->state.height >= P2_TREE_MAX_HEIGHT) rebuild(tree, items);
}

/* A hint is wrong only after a copy, which cost as much as putting them all right. A free node has no leaves. */
static uint32_t node_of(const p2_tree_t *tree, uint32_t *places, uint32_t item) {
    if (places[item] < tree->nodes.count && way_of(&tree->nodes.at[places[item]], item | P2_LEAF) < WAYS)
        return places[item];
    for (uint32_t node = 0; node < tree->nodes.count; node++)
        for (uint32_t way = 0; way < WAYS; way++) {
            uint32_t child = tree->nodes.at[node].child[way];
            if (child != P2_NONE && (child & P2_LEAF)) places[child & ~P2_LEAF] = node;
        }
    P2_ASSERT(way_of(&tree->nodes.at[places[item]], item | P2_LEAF) < WAYS);
    return places[item];
}

/* From a node that has lost a branch up, for as long as anything changes. A lone child takes its parent's place. */
static void refit(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t index) {
    p2_node_t *nodes = tree->nodes.at;
    for (uint32_t parent; index != tree->state.root; index = parent) {
        parent = nodes[index].parent;
        uint32_t way = way_of(&nodes[parent], index);
        bool is_lone = nodes[index].child[1] == P2_NONE;
        const branch_t old = get_branch(&nodes[parent], way),
                       branch = is_lone ? get_branch(&nodes[index], 0) : branch_to(tree, index);
        if (is_lone) free_node(tree, index);
        else if (!narrow_bits(tree, items, &nodes[index]) && memcmp(&old, &branch, sizeof old) == 0) return;
        set_branch(tree, items, parent, way, &branch);
    }
    narrow_bits(tree, items, &nodes[index]);
    uint32_t first = nodes[index].child[0];
    if (nodes[index].child[1] == P2_NONE && !(first & P2_LEAF)) free_node(tree, index), tree->state.root = first;
}

void p2_tree_remove(p2_tree_t *tree, const p2_tree_items_t *items, uint32_t item) {
    hash_change(tree, item);
    if (!--tree->state.count) {
        build_from_workspace(tree, items, 0);
        return;
    }
    uint32_t index = node_of(tree, items->places, item);
    const p2_node_t *node = &tree->nodes.at[index];
    uint32_t last = way_of(node, P2_NONE) - 1;
    const branch_t moved = get_branch(node, last);
    set_branch(tree, items, index, way_of(node, item | P2_LEAF), &moved);
    set_branch(tree, items, index, last, &NO_BRANCH);
    refit(tree, items, index);
}
