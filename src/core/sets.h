/* Disjoint sets of indices (union-find). Each starts as its own parent. */
#ifndef P2_CORE_SETS_H
#define P2_CORE_SETS_H

#include "core/common.h"

/* With path halving. */
P2_INLINE uint32_t p2_root_of(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) index = parents[index] = parents[parents[index]];
    return index;
}

/* The lower root becomes the root of both. Returns whether they were apart. */
P2_INLINE bool p2_unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = p2_root_of(parents, a), b = p2_root_of(parents, b);
    parents[p2_max_u(a, b)] = p2_min_u(a, b);
    return a != b;
}

#endif
