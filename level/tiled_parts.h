/* What Tiled's maps, tilesets and templates all hold: classes, properties and figures. */
#ifndef P2L_TILED_PARTS_H
#define P2L_TILED_PARTS_H

#include "document.h"

/* Tiled 1.9 calls an object's or tile's class "class", and every other version calls it "type". The level keeps it. */
const char *p2l_tiled_class(load_t *load, const cJSON *json);
properties_t p2l_tiled_properties(load_t *load, const cJSON *owner);
/* An object's figure. What the object does not say is as in `base`. */
figure_t p2l_tiled_figure(load_t *load, const cJSON *object, figure_t base);
_Noreturn void p2l_refuse_old_json(load_t *load);

#endif
