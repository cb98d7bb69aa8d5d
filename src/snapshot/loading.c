#include "snapshot/loading.h"

static bool check_count(p2_stream_t *stream, uint64_t words, bool is_allowed) {
    if (!is_allowed || words > (stream->size - stream->at) / 4)
        p2_refuse(stream->error, P2_ERROR_DAMAGED, "a count in %s is out of range", stream->name);
    return !stream->error->status;
}

uint32_t p2_get_count(p2_stream_t *stream, uint32_t words, uint32_t max_count) {
    uint32_t count = p2_get(stream);
    return check_count(stream, (uint64_t)count * words, count <= max_count) ? count : 0;
}

void *p2_get_array(p2_loader_t *loader, p2_stream_t *stream, int64_t words) {
    if (!check_count(stream, (uint64_t)words, words >= 0)) return NULL;
    uint32_t *array = P2_TAKE(&loader->world->arena, uint32_t, (size_t)words);
    if (array) p2_stream_words(stream, array, (size_t)words);
    else p2_refuse_memory(loader->error);
    return array;
}

bool p2_is_valid_position(const p2_world_t *world, p2_position_t position) {
    const int32_t limit = P2_MAX_QUANTA - 20000000; /* room for a body's reach and a step's travel */
    return position.x >= -limit && position.x <= limit && position.y >= -limit && position.y <= limit &&
           p2_max(fabsf(position.remainder.x), fabsf(position.remainder.y)) <= 2 * world->units.quantum;
}
