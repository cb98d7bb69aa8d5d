/* A saved world's envelope, as docs/save-format.md describes it. */
#ifndef P2D_TESTS_SEAL_H
#define P2D_TESTS_SEAL_H

#include <stddef.h>
#include <stdint.h>

enum { SAVE_FORMAT_AT = 4, SAVE_LENGTH_AT = 8, SAVE_HEADER_SIZE = 16, SAVE_CHECKSUM_SIZE = 4 };

/* Writes the length and the checksum that fit the other bytes. */
void seal_save(uint8_t *bytes, size_t size);

#endif
