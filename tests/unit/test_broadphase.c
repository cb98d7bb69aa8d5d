/* The grid, in each instruction set, and the trees, against testing every box. */
#include "unit.h"

#include "broadphase/broadphase.h"
#include "contact/store.h"

enum { ITEMS = 400, ROUNDS = 5, SEARCHES = 12 };

/* How boxes are spread: they lie within `reach` quanta of `center`, and their sides are up to 2^`size_bits`. */
typedef struct layout_t {
    int32_t center, reach, size_bits;
    bool is_uneven; /* Sizes and distances vary over all powers of two. */
} layout_t;

static const layout_t layouts[] = {
    {0, 600, 6, false},         {P2_MAX_QUANTA - 5000, 4000, 8, false},
    {-100000, 30000, 12, true}, {0, P2_MAX_QUANTA, 30, true},
    {7, 1, 2, false},
};

typedef struct model_t {
    p2_heap_t heap;
    p2_broad_t broad;
    p2_shapes_t shapes;
    p2_shape_t filters[ITEMS];
    p2_collider_t colliders[ITEMS];
    const layout_t *layout;
    random_t random;
    uint8_t visits[ITEMS];
    uint8_t pairs[ITEMS][ITEMS];
} model_t;

static int32_t take_span(model_t *model, int32_t most) {
    if (model->layout->is_uneven) most >>= random_below(&model->random, (int32_t)p2_bit_width((uint32_t)most));
    return random_below(&model->random, most + 1);
}

static int32_t take_coordinate(model_t *model) {
    int32_t distance = take_span(model, model->layout->reach);
    return model->layout->center + (random_below(&model->random, 2) ? distance : -distance);
}

static p2_aabb_t take_box_at(model_t *model, int32_t x, int32_t y) {
    int32_t width = take_span(model, (1 << model->layout->size_bits) - 1);
    int32_t height = take_span(model, (1 << model->layout->size_bits) - 1);
    return (p2_aabb_t){x, y, p2_min_i(x + width, P2_MAX_QUANTA), p2_min_i(y + height, P2_MAX_QUANTA)};
}

static p2_aabb_t take_box(model_t *model) {
    int32_t x = take_coordinate(model);
    return take_box_at(model, x, take_coordinate(model));
}

static bool overlap(p2_aabb_t a, p2_aabb_t b) {
    return !(a.max_x < b.min_x || b.max_x < a.min_x || a.max_y < b.min_y || b.max_y < a.min_y);
}

static bool note_item(void *context, uint32_t item) {
    ((model_t *)context)->visits[item]++;
    return true;
}

static bool note_pair(void *context, uint32_t item, uint32_t other) {
    ((model_t *)context)->pairs[item][other]++;
    return true;
}

/* Few kinds, so that whole nodes are of one. */
static void choose_filter(model_t *model, uint32_t item) {
    static const uint32_t types[] = {P2_COLLIDER_KINEMATIC, P2_COLLIDER_DYNAMIC,
                                     P2_COLLIDER_DYNAMIC | P2_COLLIDER_SENSOR};
    static const p2_shape_t filters[] = {{.category = 1, .mask = UINT64_MAX, .group = -1},
                                         {.category = 2, .mask = 1},
                                         {.category = (uint64_t)2 << 32, .mask = 3},
                                         {.category = 0, .mask = 0, .group = 5},
                                         {.category = 1, .mask = (uint64_t)2 << 32, .group = -2}};
    model->filters[item] = filters[random_below(&model->random, 4) ? item / 100 : 4];
    model->colliders[item] =
        (p2_collider_t){.body = item,
                        .shape = item,
                        .traits = P2_COLLIDER_FILTERED | types[random_below(&model->random, 4) ? 0 : item % 3]};
}

/* As a game's edits do: removes some items, and files others as fixed or resting. */
static void edit_some(model_t *model) {
    /* A copy leaves any hint wrong. */
    for (uint32_t item = 0; item < ITEMS; item += 3)
        model->broad.places.at[item] = (uint32_t)random_below(&model->random, ITEMS);
    for (uint32_t item = 0; item < ITEMS; item++) {
        bool has_proxy = p2_broad_has(&model->broad, item);
        if (has_proxy && random_below(&model->random, 4) == 0) p2_broad_remove(&model->broad, item);
        else if (!has_proxy && random_below(&model->random, 4) != 0)
            choose_filter(model, item), p2_broad_insert(&model->broad, item, take_box(model), item % 5 == 0);
    }
}

