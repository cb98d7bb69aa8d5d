/* A parsed file, and its members by type. A member that is null counts as absent, and one of the wrong type is refused
 * by name. Text may spell a number or a bool, since XML has nothing else. */
#ifndef P2L_DOCUMENT_H
#define P2L_DOCUMENT_H

#include "load.h"

#include <cJSON.h>

#define P2L_EACH(element, list)                                                                                        \
    for (const cJSON *element = p2l_first(list); element; (element) = (element)->next) /* NOLINT(bugprone-macro-*) */

enum { MAX_PIXELS = 1 << 30 };

static inline const cJSON *p2l_first(const cJSON *list) { return list ? list->child : NULL; }

/* Makes `path` the load's present file, and parses it. */
const cJSON *p2l_open_document(load_t *load, const char *path);
/* Gives back the document that was opened last. The load does so for the rest. */
void p2l_close_document(load_t *load);

const cJSON *p2l_member(const cJSON *owner, const char *key);
const char *p2l_string(load_t *load, const cJSON *owner, const char *key);
bool p2l_string_is(load_t *load, const cJSON *owner, const char *key, const char *text);
double p2l_number(load_t *load, const cJSON *owner, const char *key, double fallback);
/* A whole number that must be there. */
int32_t p2l_integer(load_t *load, const cJSON *owner, const char *key, int32_t min, int32_t max);
/* As p2l_integer(), for any 32 bits and for a value that has no key. */
uint32_t p2l_unsigned(load_t *load, const cJSON *value, const char *what);
/* A whole number that only names something, or 0. */
int32_t p2l_id(load_t *load, const cJSON *owner, const char *key);
p2_point_t p2l_pair(load_t *load, const cJSON *owner, const char *x_key, const char *y_key, double fallback);
const cJSON *p2l_object(load_t *load, const cJSON *owner, const char *key);
const cJSON *p2l_array(load_t *load, const cJSON *owner, const char *key);
/* An array of objects. */
const cJSON *p2l_objects(load_t *load, const cJSON *owner, const char *key);

#endif
