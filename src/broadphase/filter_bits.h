/* A summary of the filters of some colliders, by which a search passes over all of them at once. */
#ifndef P2_BROADPHASE_FILTER_BITS_H
#define P2_BROADPHASE_FILTER_BITS_H

#include "shape/store.h"

enum { P2_TYPE_SENSOR = 1, P2_TYPE_DYNAMIC = 2, P2_TYPE_OTHER = 4 };
enum { P2_MIXED_GROUPS = 1 };

/* A search says with the same struct what it may ignore. All zero ignores nothing. */
typedef struct {
    uint32_t categories; /* that any of them has, with the upper half folded onto the lower */
    uint32_t types;      /* P2_TYPE_*, likewise */
    int32_t group;       /* the negative group that all are in; 0 if none is in any; else P2_MIXED_GROUPS */
} p2_filter_bits_t;

P2_INLINE uint32_t p2_fold_categories(uint64_t bits) { return (uint32_t)(bits | bits >> 32); }

P2_INLINE p2_filter_bits_t p2_filter_bits_union(p2_filter_bits_t a, p2_filter_bits_t b) {
    return (p2_filter_bits_t){a.categories | b.categories, a.types | b.types,
                              a.group == b.group ? a.group : P2_MIXED_GROUPS};
}

/* Whether every subset of the colliders has the same bits. */
P2_INLINE bool p2_is_uniform(p2_filter_bits_t bits) {
    return !(bits.categories & (bits.categories - 1)) && !(bits.types & (bits.types - 1)) && bits.group <= 0;
}

P2_INLINE bool p2_ignores(const p2_filter_bits_t *ignored, const p2_filter_bits_t *bits) {
    return !(bits->categories & ~ignored->categories) || !(bits->types & ~ignored->types) ||
           (ignored->group && bits->group == ignored->group);
}

/* `shapes` is a p2_shapes_t. */
p2_filter_bits_t p2_filter_bits_of(const void *shapes, uint32_t collider);
/* What the collider can have no pair with. */
p2_filter_bits_t p2_ignored_by(const p2_shapes_t *shapes, uint32_t collider);

#endif
