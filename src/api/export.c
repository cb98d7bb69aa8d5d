#include "api/export.h"

static size_t points_size(const p2_geometry_t *own) { return (size_t)own->point_count * sizeof *own->points; }
static size_t holes_size(const p2_geometry_t *own) { return (size_t)own->hole_count * sizeof *own->hole_starts; }
static size_t cells_size(const p2_geometry_t *own) {
    return (size_t)own->columns * (size_t)own->rows * sizeof *own->cells;
}

size_t p2_arrays_size(const p2_geometry_t *own) { return points_size(own) + holes_size(own) + cells_size(own); }

/* Returns where the copy is, if there is one. */
static const void *append(char **buffer, const void *array, size_t size) {
    if (!*buffer || !size) return NULL;
    *buffer += size;
    return memcpy(*buffer - size, array, size);
}

void p2_export_geometry(p2_geometry_t own, void *to, size_t size, char **buffer) {
    own.points = append(buffer, own.points, points_size(&own));
    own.hole_starts = append(buffer, own.hole_starts, holes_size(&own));
    own.cells = append(buffer, own.cells, cells_size(&own));
    p2_export_def(to, size, &own, sizeof own);
}

bool p2_check_buffer(p2_call_t *call, const void *buffer, size_t capacity, size_t bytes, size_t *needed) {
    if (needed) *needed = bytes;
    return !buffer || capacity >= bytes ||
           p2_refuse(&call->error, P2_ERROR_BUFFER_TOO_SMALL, "capacity is %.0f bytes, but the geometry needs %.0f",
                     (double)capacity, (double)bytes);
}
