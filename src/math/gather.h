/* Moving records into lanes and back, four words at a time, through views whose fields have the record's names.
 *
 *     P2_VIEW_3(body_motion, p2_body_t, vec, velocity, vf, angular_velocity, vf, max_extent);
 *     body_motion motion = gather(body_motion, bodies, index);
 *
 * A view does not compile unless the record has just those fields, of those types, side by side and in that order. */
#ifndef P2_MATH_GATHER_H
#define P2_MATH_GATHER_H

#include "math/lanes.h"
#include "math/vector.h"

/* Four neighbouring words, each lane from its own record. Only this file takes them by position. */
typedef struct {
    vf w0, w1, w2, w3;
} quad;

/* GATHER and SCATTER move a quad between lanes and the addresses that `AT(lane)` gives. */
#if LANES == 1

P2_INLINE quad load_quad(const char *at) { return (quad){load(at), load(at + 4), load(at + 8), load(at + 12)}; }
P2_INLINE void store_quad(char *at, quad q) {
    store(at, q.w0), store(at + 4, q.w1), store(at + 8, q.w2), store(at + 12, q.w3);
}
#define GATHER(AT) load_quad(AT(0))
#define SCATTER(AT, q) store_quad(AT(0), q)

#else

P2_INLINE quad transpose(quad q) {
    vf a = zip_low(q.w0, q.w2), b = zip_low(q.w1, q.w3), c = zip_high(q.w0, q.w2), d = zip_high(q.w1, q.w3);
    return (quad){zip_low(a, b), zip_high(a, b), zip_low(c, d), zip_high(c, d)};
}

#if LANES == 4
#define LOAD_ROW(AT, row) load(AT(row))
#define STORE_ROW(AT, row, value) store(AT(row), value)
#elif LANES == 8
#define LOAD_ROW(AT, row) load_parts(AT(row), AT((row) + 4))
#define STORE_ROW(AT, row, value) store_parts(AT(row), AT((row) + 4), value)
#else
#define LOAD_ROW(AT, row) load_parts(AT(row), AT((row) + 4), AT((row) + 8), AT((row) + 12))
#define STORE_ROW(AT, row, value) store_parts(AT(row), AT((row) + 4), AT((row) + 8), AT((row) + 12), value)
#endif

#define GATHER(AT) transpose((quad){LOAD_ROW(AT, 0), LOAD_ROW(AT, 1), LOAD_ROW(AT, 2), LOAD_ROW(AT, 3)})
#define SCATTER(AT, q)                                                                                                 \
    ((q) = transpose(q), STORE_ROW(AT, 0, (q).w0), STORE_ROW(AT, 1, (q).w1), STORE_ROW(AT, 2, (q).w2),                 \
     STORE_ROW(AT, 3, (q).w3))

#endif

#define AT(lane) (first + index[lane] * stride)
P2_INLINE quad gather_indexed(const char *first, size_t stride, const uint32_t *index) { return GATHER(AT); }
P2_INLINE void scatter_indexed(char *first, size_t stride, const uint32_t *index, quad q) { SCATTER(AT, q); }
#undef AT

#define AT(lane) (first + (lane)*stride)
P2_INLINE quad gather_adjacent(const char *first, size_t stride) { return GATHER(AT); }
P2_INLINE void scatter_adjacent(char *first, size_t stride, quad q) { SCATTER(AT, q); }
#undef AT

#define AT(lane) ((char *)records[lane] + offset)
P2_INLINE void scatter_pointed(void *const *records, size_t offset, quad q) { SCATTER(AT, q); }
#undef AT

P2_NOINLINE quad gather_by_call(const char *first, const uint32_t *offsets) {
    return gather_indexed(first, 1, offsets);
}