/* As a step does: wakes items, moves them, puts a few to rest, and files the others anew. */
static void move_some(model_t *model) {
    p2_broad_t *broad = &model->broad;
    p2_arena_t arena = {.heap = &model->heap};
    p2_bits_t waking = p2_bits_clone(&broad->resting, &arena);
    p2_bits_remove(&waking, (uint32_t)random_below(&model->random, ITEMS));
    p2_broad_start_moving(broad, &waking);
    P2_EACH_BIT(item, &broad->moving) {
        p2_proxy_t *proxy = &broad->proxies.at[item];
        int32_t fate = random_below(&model->random, 8);
        proxy->old = proxy->aabb;
        if (fate == 0) p2_broad_stop_moving(broad, item);
        else if (fate < 3) proxy->aabb = take_box(model);
        else if (fate < 6) proxy->aabb = take_box_at(model, proxy->aabb.min_x, proxy->aabb.min_y);
    }
    broad->state.any_moved = true;
    p2_broad_rebuild(broad, NULL, p2_bits_list(&broad->moving, &arena));
    p2_broad_stamp_pages(broad);
    p2_arena_free(&arena);
}

static void check_query(model_t *model) {
    const p2_broad_t *broad = &model->broad;
    p2_aabb_t aabb = take_box(model);
    aabb = random_below(&model->random, 3) == 0 ? p2_aabb_union(aabb, take_box(model)) : aabb;
    uint32_t where = 1 + (uint32_t)random_below(&model->random, P2_IN_ALL);
    memset(model->visits, 0, sizeof model->visits);
    assert_true(p2_broad_query(broad, where, aabb, NULL, note_item, model));
    for (uint32_t item = 0; item < ITEMS; item++) {
        uint32_t has_proxy = p2_bits_has(&broad->statics, item) * P2_IN_STATIC +
                             p2_bits_has(&broad->resting, item) * P2_IN_RESTING +
                             p2_bits_has(&broad->moving, item) * P2_IN_MOVING;
        assert_int_equal(model->visits[item], (has_proxy & where) && overlap(aabb, broad->proxies.at[item].aabb));
    }
}

static void check_filtered_query(model_t *model) {
    const p2_broad_t *broad = &model->broad;
    uint32_t own = (uint32_t)random_below(&model->random, ITEMS);
    if (!p2_broad_has(broad, own)) return;
    const p2_filter_bits_t ignored = p2_ignored_by(&model->shapes, own);
    p2_aabb_t aabb = p2_aabb_union(take_box(model), take_box(model));
    memset(model->visits, 0, sizeof model->visits);
    assert_true(p2_broad_query(broad, P2_IN_ALL, aabb, &ignored, note_item, model));
    for (uint32_t item = 0; item < ITEMS; item++)
        if (p2_broad_has(broad, item) && overlap(aabb, broad->proxies.at[item].aabb) &&
            p2_colliders_may_pair(&model->shapes, own, item))
            assert_int_equal(model->visits[item], 1);
}

/* Narrows the fractions to those at which the start, moved along one axis, overlaps from `low` to `high`. */
static void clip(double start_low, double start_high, double move, double low, double high, double fractions[2]) {
    double first = (low - start_high) / move, last = (high - start_low) / move;
    fractions[0] = max_or_nan(fractions[0], min_or_nan(first, last));
    fractions[1] = min_or_nan(fractions[1], max_or_nan(first, last));
}

static bool sweep_meets(p2_aabb_t start, p2_vec2_t move, p2_aabb_t aabb, double margin) {
    double fractions[] = {0, 1};
    if (aabb.max_x + margin < aabb.min_x - margin || aabb.max_y + margin < aabb.min_y - margin) return false;
    clip(start.min_x, start.max_x, move.x, aabb.min_x - margin, aabb.max_x + margin, fractions);
    clip(start.min_y, start.max_y, move.y, aabb.min_y - margin, aabb.max_y + margin, fractions);
    return fractions[0] <= fractions[1];
}

