/* Decodes a chunk's cells: a JSON array, CSV, or base64 that is plain or compressed by zlib, gzip or Zstandard. */
#ifndef P2L_CELLS_H
#define P2L_CELLS_H

#include "load.h"

/* Whether the data is absent, or only spaces. */
bool p2l_is_blank(const struct cJSON *data);
/* Nothing is decompressed past the chunk's own size. */
void p2l_decode_cells(load_t *load, chunk_t *chunk, const char *encoding, const char *compression);

#endif
