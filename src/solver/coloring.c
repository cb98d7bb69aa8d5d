#include "solver/coloring.h"

enum { MASK_COLORS = 32 };

/* Greedy, by a mask of each body's colours. Past those, a body takes colours in rising order. The ends that are not
 * dynamic share one spare record, which is cleared after each use. Returns the number of colours. */
static uint32_t choose_colors(p2_links_t links, uint32_t body_count, uint32_t *colors, p2_arena_t *arena) {
    p2_arena_t mark = *arena;
    uint32_t *used = P2_TAKE_ZEROED(arena, uint32_t, body_count + 1), *extra = NULL, all_used = 0, count = 0;
    for (uint32_t i = 0; used && i < links.count; i++) {
        uint32_t a = p2_min_u(links.at[i].a, body_count), b = p2_min_u(links.at[i].b, body_count);
        uint32_t taken = used[a] | used[b], bit = ~taken & (taken + 1);
        used[a] |= bit, used[b] |= bit, all_used |= bit;
        used[body_count] = 0;
        if (bit) {
            colors[i] = p2_lowest_bit(bit);
            continue;
        }
        if (!extra) extra = P2_TAKE_ZEROED(arena, uint32_t, body_count + 1);
        if (!extra) break;
        colors[i] = MASK_COLORS + p2_max_u(extra[a], extra[b]);
        extra[a] = extra[b] = colors[i] - MASK_COLORS + 1;
        extra[body_count] = 0;
        count = p2_max_u(count, colors[i] + 1);
    }
    p2_arena_rewind(arena, &mark);
    return p2_max_u(count, p2_bit_width(all_used));
}

/* Turns the buckets' sizes into their starts. */
static void cut_batches(p2_coloring_t *coloring, uint32_t *buckets, uint32_t variant_count, uint32_t lanes) {
    uint32_t batch = 0, first = 0;
    for (uint32_t color = 0; color < coloring->color_count; color++) {
        coloring->color_starts[color] = batch;
        for (uint32_t variant = 0; variant < variant_count; variant++, buckets++) {
            uint32_t end = first + *buckets;
            *buckets = first;
            for (; first < end; first += lanes)
                coloring->batches[batch++] = (p2_batch_t){first, p2_min_u(first + lanes, end), variant, 0};
            first = end;
        }
    }
    coloring->color_starts[coloring->color_count] = batch;
}

p2_coloring_t p2_color(p2_links_t links, const uint8_t *variants, uint32_t variant_count, uint32_t body_count,
                       uint32_t lanes, p2_arena_t *arena) {
    p2_coloring_t coloring = {.count = links.count};
    if (!links.count) return coloring;
    uint32_t *keys = P2_TAKE(arena, uint32_t, links.count);
    if (keys) coloring.color_count = choose_colors(links, body_count, keys, arena);
    uint32_t bucket_count = coloring.color_count * variant_count,
             *buckets = P2_TAKE_ZEROED(arena, uint32_t, bucket_count);
    uint32_t *a = coloring.a = P2_TAKE(arena, uint32_t, links.count),
             *b = coloring.b = P2_TAKE(arena, uint32_t, links.count);
    uint32_t *items = coloring.items = P2_TAKE(arena, uint32_t, links.count);
    coloring.color_starts = P2_TAKE(arena, uint32_t, coloring.color_count + 1);
    coloring.batches = P2_TAKE(arena, p2_batch_t, links.count / lanes + bucket_count);
    if (!keys || arena->failed) return (p2_coloring_t){0};

    for (uint32_t i = 0; variants && i < links.count; i++) keys[i] = keys[i] * variant_count + variants[i];
    for (uint32_t i = 0; i < links.count; i++) buckets[keys[i]]++;
    cut_batches(&coloring, buckets, variant_count, lanes);
    for (uint32_t i = 0; i < links.count; i++) {
        uint32_t at = buckets[keys[i]]++;
        a[at] = links.at[i].a, b[at] = links.at[i].b, items[at] = links.at[i].item;
    }
    return coloring;
}