P2_INLINE quad quad_select(vm mask, quad yes, quad no) {
    return (quad){vselect(mask, yes.w0, no.w0), vselect(mask, yes.w1, no.w1), vselect(mask, yes.w2, no.w2),
                  vselect(mask, yes.w3, no.w3)};
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* Which members a lane type can stand for. A lane type that is made of others has its own such macro. */
#define HOLDS_vf(member) _Generic(member, float : true, default : false)
#define HOLDS_vi(member) _Generic(member, int32_t : true, uint32_t : true, default : false)
#define HOLDS_vec(member) _Generic(member, p2_vec2_t : true, p2_rot_t : true, default : false)

#define P2_SAME_FIELD(view, record, first, type, field)                                                                \
    _Static_assert(HOLDS_##type(((record *)0)->field) &&                                                               \
                       (offsetof(record, field) - offsetof(record, first)) * LANES == offsetof(view, field),           \
                   #view " needs " #record "." #field " in this place, and of this type")

#define P2_VIEW(view, record, first, members)                                                                          \
    typedef struct {                                                                                                   \
        members                                                                                                        \
    } view;                                                                                                            \
    typedef union {                                                                                                    \
        quad words;                                                                                                    \
        view fields;                                                                                                   \
    } view##_words;                                                                                                    \
    enum { view##_offset = offsetof(record, first) };                                                                  \
    P2_INLINE const char *view##_from(const record *at) { return (const char *)at + view##_offset; }                   \
    P2_INLINE char *view##_to(record *at) { return (char *)at + view##_offset; }                                       \
    P2_INLINE view view##_unpack(quad words) { return ((view##_words){.words = words}).fields; }                       \
    P2_INLINE quad view##_pack(view fields) { return ((view##_words){.fields = fields}).words; }                       \
    _Static_assert(sizeof(view) <= sizeof(quad) && view##_offset + 16 <= sizeof(record), #view " must fit four words")

#define P2_VIEW_1(view, record, t1, f1)                                                                                \
    P2_VIEW(view, record, f1, t1 f1;);                                                                                 \
    P2_SAME_FIELD(view, record, f1, t1, f1)
#define P2_VIEW_2(view, record, t1, f1, t2, f2)                                                                        \
    P2_VIEW(view, record, f1, t1 f1; t2 f2;);                                                                          \
    P2_SAME_FIELD(view, record, f1, t1, f1);                                                                           \
    P2_SAME_FIELD(view, record, f1, t2, f2)
#define P2_VIEW_3(view, record, t1, f1, t2, f2, t3, f3)                                                                \
    P2_VIEW(view, record, f1, t1 f1; t2 f2; t3 f3;);                                                                   \
    P2_SAME_FIELD(view, record, f1, t1, f1);                                                                           \
    P2_SAME_FIELD(view, record, f1, t2, f2);                                                                           \
    P2_SAME_FIELD(view, record, f1, t3, f3)
#define P2_VIEW_4(view, record, t1, f1, t2, f2, t3, f3, t4, f4)                                                        \
    P2_VIEW(view, record, f1, t1 f1; t2 f2; t3 f3; t4 f4;);                                                            \
    P2_SAME_FIELD(view, record, f1, t1, f1);                                                                           \
    P2_SAME_FIELD(view, record, f1, t2, f2);                                                                           \
    P2_SAME_FIELD(view, record, f1, t3, f3);                                                                           \
    P2_SAME_FIELD(view, record, f1, t4, f4)

/* A scatter writes four words, so its view must name all four. */
#define P2_PACK(view, ...) ((void)sizeof(char[sizeof(view) == sizeof(quad) ? 1 : -1]), view##_pack(__VA_ARGS__))

/* Of `array[index[lane]]`. */
#define gather(view, array, index) view##_unpack(gather_indexed(view##_from(array), sizeof *(array), index))
#define scatter(view, array, index, ...)                                                                               \
    scatter_indexed(view##_to(array), sizeof *(array), index, P2_PACK(view, __VA_ARGS__))
/* Of a struct within those records. */
#define gather_member(view, array, member, index)                                                                      \
    view##_unpack(gather_indexed(view##_from(&(array)->member), sizeof *(array), index))
#define scatter_member(view, array, member, index, ...)                                                                \
    scatter_indexed(view##_to(&(array)->member), sizeof *(array), index, P2_PACK(view, __VA_ARGS__))
/* Of the record that is `offsets[lane]` bytes after `first`. */
#define gather_at(view, first, offsets) view##_unpack(gather_indexed(view##_from(first), 1, offsets))
#define scatter_at(view, first, offsets, ...) scatter_indexed(view##_to(first), 1, offsets, P2_PACK(view, __VA_ARGS__))
/* As gather_at, by a call. Inlined, one is up to 300 bytes, which is worth it only in what runs in every sub-step. */
#define fetch_at(view, first, offsets) view##_unpack(gather_by_call(view##_from(first), offsets))
/* Of `first[lane]`. */
#define gather_run(view, first) view##_unpack(gather_adjacent(view##_from(first), sizeof *(first)))
#define scatter_run(view, first, ...) scatter_adjacent(view##_to(first), sizeof *(first), P2_PACK(view, __VA_ARGS__))
/* Of `*records[lane]`. */
#define scatter_to(view, records, ...) scatter_pointed(records, view##_offset, P2_PACK(view, __VA_ARGS__))

#define view_select(view, mask, yes, no) view##_unpack(quad_select(mask, P2_PACK(view, yes), P2_PACK(view, no)))
#define view_zero(view) view##_unpack((quad){zero(), zero(), zero(), zero()})

/* NOLINTEND(bugprone-macro-parentheses) */

/* In bytes. Working them out once saves each gather a multiplication a lane. */
typedef struct {
    uint32_t at[LANES];
} offsets;

P2_INLINE offsets offsets_of(vi index, uint32_t stride) {
    offsets result;
    store_i(result.at, index);
    P2_EACH_LANE(lane) result.at[lane] *= stride;
    return result;
}

/* Lanes past the end of a list repeat its last item, so they compute and store what that lane does. */
P2_INLINE void count_from(uint32_t *index, uint32_t first, uint32_t end) {
    static const int32_t steps[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    vi counted = add_i(splat_i((int32_t)first), load_i(steps)), last = splat_i((int32_t)end - 1);
    store_i(index, select_i(less_i(counted, last), counted, last));
}

P2_INLINE void read_list(uint32_t *index, const uint32_t *list, uint32_t first, uint32_t end) {
    if (first + LANES <= end) store(index, load(list + first));
    else
        P2_EACH_LANE(lane) index[lane] = list[p2_min_u(first + lane, end - 1)];
}

#endif
