#include "core/common.h"

void p2_copy_resized(void *to, size_t size, const void *from, size_t own_size) {
    memset(to, 0, size);
    memcpy(to, from, size < own_size ? size : own_size);
}
