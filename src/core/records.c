#include "core/records.h"

static uint32_t *generation_in(const p2_array_t *records, p2_record_layout_t layout, uint32_t index) {
    return (uint32_t *)(void *)((char *)records->at + (size_t)index * layout.size + layout.generation);
}

bool p2_records_extend(p2_heap_t *heap, p2_slots_t *slots, p2_array_t *records, p2_record_layout_t layout,
                       uint32_t count) {
    uint32_t index = records->count;
    if (count <= index) return true;
    if (!p2_array_extend(heap, records, layout.size, count)) return false;
    for (; index < count && slots->retired.count; index++)
        *generation_in(records, layout, index) = slots->retired.at[--slots->retired.count];
    return true;
}

bool p2_records_shorten(p2_heap_t *heap, p2_slots_t *slots, p2_array_t *records, p2_record_layout_t layout,
                        uint32_t count) {
    if (count < slots->end && !P2_RESERVE(heap, &slots->retired, slots->end - count)) return false;
    for (uint32_t index = p2_min_u(records->count, slots->end); index > count; index--)
        slots->retired.at[slots->retired.count++] = *generation_in(records, layout, index - 1);
    p2_array_shorten(heap, records, layout.size, count);
    return true;
}

uint32_t p2_generation_of(const p2_slots_t *slots, const p2_array_t *records, p2_record_layout_t layout,
                          uint32_t index) {
    return index < records->count ? *generation_in(records, layout, index) : slots->retired.at[slots->end - 1 - index];
}