/* A sweep is in floats, so a box that it only grazes may go either way. */
static void check_sweep(model_t *model) {
    const p2_units_t units = {64, 1, 1};
    p2_aabb_t start = take_box(model), end = take_box(model);
    p2_vec2_t move = {(float)end.min_x - (float)start.min_x, (float)end.min_y - (float)start.min_y};
    if (random_below(&model->random, 4) == 0) move.y = 0;
    if (random_below(&model->random, 2) == 0) start.max_x = start.min_x, start.max_y = start.min_y;
    p2_aabb_cast_t cast = p2_aabb_cast(&units, p2_aabb_bounds(&units, start), move, note_item, model);
    memset(model->visits, 0, sizeof model->visits);
    assert_true(p2_broad_cast(&model->broad, P2_IN_ALL, &cast, NULL));
    double doubt = 0.01 + 1e-4 * (p2_norm(move) + start.max_x - start.min_x + start.max_y - start.min_y);
    for (uint32_t item = 0; item < ITEMS; item++) {
        bool has_proxy = p2_broad_has(&model->broad, item);
        p2_aabb_t aabb = model->broad.proxies.at[item].aabb;
        assert_in_range(model->visits[item], has_proxy && sweep_meets(start, move, aabb, -doubt),
                        has_proxy && sweep_meets(start, move, aabb, doubt));
    }
}

static void check_new_pairs(model_t *model) {
    const p2_broad_t *broad = &model->broad;
    memset(model->visits, 0, sizeof model->visits);
    memset(model->pairs, 0, sizeof model->pairs);
    const p2_new_pair_search_t wanted = {NULL, note_item, note_pair, model};
    uint32_t size = p2_broad_search_size(broad), half = size / 2 / P2_MAX_LANES * P2_MAX_LANES;
    assert_true(p2_broad_find_new_pairs(broad, 0, half, &wanted));
    assert_true(p2_broad_find_new_pairs(broad, half, size, &wanted));
    for (uint32_t item = 0; item < ITEMS; item++) {
        const p2_proxy_t *a = &broad->proxies.at[item];
        bool moved = p2_bits_has(&broad->moving, item) && p2_proxy_moved(a);
        assert_int_equal(model->visits[item], moved);
        for (uint32_t other = 0; other < ITEMS; other++) {
            const p2_proxy_t *b = &broad->proxies.at[other];
            bool is_new =
                moved && p2_bits_has(&broad->moving, other) && overlap(a->aabb, b->aabb) && !overlap(a->old, b->old);
            if (model->pairs[item][other] != is_new) fail_msg("pair %u, %u", item, other);
        }
    }
}

static void free_broad(p2_heap_t *heap, p2_broad_t *broad) {
    p2_tree_t *trees[] = {&broad->static_tree, &broad->resting_tree, &broad->moving_tree};
    p2_bits_t *sets[] = {&broad->statics, &broad->resting, &broad->moving, &broad->pages.edited};
    for (size_t i = 0; i < P2_LENGTH(trees); i++) P2_FREE(heap, &trees[i]->nodes), P2_FREE(heap, &trees[i]->workspace);
    for (size_t i = 0; i < P2_LENGTH(sets); i++) P2_FREE(heap, sets[i]);
    P2_FREE(heap, &broad->proxies), P2_FREE(heap, &broad->places);
    P2_FREE(heap, &broad->pages.stamps);
    P2_FREE(heap, &broad->grid.columns);
    P2_FREE(heap, &broad->grid.starts);
    P2_FREE(heap, &broad->grid.workspace);
}

static void exercise(p2_broad_t choices) {
    static model_t model;
    for (size_t layout = 0; layout < P2_LENGTH(layouts); layout++) {
        model = (model_t){.broad = choices, .layout = &layouts[layout], .random = {layout + 10 * choices.cell_shift}};
        model.shapes.all.at = model.filters, model.shapes.colliders.at = model.colliders,
        model.broad.shapes = &model.shapes;
        assert_true(p2_broad_reserve(&model.heap, &model.broad, ITEMS, ITEMS, ITEMS));
        assert_true(p2_broad_reserve_moving(&model.heap, &model.broad, ITEMS));
        for (int32_t round = 0; round < ROUNDS; round++) {
            move_some(&model);
            edit_some(&model);
            check_new_pairs(&model);
            for (int32_t i = 0; i < SEARCHES; i++)
                check_query(&model), check_filtered_query(&model), check_sweep(&model);
        }
        free_broad(&model.heap, &model.broad);
    }
}

