/* One table for each public def, with a row for each field. The defaults, the range checks, the copies between a def
 * and the records that keep it, the saved file and the hash all come from it. A def with a field that has no row
 * does not compile. docs/contributing.md shows how to add one.
 *
 * A row is X(field, (default), where it is kept, what it may hold). Rows are in the order of the saved file. */
#ifndef P2_CORE_DEF_TABLE_H
#define P2_CORE_DEF_TABLE_H

#include "core/error.h"

#include <float.h>
#include <p2d/math.h>

typedef enum {
    P2_VALUE_FLOAT,
    P2_VALUE_VEC2,
    P2_VALUE_POINT,
    P2_VALUE_INT32,
    P2_VALUE_UINT32,
    P2_VALUE_UINT64,
    P2_VALUE_OTHER /* a pointer, id or box, which a row can neither check nor save */
} p2_value_type_t;

typedef enum { P2_RULE_ANY, P2_RULE_BITS, P2_RULE_RANGE, P2_RULE_METRES, P2_RULE_METRES_OR_RADIANS } p2_rule_t;

typedef struct {
    char name[24]; /* in place, since a pointer would cost a relocation as large */
    uint16_t offset, size;
    uint8_t type;   /* p2_value_type_t */
    uint8_t format; /* the first save format that holds it; 0 if the table does not copy, save or hash it */
    uint8_t record; /* counts from 1 among the owner's records; 0 if none keeps it */
    uint8_t rule;   /* p2_rule_t */
    uint16_t record_offset, record_size;
    double min, max;
} p2_def_row_t;

typedef struct {
    const char *init; /* the public call that fills one */
    const void *defaults;
    size_t size;
    const p2_def_row_t *rows, *end;
} p2_def_table_t;

/* Where a field is kept. `since` is the first save format that holds it. */
#define P2_IN_DEF(since) .format = (since) /* the owner keeps the def itself */
#define P2_IN_RECORD(number, type, member, since)                                                                      \
    .format = (since), .record = (number), .record_offset = offsetof(type, member),                                    \
    .record_size = sizeof((type *)0)->member
#define P2_NOT_SAVED .format = 0 /* no part of the simulation: the host's, an argument of one call, or a filler */
#define P2_BY_HAND .format = 0   /* the owner keeps and saves it in another form */

/* What a field may hold. A range applies to each axis of a vector or point, and is then symmetric. */
#define P2_ANY_VALUE .rule = P2_RULE_ANY
#define P2_BITS(known) .rule = P2_RULE_BITS, .max = (known)
#define P2_RANGE(low, high) .rule = P2_RULE_RANGE, .min = (low), .max = (high)
#define P2_WITHIN(limit) P2_RANGE(-(limit), limit)
#define P2_METRES(low, high) .rule = P2_RULE_METRES, .min = (low), .max = (high) /* scaled by the length unit */
#define P2_METRES_WITHIN(limit) P2_METRES(-(limit), limit)
/* Likewise, but never narrower than an angle's range. */
#define P2_METRES_OR_RADIANS(low, high) .rule = P2_RULE_METRES_OR_RADIANS, .min = (low), .max = (high)

#define P2_ANY_FLOAT ((double)FLT_MAX)
#define P2_MAX_COEFFICIENT 1e6 /* of friction, damping and the like: far past any use, yet safe to multiply */
#define P2_MAX_DIRECTION 1e15  /* on each axis of a vector that is only a direction: its square fits a float */

#define P2_DECLARE_DEF(def)                                                                                            \
    extern const def##_t def##_defaults;                                                                               \
    extern const p2_def_table_t def##_table

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define P2_UNWRAP(...) __VA_ARGS__
#define P2_DEF_MEMBER(field) ((p2_this_def_t *)0)->field
#define P2_VALUE_TYPE(value)                                                                                           \
    _Generic(value, float                                                                                              \
             : P2_VALUE_FLOAT, p2_vec2_t                                                                               \
             : P2_VALUE_VEC2, p2_point_t                                                                               \
             : P2_VALUE_POINT, int32_t                                                                                 \
             : P2_VALUE_INT32, uint32_t                                                                                \
             : P2_VALUE_UINT32, uint64_t                                                                               \
             : P2_VALUE_UINT64, default                                                                                \
             : P2_VALUE_OTHER)
#define P2_ROW_DEFAULT(field, initial, kept, rule) .field = P2_UNWRAP initial,
#define P2_ROW_SIZE(field, initial, kept, rule)                                                                        \
    +(sizeof #field <= sizeof((p2_def_row_t *)0)->name ? sizeof P2_DEF_MEMBER(field) : 0)
#define P2_ROW(field, initial, kept, rule)                                                                             \
    {#field, offsetof(p2_this_def_t, field), sizeof P2_DEF_MEMBER(field), P2_VALUE_TYPE(P2_DEF_MEMBER(field)), kept,   \
     rule},

/* Defines what P2_DECLARE_DEF declares, once in a file. Public structs have no padding, so sizes must add up. */
#define P2_DEFINE_DEF(def, ROWS)                                                                                       \
    typedef def##_t p2_this_def_t;                                                                                     \
    const def##_t def##_defaults = {.struct_size = sizeof(def##_t), ROWS(P2_ROW_DEFAULT)};                             \
    static const p2_def_row_t def##_rows[] = {ROWS(P2_ROW)};                                                           \
    const p2_def_table_t def##_table = {#def "_init", &def##_defaults, sizeof(def##_t), def##_rows,                    \
                                        def##_rows + P2_LENGTH(def##_rows)};                                           \
    _Static_assert(sizeof(uint32_t) ROWS(P2_ROW_SIZE) == sizeof(def##_t),                                              \
                   "each field of " #def "_t needs a row and a short name")
/* NOLINTEND(bugprone-macro-parentheses) */

/* `metre` is the length unit. */
bool p2_def_check(const p2_def_table_t *table, const void *def, float metre, p2_error_t *error);
/* Between two defs, copies the fields that belong to the simulation. */
void p2_def_copy(const p2_def_table_t *table, void *to, const void *from);
/* Between a def and the owner's first and second record. A null record is passed over. */
void p2_def_store(const p2_def_table_t *table, const void *def, void *first, void *second);
void p2_def_fetch(const p2_def_table_t *table, void *def, const void *first, const void *second);

#endif
