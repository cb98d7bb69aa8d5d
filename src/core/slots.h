/* An index allocator. It hands out the lowest free index, so that the next one depends only on which are in use. */
#ifndef P2_CORE_SLOTS_H
#define P2_CORE_SLOTS_H

#include "core/bits.h"

typedef struct {
    p2_bits_t used;
    uint32_t count;             /* in use */
    uint32_t end;               /* one past the highest ever used */
    uint32_t first_open;        /* no earlier word has a free index */
    P2_ARRAY(uint32_t) retired; /* see core/records.h */
} p2_slots_t;

/* Callers first reserve `end + 1` indices in `used`. */
uint32_t p2_slots_take(p2_slots_t *slots);
void p2_slots_claim(p2_slots_t *slots, uint32_t index);
void p2_slots_free(p2_slots_t *slots, uint32_t index);

P2_INLINE bool p2_slots_has(const p2_slots_t *slots, uint32_t index) {
    return index < slots->end && p2_bits_has(&slots->used, index);
}

#endif
