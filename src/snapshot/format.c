#include "snapshot/format.h"

#include "body/mass.h"

#include <p2d/snapshot.h>

enum { END, WORDS, FINITE_FLOATS, WIDE_WORDS, DEF_ROWS, RETIRED_WORDS };

typedef struct {
    uint16_t offset;
    uint8_t kind, count;
    uint8_t first_format, last_format; /* that hold it */
} field_t;

/* Of the struct that RECORD names. Floats that are checked elsewhere, or may be anything, go as plain words. */
/* NOLINTBEGIN(bugprone-*) */
#define FIELD(name, kind, unit, since)                                                                                 \
    { offsetof(RECORD, name), kind, sizeof((RECORD *)0)->name / (unit), since, P2_SAVE_FORMAT }
/* NOLINTEND(bugprone-*) */
#define W_SINCE(format, name) FIELD(name, WORDS, 4, format)
#define F_SINCE(format, name) FIELD(name, FINITE_FLOATS, 4, format)
#define W(name) W_SINCE(1, name)
#define F(name) F_SINCE(1, name)
#define D_SINCE(format, name) FIELD(name, WIDE_WORDS, 8, format)
#define D(name) D_SINCE(1, name)
/* A float that only older formats hold, for the loader to convert. */
#define UNTIL(format, name)                                                                                            \
    { offsetof(RECORD, name), FINITE_FLOATS, 1, 1, format }
#define POSITION(name) W(name.x), W(name.y), F(name.remainder) /* NOLINT(bugprone-macro-parentheses) */

/* The next rows of the def's table, up to and including this field's. The last rows follow at the record's end. */
#define DEF_THROUGH(name)                                                                                              \
    { offsetof(RECORD, def.name), DEF_ROWS, 0, 1, P2_SAVE_FORMAT }

/* Words that only these formats hold. They are read past. */
#define RETIRED(words, first_format, last_format)                                                                      \
    { 0, RETIRED_WORDS, words, first_format, last_format }

static const field_t ONLY_DEF[] = {{0}};
#define RECORD p2_clock_t
static const field_t CLOCK[] = {D(step_count), D(pending), F(horizon), F(interpolation), {0}};
static const field_t SOLVER_CLOCK[] = {F(usual_dt), {0}};
#undef RECORD
#define RECORD p2_saved_body_t
static const field_t BODY[] = {DEF_THROUGH(flags),
                               W(saved_state),
                               RETIRED(1, 1, 1), /* effort */
                               DEF_THROUGH(user_data),
                               D(details.given_position),
                               POSITION(body.position),
                               F(body.angle.rest),
                               F(body.angle.turns),
                               F(body.rotation),
                               F(body.local_center),
                               F(body.velocity),
                               F(body.angular_velocity),
                               F(details.mass),
                               F(details.inertia),
                               DEF_THROUGH(inertia),
                               F(body.max_extent),
                               F(body.thickness),
                               DEF_THROUGH(max_speed),
                               W(body.force),
                               W(body.torque),
                               W(details.held_force),
                               W(details.held_torque),
                               UNTIL(1, short_time_to_target),
                               D_SINCE(2, details.time_to_target),
                               F(body.delta_position),
                               F(body.delta_angle),
                               F(body.rest_time),
                               W(details.island),
                               {0}};
#undef RECORD
#define RECORD p2_running_mass_t
static const field_t RUNNING_MASS[] = {D(sum),        D(max_mass), D(max_inertia), F(travel), W(edits_left),
                                       W(is_uniform), {0}};
#undef RECORD

