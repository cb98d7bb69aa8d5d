/* An array with a record for each slot, which holds the slot's generation. The free records at its end can be given
 * back. Their generations then wait in the slots' `retired`, the last one first, so no id changes. */
#ifndef P2_CORE_RECORDS_H
#define P2_CORE_RECORDS_H

#include "core/slots.h"

typedef struct {
    uint32_t size, generation; /* bytes: of a record, and to its generation */
} p2_record_layout_t;

#define P2_RECORD_LAYOUT(type) ((p2_record_layout_t){sizeof(type), offsetof(type, generation)})

/* Raises the count, with records that are zero but for their generations. */
bool p2_records_extend(p2_heap_t *heap, p2_slots_t *slots, p2_array_t *records, p2_record_layout_t layout,
                       uint32_t count);
/* Lowers it, to no less than the slots in use need. False, with nothing changed, for lack of memory. */
bool p2_records_shorten(p2_heap_t *heap, p2_slots_t *slots, p2_array_t *records, p2_record_layout_t layout,
                        uint32_t count);
/* Of any slot under `end`. */
uint32_t p2_generation_of(const p2_slots_t *slots, const p2_array_t *records, p2_record_layout_t layout,
                          uint32_t index);

#endif
