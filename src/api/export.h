/* Copying geometry, with its arrays, to the caller's memory. */
#ifndef P2_API_EXPORT_H
#define P2_API_EXPORT_H

#include "api/call.h"

size_t p2_arrays_size(const p2_geometry_t *own);
/* Sets `needed`, which may be null. A null buffer only measures, and passes. */
bool p2_check_buffer(p2_call_t *call, const void *buffer, size_t capacity, size_t bytes, size_t *needed);
/* The arrays go to `*buffer`, which moves on past them. If it is null, so are the pointers. */
void p2_export_geometry(p2_geometry_t own, void *to, size_t size, char **buffer);

#endif
