/* The query filter's def and its callback. */
#include "query/query.h"

enum {
    KNOWN_FLAGS = P2_QUERY_SENSORS | P2_QUERY_SKIP_STATIC | P2_QUERY_SKIP_KINEMATIC | P2_QUERY_SKIP_DYNAMIC |
                  P2_QUERY_SKIP_INSIDE | P2_QUERY_ANY_HIT | P2_QUERY_ONE_WAY
};

#define ROWS(X)                                                                                                        \
    X(flags, (0), P2_NOT_SAVED, P2_BITS(KNOWN_FLAGS))                                                                  \
    X(category, (0), P2_NOT_SAVED, P2_ANY_VALUE)                                                                       \
    X(mask, (UINT64_MAX), P2_NOT_SAVED, P2_ANY_VALUE)                                                                  \
    X(exclude, ({0}), P2_NOT_SAVED, P2_ANY_VALUE)                                                                      \
    X(only, ({0}), P2_NOT_SAVED, P2_ANY_VALUE)                                                                         \
    X(accept, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)                                                                      \
    X(accept_context, (NULL), P2_NOT_SAVED, P2_ANY_VALUE)

P2_DEFINE_DEF(p2_query_filter, ROWS);

bool p2_ask_accept(const p2_world_t *world, const p2_query_filter_t *filter, uint32_t shape) {
    p2_enter_callbacks(world);
    bool accepts = filter->accept(filter->accept_context, p2_shape_id_of(&world->shapes, shape));
    p2_leave_callbacks(world);
    return accepts;
}
