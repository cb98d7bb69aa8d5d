#include "allocator.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = sizeof(size_t) + 1, MAX_JUNK = 1 << 20 };

static void *allocate(void *context, size_t size) {
    allocator_t *allocator = context;
    allocator->requests++;
    bool is_over_budget = allocator->budget != 0 && allocator->live_bytes + size > allocator->budget;
    if (allocator->is_exhausted || is_over_budget || allocator->requests == allocator->fail_at) {
        allocator->failures++;
        return NULL;
    }
    char *block = malloc(HEADER_SIZE + size);
    if (!block) abort();
    memcpy(block, &size, sizeof size);
    /* The junk varies, so that two worlds which read it disagree. */
    memset(block + HEADER_SIZE, (int)(0xFF - allocator->requests % 3 * 0x40), size < MAX_JUNK ? size : MAX_JUNK);
    allocator->live_bytes += size;
    return block + HEADER_SIZE;
}

static void release(void *context, void *block, size_t size) {
    allocator_t *allocator = context;
    char *start = (char *)block - HEADER_SIZE;
    size_t true_size = 0;
    memcpy(&true_size, start, sizeof true_size);
    if (size != true_size) allocator->wrong_sizes++;
    allocator->live_bytes -= true_size;
    free(start);
}

void allocator_install(allocator_t *allocator, p2_world_def_t *def) {
    def->allocate = allocate;
    def->release = release;
    def->allocator_context = allocator;
}

bool allocator_is_settled(const allocator_t *allocator) {
    return allocator->live_bytes == 0 && allocator->wrong_sizes == 0;
}
