#include "core/slots.h"

void p2_slots_claim(p2_slots_t *slots, uint32_t index) {
    p2_bits_add(&slots->used, index);
    slots->count++;
    slots->end = p2_max_u(slots->end, index + 1);
}

uint32_t p2_slots_take(p2_slots_t *slots) {
    while (p2_bits_word(&slots->used, slots->first_open) == UINT64_MAX) slots->first_open++;
    uint32_t index = slots->first_open * 64 + p2_lowest_bit(~p2_bits_word(&slots->used, slots->first_open));
    p2_slots_claim(slots, index);
    return index;
}

void p2_slots_free(p2_slots_t *slots, uint32_t index) {
    p2_bits_remove(&slots->used, index);
    slots->count--;
    slots->first_open = p2_min_u(slots->first_open, index / 64);
}