TEST(the_grid_matches_brute_force) {
    for (p2_simd_t simd = P2_SIMD_SCALAR; simd <= P2_SIMD_WASM; simd++)
        for (uint32_t shift = 0; p2_simd_runs_here(simd) && shift < 30; shift = 3 * shift + 3)
            exercise((p2_broad_t){.simd = simd, .cell_shift = shift});
}

TEST(the_tree_matches_brute_force) { exercise((p2_broad_t){.simd = P2_SIMD_SCALAR, .wants_tree = true}); }

enum { MANY = 20000 };

/* Item 0 is a stranger among those of one group. */
typedef struct crowd_t {
    p2_heap_t heap;
    p2_tree_t tree;
    p2_tree_items_t items;
    p2_proxy_t proxies[MANY];
    uint32_t places[MANY];
} crowd_t;

static p2_filter_bits_t bits_in_crowd(const void *owner, uint32_t item) {
    (void)owner;
    return (p2_filter_bits_t){item ? 2 : 1, item ? P2_TYPE_OTHER : P2_TYPE_DYNAMIC, item ? -1 : 0};
}

static bool count_visit(void *context, uint32_t item) {
    (void)item;
    return ++*(uint32_t *)context;
}

static bool count_and_stop_at_ten(void *context, uint32_t item) {
    (void)item;
    return ++*(uint32_t *)context < 10;
}

static uint32_t visits_ignoring(const crowd_t *crowd, p2_filter_bits_t ignored) {
    uint32_t visits = 0;
    assert_true(p2_tree_query(&crowd->tree, (p2_aabb_t){0, 0, 10 * MANY, 1}, &ignored, count_visit, &visits));
    return visits;
}

/* Each is put in twice, as when it is made and then put to sleep. */
static crowd_t *gather_crowd(int32_t spacing) {
    static crowd_t crowd;
    crowd = (crowd_t){.items = {crowd.proxies, crowd.places, bits_in_crowd, NULL}};
    assert_true(p2_tree_reserve(&crowd.heap, &crowd.tree, MANY));
    for (uint32_t i = 0; i < MANY; i++) {
        crowd.proxies[i].aabb = (p2_aabb_t){spacing * (int32_t)i, 0, spacing * (int32_t)i + 5, 5};
        p2_tree_insert(&crowd.tree, &crowd.items, i);
        p2_tree_remove(&crowd.tree, &crowd.items, i);
        p2_tree_insert(&crowd.tree, &crowd.items, i);
        assert_in_range(crowd.tree.state.height, 1, 2 * p2_bit_width(i + 1));
    }
    return &crowd;
}

static void free_crowd(crowd_t *crowd) {
    P2_FREE(&crowd->heap, &crowd->tree.nodes);
    P2_FREE(&crowd->heap, &crowd->tree.workspace);
}

/* Boxes in rising order, and boxes at one spot, are what unbalance a plain tree. */
TEST(a_tree_stays_shallow) {
    for (int32_t spacing = 0; spacing <= 10; spacing += 10) {
        crowd_t *crowd = gather_crowd(spacing);
        assert_int_equal(visits_ignoring(crowd, (p2_filter_bits_t){0}), MANY);
        uint32_t visits = 0;
        assert_false(p2_tree_query(&crowd->tree, (p2_aabb_t){0, 0, 1000, 1}, NULL, count_and_stop_at_ten, &visits));
        assert_int_equal(visits, 10);
        free_crowd(crowd);
    }
}

/* Only the nodes above the stranger are opened, and once it has left, none is. */
TEST(a_search_passes_over_a_crowd_that_it_ignores) {
    static const p2_filter_bits_t ways[] = {{.categories = 2}, {.types = P2_TYPE_OTHER}, {.group = -1}};
    crowd_t *crowd = gather_crowd(0);
    for (size_t i = 0; i < P2_LENGTH(ways); i++)
        assert_in_range(visits_ignoring(crowd, ways[i]), 1, P2_TREE_WAYS * crowd->tree.state.height);
    p2_tree_remove(&crowd->tree, &crowd->items, 0);
    for (size_t i = 0; i < P2_LENGTH(ways); i++) assert_int_equal(visits_ignoring(crowd, ways[i]), 0);
    free_crowd(crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_matches_brute_force),
        cmocka_unit_test(the_tree_matches_brute_force),
        cmocka_unit_test(a_tree_stays_shallow),
        cmocka_unit_test(a_search_passes_over_a_crowd_that_it_ignores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
