/* A public id is, from the top, 32 bits of generation, 8 of kind and 24 of index. */
#ifndef P2_CORE_ID_H
#define P2_CORE_ID_H

#include "core/common.h"

enum { P2_KIND_BODY = 1, P2_KIND_SHAPE, P2_KIND_JOINT };

P2_INLINE uint64_t p2_id_bits(uint32_t kind, uint32_t index, uint32_t generation) {
    return (uint64_t)generation << 32 | kind << 24 | index;
}

P2_INLINE uint32_t p2_id_index(uint64_t bits) { return bits & 0xFFFFFF; }

P2_INLINE uint32_t p2_id_kind(uint64_t bits) { return bits >> 24 & 0xFF; }

#endif
