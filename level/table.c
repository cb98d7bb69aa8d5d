#include "table.h"

#include <string.h>

typedef struct entry_t {
    const void *key;
    size_t size;
    int32_t value;
} entry_t;

/* FNV-1a, whose high bits are the well mixed ones. */
uint32_t p2l_hash(const void *bytes, size_t size) {
    uint64_t bits = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++) bits = (bits ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    return (uint32_t)(bits ^ bits >> 32);
}

static entry_t *probe(const table_t *table, const void *key, size_t size) {
    for (size_t i = p2l_hash(key, size);; i++) {
        entry_t *entry = &table->entries[i & (table->capacity - 1)];
        if (!entry->key || (entry->size == size && memcmp(entry->key, key, size) == 0)) return entry;
    }
}

static void grow(load_t *load, table_t *table) {
    table_t old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 4;
    table->entries = p2l_take(load, &load->memory, table->capacity, sizeof(entry_t));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key) *probe(table, old.entries[i].key, old.entries[i].size) = old.entries[i];
}

int32_t *p2l_table_value(load_t *load, table_t *table, const void *key, size_t size) {
    if (2 * table->count >= table->capacity) grow(load, table);
    entry_t *entry = probe(table, key, size);
    if (!entry->key) {
        *entry = (entry_t){memcpy(p2l_take(load, &load->memory, size, 1), key, size), size, 0};
        table->count++;
    }
    return &entry->value;
}
