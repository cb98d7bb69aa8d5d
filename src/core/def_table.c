#include "core/def_table.h"

#include <math.h>

static double scaled_limit(const p2_def_row_t *row, double limit, float metre) {
    if (row->rule == P2_RULE_RANGE || limit == 0) return limit;
    double size = fabs(limit) * (double)metre;
    if (row->rule == P2_RULE_METRES_OR_RADIANS && size < P2_MAX_ANGLE) size = P2_MAX_ANGLE;
    return limit < 0 ? -size : size;
}

static void check_row(const p2_def_row_t *row, const void *value, float metre, p2_error_t *error) {
    double min = scaled_limit(row, row->min, metre), max = scaled_limit(row, row->max, metre);
    const p2_point_t *point = value;
    switch (row->type) {
    case P2_VALUE_FLOAT: p2_check_float(error, row->name, *(const float *)value, min, max); break;
    case P2_VALUE_VEC2: p2_check_vector(error, row->name, *(const p2_vec2_t *)value, max); break;
    case P2_VALUE_POINT: p2_check_pair(error, row->name, point->x, point->y, max); break;
    case P2_VALUE_INT32: p2_check_range(error, row->name, *(const int32_t *)value, min, max); break;
    case P2_VALUE_UINT32: p2_check_range(error, row->name, *(const uint32_t *)value, min, max); break;
    case P2_VALUE_UINT64:
    case P2_VALUE_OTHER: P2_ASSERT(false); /* these cannot have a range */
    }
}

/* Most fields hold their default, which needs no check, unless it is not 0 and the length unit scales its range. */
P2_INLINE bool is_default(const p2_def_table_t *table, const p2_def_row_t *row, const void *value) {
    const char *usual = (const char *)table->defaults + row->offset;
    uint32_t differences = 0, is_scaled = row->rule >= P2_RULE_METRES ? UINT32_MAX : 0;
    for (uint32_t at = 0, given, own; at < row->size; at += 4) {
        memcpy(&given, (const char *)value + at, 4), memcpy(&own, usual + at, 4);
        differences |= (given ^ own) | (own & is_scaled);
    }
    return !differences;
}

bool p2_def_check(const p2_def_table_t *table, const void *def, float metre, p2_error_t *error) {
    for (const p2_def_row_t *row = table->rows; row < table->end; row++) {
        const void *value = (const char *)def + row->offset;
        if (row->rule == P2_RULE_ANY || is_default(table, row, value)) continue;
        if (row->rule == P2_RULE_BITS) p2_check_flags(error, row->name, *(const uint32_t *)value, (uint32_t)row->max);
        else check_row(row, value, metre, error);
    }
    return !error->status;
}

/* By words, since a call to memcpy costs more than a field. */
P2_INLINE void copy_field(void *to, size_t to_offset, const void *from, size_t from_offset, size_t size) {
    for (size_t i = 0; i < size; i += 4) memcpy((char *)to + to_offset + i, (const char *)from + from_offset + i, 4);
}

void p2_def_copy(const p2_def_table_t *table, void *to, const void *from) {
    for (const p2_def_row_t *row = table->rows; row < table->end; row++)
        if (row->format) copy_field(to, row->offset, from, row->offset, row->size);
}

void p2_def_store(const p2_def_table_t *table, const void *def, void *first, void *second) {
    void *const records[] = {NULL, first, second};
    for (const p2_def_row_t *row = table->rows; row < table->end; row++) {
        P2_ASSERT(!row->format || (row->record && row->record_size == row->size));
        if (records[row->record]) copy_field(records[row->record], row->record_offset, def, row->offset, row->size);
    }
}

void p2_def_fetch(const p2_def_table_t *table, void *def, const void *first, const void *second) {
    const void *const records[] = {NULL, first, second};
    for (const p2_def_row_t *row = table->rows; row < table->end; row++)
        if (records[row->record]) copy_field(def, row->offset, records[row->record], row->record_offset, row->size);
}