#define RECORD p2_character_t
static const field_t CHARACTER[] = {DEF_THROUGH(mass),
                                    F(desired_velocity),
                                    D(state.ground_body),
                                    D(state.ground_shape),
                                    D(state.wall_shape),
                                    D(state.ceiling_shape),
                                    F(state.ground_normal),
                                    F(state.ground_velocity),
                                    F(state.wall_normal),
                                    F(state.velocity),
                                    W(state.ground_column),
                                    W(state.ground_row),
                                    W(state.wall_column),
                                    W(state.wall_row),
                                    W(state.ceiling_column),
                                    W(state.ceiling_row),
                                    W(state.flags),
                                    F_SINCE(2, momentum.velocity),
                                    F_SINCE(2, momentum.knock),
                                    F_SINCE(2, momentum.delta_velocity),
                                    F_SINCE(2, momentum.frame),
                                    F_SINCE(2, momentum.rise),
                                    F_SINCE(2, momentum.debt),
                                    F_SINCE(2, momentum.load),
                                    F_SINCE(2, momentum.held),
                                    F_SINCE(2, momentum.limited_velocity),
                                    W_SINCE(2, momentum.is_force_limited),
                                    W_SINCE(2, momentum.is_pushing),
                                    W_SINCE(2, is_merged),
                                    {0}};
#undef RECORD
#define RECORD p2_saved_joint_t
static const field_t JOINT[] = {DEF_THROUGH(flags),
                                W(joint.bodies),
                                DEF_THROUGH(break_torque),
                                POSITION(joint.position_a),
                                POSITION(joint.position_b),
                                F(joint.load.force_a),
                                F(joint.load.torque_a),
                                F(joint.load.force_b),
                                F(joint.load.torque_b),
                                F(joint.load.motor_load),
                                RETIRED(3, 1, 1), /* limit bias, strain and boost */
                                F_SINCE(2, joint.leverage),
                                F_SINCE(2, cache.mean_force),
                                F_SINCE(2, cache.mean_torque),
                                {0}};
static const field_t SOLVER_JOINT[] = {F(joint.load.limit_bias), F(cache.multipliers), {0}};
#undef RECORD
#define RECORD p2_lost_joint_t
static const field_t LOST_JOINT[] = {D(joint), D(joint_data), D(bodies), D(body_data), {0}};
#undef RECORD
#define RECORD p2_saved_contact_t
static const field_t CONTACT[] = {W(pair.a),
                                  W(pair.b),
                                  W(pair.cell),
                                  W(is_stale),
                                  F(pair.friction),
                                  F(pair.restitution),
                                  F(manifold.normal),
                                  F(manifold.separation),
                                  F(manifold.second_separation),
                                  F(manifold.rn_a),
                                  F(manifold.rn_b),
                                  F(manifold.rt_a),
                                  F(manifold.rt_b),
                                  F(manifold.span),
                                  F(manifold.force),
                                  F(manifold.second_force),
                                  F(manifold.friction_force),
                                  F(manifold.rolling_torque),
                                  F(manifold.slide),
                                  F(manifold.turn_a),
                                  F(manifold.turn_b),
                                  F(manifold.friction),
                                  F(manifold.restitution),
                                  F(manifold.surface_speed),
                                  F(manifold.rolling_coefficient),
                                  F(load.force),
                                  RETIRED(1, 1, 1), /* strain */
                                  W_SINCE(2, load.reusable),
                                  {0}};
#undef RECORD
#define RECORD p2_reported_pair_t
static const field_t REPORTED_PAIR[] = {D(sides.shape_a),
                                        D(sides.shape_b),
                                        D(sides.body_a),
                                        D(sides.body_b),
                                        D(sides.shape_data_a),
                                        D(sides.shape_data_b),
                                        D(sides.body_data_a),
                                        D(sides.body_data_b),
                                        W(column),
                                        W(row),
                                        W(is_sensor),
                                        W_SINCE(2, has_left),
                                        W_SINCE(2, kind),
                                        {0}};
#undef RECORD

typedef struct {
    const field_t *fields;
    const p2_def_table_t *def; /* of the def that the record begins with, if any */
} layout_t;

