/* Each reads a parsed file, and those that it refers to, into the load's items. */
#ifndef P2L_READERS_H
#define P2L_READERS_H

#include "document.h"

bool p2l_is_ldtk(const cJSON *root);
void p2l_read_ldtk(load_t *load, const cJSON *root);
void p2l_read_tiled(load_t *load, const cJSON *root);

#endif
