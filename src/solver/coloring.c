#include "solver/coloring.h"

enum { MASK_COLORS = 32 };

/* Past the colours that a mask holds, a body takes them in rising order. */
static uint32_t next_extra_color(uint32_t *extra, uint32_t a, uint32_t b, uint32_t nobody, uint32_t *taken) {
    if (!*taken) memset(extra, 0, (nobody + 1) * sizeof *extra);
    uint32_t color = p2_max_u(extra[a], extra[b]);
    extra[a] = extra[b] = color + 1;
    extra[nobody] = 0;
    *taken = p2_max_u(*taken, color + 1);
    return MASK_COLORS + color;
}

/* Greedy, by a mask of each body's colours. Bodies that are not dynamic share the mask `nobody`, which stays empty. */
static p2_coloring_t color_greedily(p2_constraints_t constraints, uint32_t nobody, uint32_t *used) {
    uint32_t all_used = 0, extra_colors = 0, others = 0, statics = 0;
    memset(used, 0, (nobody + 1) * sizeof *used);
    for (p2_constraint_t *c = constraints.at, *end = c + constraints.count; c < end; c++) {
        uint32_t a = p2_dynamic_index(c), other = p2_other_index(c), b = p2_min_u(other, nobody);
        uint32_t used_a = used[a], used_b = used[b], bit = ~(used_a | used_b) & ((used_a | used_b) + 1);
        used[a] = used_a | bit, used[b] = used_b | bit, used[nobody] = 0;
        all_used |= bit;
        others += !p2_is_dynamic_index(other), statics += other == P2_NONE;
        uint32_t color = bit ? p2_lowest_bit(bit) : next_extra_color(used + nobody + 1, a, b, nobody, &extra_colors);
        c->key = color * P2_KEY_COLOR + p2_variant_of(c);
    }
    return (p2_coloring_t){constraints, p2_bit_width(all_used) + extra_colors, others - statics,
                           .static_sides = statics};
}

/* Around a hub, a one-way pass sends the error round in a circle, and the warm start makes that grow. So a hub's
 * constraints repeat in reverse, as in symmetric Gauss-Seidel. One that came last on both its bodies has no need to. */
static void mark_repeats(p2_constraints_t constraints, const p2_batching_t *batching, uint32_t nobody,
                         const uint32_t *used) {
    uint32_t first_color = batching->first_repeated_color, hub_degree = batching->hub_degree;
    for (p2_constraint_t *c = constraints.at; c < constraints.at + constraints.count; c++) {
        uint32_t color = p2_color_of(c);
        if (color < first_color) continue;
        uint32_t a = used[p2_min_u(c->body_a, nobody)], b = used[p2_min_u(c->body_b, nobody)];
        bool is_last = color + 1 < MASK_COLORS && (a | b) >> color == 1;
        for (uint32_t count = 1; count < hub_degree; count++) a &= a - 1, b &= b - 1;
        c->key |= p2_flag_if(((a | b) != 0) & !is_last, P2_KEY_REPEATS);
    }
}

/* Each variant may end in a batch that is not full twice in a colour: among those that repeat, and the rest. */
void p2_measure_coloring(p2_coloring_t *coloring, const p2_batching_t *batching) {
    p2_constraints_t constraints = coloring->constraints;
    uint32_t counts[P2_MAX_VARIANTS] = {batching->variant_count == 1 ? constraints.count : 0};
    for (uint32_t i = 0; batching->variant_count > 1 && i < constraints.count; i++)
        counts[p2_variant_of(&constraints.at[i])]++;
    for (uint32_t variant = 0; variant < batching->variant_count; variant++) {
        uint32_t batches = p2_min_u(counts[variant] / batching->lanes + 2 * coloring->color_count, counts[variant]);
        coloring->max_batches += batches;
        coloring->max_bytes += (uint64_t)batches * batching->batch_sizes[variant];
    }
}

p2_coloring_t p2_color_constraints(p2_constraints_t constraints, uint32_t split_count, const p2_batching_t *batching,
                                   uint32_t body_count, uint32_t *scratch) {
    if (!constraints.count) return (p2_coloring_t){0};
    p2_constraints_t whole = {constraints.at, constraints.count - split_count},
                     split = {whole.at + whole.count, split_count};
    p2_coloring_t coloring = color_greedily(whole, body_count, scratch);
    if (coloring.color_count >= batching->hub_degree) mark_repeats(whole, batching, body_count, scratch);
    coloring.constraints = constraints, coloring.first_split_color = coloring.color_count;
    if (!split_count) return coloring;
    coloring.color_count += color_greedily(split, body_count, scratch).color_count,
        coloring.kinematic_sides += split_count;
    for (uint32_t i = 0; i < split_count; i++) split.at[i].key += coloring.first_split_color * P2_KEY_COLOR;
    return coloring;
}