_Static_assert(!offsetof(p2_saved_body_t, def) && !offsetof(p2_character_t, def) && !offsetof(p2_saved_joint_t, def),
               "a record begins with its def");

static const layout_t LAYOUTS[] = {[P2_RECORD_SETTINGS] = {ONLY_DEF, &p2_world_def_table},
                                   [P2_RECORD_CLOCK] = {CLOCK, NULL},
                                   [P2_RECORD_BODY] = {BODY, &p2_body_def_table},
                                   [P2_RECORD_CHARACTER] = {CHARACTER, &p2_character_def_table},
                                   [P2_RECORD_SHAPE] = {ONLY_DEF, &p2_shape_def_table},
                                   [P2_RECORD_FIELD] = {ONLY_DEF, &p2_field_def_table},
                                   [P2_RECORD_GEOMETRY] = {ONLY_DEF, &p2_geometry_table},
                                   [P2_RECORD_JOINT] = {JOINT, &p2_joint_def_table},
                                   [P2_RECORD_LOST_JOINT] = {LOST_JOINT, NULL},
                                   [P2_RECORD_CONTACT] = {CONTACT, NULL},
                                   [P2_RECORD_REPORTED_PAIR] = {REPORTED_PAIR, NULL},
                                   [P2_RECORD_SOLVER_CLOCK] = {SOLVER_CLOCK, NULL},
                                   [P2_RECORD_RUNNING_MASS] = {RUNNING_MASS, NULL},
                                   [P2_RECORD_SOLVER_JOINT] = {SOLVER_JOINT, NULL}};

/* A field that a file is too old to have takes its default. */
static void stream_row(p2_stream_t *stream, const p2_def_table_t *table, const p2_def_row_t *row, void *def) {
    char *value = (char *)def + row->offset;
    P2_ASSERT(row->format <= P2_SAVE_FORMAT && (!row->format || row->type != P2_VALUE_OTHER));
    if (!row->format) return;
    if (row->format > stream->format) {
        if (stream->in) memcpy(value, (const char *)table->defaults + row->offset, row->size);
    } else if (row->type == P2_VALUE_FLOAT || row->type == P2_VALUE_VEC2)
        p2_stream_floats(stream, value, row->size / 4);
    else if (row->type == P2_VALUE_UINT64 || row->type == P2_VALUE_POINT) p2_stream_wide(stream, value, row->size / 8);
    else p2_stream_words(stream, value, row->size / 4);
}

/* From `row` through the one at `last_offset`, or to the end. Returns the next. */
static const p2_def_row_t *stream_rows(p2_stream_t *stream, const p2_def_table_t *table, const p2_def_row_t *row,
                                       size_t last_offset, void *def) {
    while (table && row < table->end) {
        stream_row(stream, table, row, def);
        if (row++->offset == last_offset) break;
    }
    return row;
}

static void skip_words(p2_stream_t *stream, uint32_t count) {
    for (uint32_t word = 0; count--;) p2_stream_word(stream, &word);
}

void p2_stream_record(p2_stream_t *stream, p2_record_t kind, void *record) {
    const p2_def_table_t *table = LAYOUTS[kind].def;
    const p2_def_row_t *row = table ? table->rows : NULL;
    for (const field_t *field = LAYOUTS[kind].fields; field->kind != END; field++) {
        if (stream->format < field->first_format || stream->format > field->last_format) continue;
        char *value = (char *)record + field->offset;
        if (field->kind == DEF_ROWS) row = stream_rows(stream, table, row, field->offset, record);
        else if (field->kind == RETIRED_WORDS) skip_words(stream, field->count);
        else if (field->kind == FINITE_FLOATS) p2_stream_floats(stream, value, field->count);
        else if (field->kind == WIDE_WORDS) p2_stream_wide(stream, value, field->count);
        else p2_stream_words(stream, value, field->count);
    }
    stream_rows(stream, table, row, SIZE_MAX, record);
}
