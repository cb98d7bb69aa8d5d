#include "solver/dealing.h"

enum { LEAST_PART = 1024 };
enum { DRIVEN_ENDS, FIXED_ENDS, BUCKETS }; /* within a tally */

/* Each part of the links has a tally, which first counts them and then says where the next one goes. */
typedef struct {
    p2_links_t links;
    uint32_t variant_count, parts;
    size_t tally_length;
    const uint32_t *items;
    const p2_seating_t *seating;
    p2_batches_t *batches;
} deal_t;

static const p2_link_t *start_of(const deal_t *deal, uint32_t part) {
    return deal->links.at + (uint64_t)deal->links.count * part / deal->parts;
}

static uint32_t *tally_of(const deal_t *deal, uint32_t part) {
    return deal->batches->tallies + part * deal->tally_length;
}

P2_INLINE uint32_t bucket_of(const p2_link_t *link, uint32_t variant_count) {
    return BUCKETS + link->shade * variant_count + (link->item >> P2_VARIANT_SHIFT);
}

/* No part comes after the last, so its ends need no counting. */
static void count_parts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const deal_t *deal = context;
    (void)worker;
    for (uint32_t part = begin, variant_count = deal->variant_count; part < end; part++) {
        uint32_t *tally = memset(tally_of(deal, part), 0, deal->tally_length * sizeof *tally), others = 0, fixed = 0;
        const p2_link_t *first = start_of(deal, part), *last = start_of(deal, part + 1);
        for (const p2_link_t *link = first; link < last; link++) tally[bucket_of(link, variant_count)]++;
        for (const p2_link_t *link = first; part + 1 < deal->parts && link < last; link++)
            others += !p2_is_dynamic_end(link->a | link->b), fixed += p2_max_u(link->a, link->b) == P2_NONE;
        tally[DRIVEN_ENDS] = others - fixed, tally[FIXED_ENDS] = fixed;
    }
}

/* Turns one count of every tally into a start. Returns the end. */
static uint32_t share_room(const deal_t *deal, size_t index, uint32_t start) {
    for (uint32_t part = 0; part < deal->parts; part++) {
        uint32_t *count = &tally_of(deal, part)[index], size = *count;
        *count = start;
        start += size;
    }
    return start;
}

static void cut_batches(const deal_t *deal, const p2_batching_t *batching) {
    p2_batches_t *batches = deal->batches;
    uint32_t count = 0, first = 0, shades = 2 * batches->color_count;
    char *data = batches->data;
    for (uint32_t shade = 0, bucket = BUCKETS; shade < shades; shade++) {
        batches->shade_starts[shade] = count;
        for (uint32_t variant = 0; variant < batching->variant_count; variant++) {
            uint32_t end = share_room(deal, bucket++, first);
            for (; first < end; first += batching->lanes, data += batching->batch_sizes[variant])
                batches->all[count++] =
                    (p2_batch_t){data, first, p2_min_u(first + batching->lanes, end), .variant = (uint16_t)variant};
            first = end;
        }
        for (uint32_t i = shade % 2 ? batches->shade_starts[shade - 1] : count; i < count; i++)
            batches->all[i].color_end = count;
    }
    batches->shade_starts[shades] = count;
}

P2_INLINE uint32_t seat(uint32_t end, const p2_seating_t *seating, uint32_t *tally) {
    if (end == P2_NONE) return tally[FIXED_ENDS]++;
    seating->bodies[tally[DRIVEN_ENDS]] = seating->awake[end & ~P2_DRIVEN];
    return tally[DRIVEN_ENDS]++;
}

static void deal_parts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const deal_t *deal = context;
    const uint32_t *items = deal->items;
    p2_link_t *dealt = deal->batches->links;
    (void)worker;
    for (uint32_t part = begin, variant_count = deal->variant_count; part < end; part++) {
        uint32_t *tally = tally_of(deal, part);
        for (const p2_link_t *from = start_of(deal, part), *last = start_of(deal, part + 1); from < last; from++) {
            p2_link_t link = *from, *to = &dealt[tally[bucket_of(&link, variant_count)]++];
            *to = link;
            to->item = items ? items[link.item] : p2_link_item(&link);
            if (p2_is_dynamic_end(link.a | link.b)) continue;
            if (p2_is_dynamic_end(link.a)) to->b = seat(link.b, deal->seating, tally);
            else to->a = seat(link.a, deal->seating, tally);
        }
    }
}

void p2_deal(const p2_palette_t *palette, const p2_batching_t *batching, const uint32_t *items, p2_crew_t *crew,
             p2_seating_t *seating, p2_batches_t *batches) {
    batches->count = palette->links.count, batches->color_count = palette->color_count;
    batches->shade_starts[0] = 0;
    if (!batches->count) return;
    deal_t deal = {palette->links,
                   batching->variant_count,
                   p2_min_u(p2_crew_size(crew), 1 + batches->count / LEAST_PART),
                   p2_tally_length(palette, batching),
                   items,
                   seating,
                   batches};
    p2_crew_run(crew, count_parts, &deal, deal.parts, 1);
    share_room(&deal, DRIVEN_ENDS, seating->next_driven);
    share_room(&deal, FIXED_ENDS, seating->next_fixed);
    cut_batches(&deal, batching);
    p2_crew_run(crew, deal_parts, &deal, deal.parts, 1);
    seating->next_driven += palette->driven_ends, seating->next_fixed += palette->fixed_ends;
}
