#include "draft.h"

#include <p2d/snapshot.h>
#include <stdio.h>
#include <string.h>

/* The name of the call is of no use to someone who mends a map. */
static void keep_error(void *context, p2_status_t status, const char *message) {
    (void)status;
    load_t *load = context;
    const char *cause = strstr(message, ": ");
    (void)snprintf(load->draft_error, sizeof load->draft_error, "%s", cause ? cause + 2 : message);
}

void p2l_check_draft(load_t *load, p2_status_t status) {
    if (status != P2_OK) p2l_refuse(load, status, "%s", load->draft_error);
}

void p2l_begin_draft(load_t *load, const p2_world_t *world) {
    p2_world_def_t def = load->world_def;
    def.error = keep_error;
    def.error_context = load;
    def.thread_count = 1;
    load->place.part[0] = 0;
    p2l_check_draft(load, p2_world_create(&def, &load->draft));
    p2l_check_draft(load, p2_world_copy(load->draft, world));
}

void p2l_expect_shapes(load_t *load, const pieces_t *pieces, int64_t copies) {
    p2l_spend(load, TOTAL_SHAPES, pieces->count * copies);
    for (int32_t i = 0; i < pieces->count; i++)
        p2l_spend(load, TOTAL_POINTS, pieces->at[i].geometry.point_count * (copies - 1));
}

p2_body_id p2l_add_body(load_t *load, const p2_body_def_t *def) {
    p2_body_id *body = P2L_APPEND(load, &load->level->memory, load->level->bodies);
    p2l_check_draft(load, p2_body_create(load->draft, def, body));
    return *body;
}

p2_shape_id p2l_add_shape(load_t *load, p2_body_id body, const piece_t *piece, source_t source) {
    p2l_check_draft(load, p2_shape_create(load->draft, body, &piece->def, &piece->geometry, &source.shape));
    *P2L_APPEND(load, &load->level->memory, load->level->sources) = source;
    return source.shape;
}
