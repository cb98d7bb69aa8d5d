/* LDtk's fields and tags, as properties. */
#ifndef P2L_LDTK_FIELDS_H
#define P2L_LDTK_FIELDS_H

#include "document.h"

/* The fields of an entity or level. A tag is a property that is true, and `neighbours` lists a level's by their iids. A
 * point is the `x` and `y`, in the world, of the centre of a cell; `cells_to_world` places the cells. */
properties_t p2l_ldtk_properties(load_t *load, const cJSON *owner, affine_t cells_to_world);

#endif
