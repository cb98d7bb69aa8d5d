/* LDtk's layers, and the project's definitions that they refer to. */
#ifndef P2L_LDTK_LAYER_H
#define P2L_LDTK_LAYER_H

#include "document.h"
#include "table.h"

typedef struct ldtk_t {
    load_t *load;
    P2L_LIST(struct definition_t) definitions;
    table_t by_uid;
} ldtk_t;

/* `defs` is null for a level's file that is read without its project. */
void p2l_read_ldtk_definitions(ldtk_t *ldtk, const cJSON *defs);
/* `corner` is the level's, in pixels. */
void p2l_read_ldtk_layer(ldtk_t *ldtk, item_t *map, p2_point_t corner, const cJSON *json);

#endif
