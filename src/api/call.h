/* What every entry point does: check, act if all is well, and report. After the first failure, checks do nothing
 * but return false, or P2_NONE for an index. */
#ifndef P2_API_CALL_H
#define P2_API_CALL_H

#include "core/float_mode.h"
#include "math/checks.h"
#include "world/world.h"

#include <p2d/p2d.h>

typedef struct {
    const p2_world_t *world;
    const char *name;
    uint32_t float_mode;
    float metre;
    p2_error_fn *on_error; /* null for stderr */
    void *error_context;
    bool silent;
    p2_error_t error;
} p2_call_t;

P2_INLINE void p2_begin_alone(p2_call_t *call, const char *name) {
    call->world = NULL, call->name = name, call->metre = 1, call->silent = true;
    call->on_error = NULL, call->error_context = NULL;
    call->error.status = P2_OK;
    call->float_mode = p2_enter_float_mode();
}

void p2_begin(p2_call_t *call, const char *name, const p2_world_t *world, bool changes);

/* Each declares `call`, and `error` within it. */
#define P2_DECLARE_CALL                                                                                                \
    p2_call_t call;                                                                                                    \
    p2_error_t *error = &call.error;                                                                                   \
    (void)error
#define P2_ALONE()                                                                                                     \
    P2_DECLARE_CALL;                                                                                                   \
    p2_begin_alone(&call, __func__)
#define P2_READING(world)                                                                                              \
    P2_DECLARE_CALL;                                                                                                   \
    p2_begin(&call, __func__, world, false)
#define P2_CHANGING(world)                                                                                             \
    P2_DECLARE_CALL;                                                                                                   \
    p2_begin(&call, __func__, world, true)

P2_INLINE bool p2_ok(const p2_call_t *call) { return !call->error.status; }
void p2_report(const p2_call_t *call);

P2_INLINE p2_status_t p2_end(const p2_call_t *call) {
    p2_leave_float_mode(call->float_mode);
    if (!p2_ok(call) && !call->silent) p2_report(call);
    return call->error.status;
}

/* The calls that a game makes for each body in each frame first try a short way, with no record. It covers only what
 * cannot fail. These give P2_NONE where it does not apply. */
P2_INLINE uint32_t p2_body_to_read(const p2_world_t *world, p2_body_id id) {
    return world ? p2_body_index(&world->bodies, id) : P2_NONE;
}

P2_INLINE uint32_t p2_body_to_change(const p2_world_t *world, p2_body_id id) {
    uint32_t index = p2_id_index(id.bits);
    /* Only a body that exists is awake, and the ground never is. */
    bool is_awake = world && index < world->bodies.slots.end && p2_bits_has(&world->bodies.awake, index) &&
                    p2_body_id_of(&world->bodies, index).bits == id.bits;
    return is_awake && !atomic_load_explicit(&world->callback_depth, memory_order_relaxed) && p2_computes_as_default()
               ? index
               : P2_NONE;
}

uint32_t p2_find_body(p2_call_t *call, const char *field, p2_body_id id);
uint32_t p2_find_shape(p2_call_t *call, const char *field, p2_shape_id id);
uint32_t p2_find_joint(p2_call_t *call, const char *field, p2_joint_id id);

/* Copies a caller's def over `own`, which holds what a field that the caller's release lacks is to be. */
bool p2_import(p2_call_t *call, const char *field, const p2_def_table_t *table, void *own, const void *given);
bool p2_import_geometry(p2_call_t *call, const char *field, p2_geometry_t *to, const p2_geometry_t *given);
bool p2_import_hull(p2_call_t *call, const char *field, p2_hull_t *hull, const p2_geometry_t *given);

/* A character's motion comes from p2_character_set_velocity alone. */
bool p2_check_not_character(p2_call_t *call, uint32_t body);
bool p2_check_out(p2_call_t *call, const char *field, const void *out, size_t size);
/* An array is of ids or vectors, and a list of structs that may grow. */
bool p2_check_array(p2_call_t *call, const char *field, const void *out, int32_t capacity, const int32_t *count);
bool p2_check_list(p2_call_t *call, const char *field, const void *out, size_t size, int32_t capacity,
                   const int32_t *count);
/* For structs that begin with their size. */
void p2_export_def(void *to, size_t size, const void *from, size_t own_size);
p2_status_t p2_init_def(const p2_def_table_t *table, void *to, size_t size);

/* Adds an id to a list, which holds `*count` so far. */
P2_INLINE void p2_list_id(void *ids, int32_t capacity, int32_t *count, uint64_t bits) {
    if (*count < capacity) memcpy((uint64_t *)ids + *count, &bits, sizeof bits);
    ++*count;
}

#endif
