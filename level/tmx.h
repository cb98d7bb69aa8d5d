/* Restates Tiled's XML in the form of its JSON, so that one reader gives one world for both. Attributes stay text. */
#ifndef P2L_TMX_H
#define P2L_TMX_H

#include "load.h"

#include <cJSON.h>

/* `*root` is set as soon as it exists, so that its owner can delete it after a refusal. */
void p2l_parse_tmx(load_t *load, const char *bytes, size_t size, cJSON **root);

#endif
