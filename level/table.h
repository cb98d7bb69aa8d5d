/* A hash table from bytes to an index, which lasts for the load. */
#ifndef P2L_TABLE_H
#define P2L_TABLE_H

#include "load.h"

typedef struct table_t {
    struct entry_t *entries;
    size_t count, capacity;
} table_t;

uint32_t p2l_hash(const void *bytes, size_t size);

/* The key's value, which is 0 if the key is new. The address holds until the table's next call. */
int32_t *p2l_table_value(load_t *load, table_t *table, const void *key, size_t size);

#endif
