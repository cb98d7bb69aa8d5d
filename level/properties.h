/* Custom properties: collecting them under flat names, and finding them. */
#ifndef P2L_PROPERTIES_H
#define P2L_PROPERTIES_H

#include "load.h"

typedef struct collector_t {
    load_t *load;
    P2L_LIST(property_t) list;
    char name[P2_LEVEL_MAX_NAME + 1]; /* Of the next property. */
    size_t length;
} collector_t;

/* Each adds a part to the name, and returns what p2l_leave() needs to take it off. */
size_t p2l_enter(collector_t *collector, const char *part);
size_t p2l_enter_index(collector_t *collector, int index);
void p2l_leave(collector_t *collector, size_t length);

void p2l_collect_text(collector_t *collector, const char *text);
void p2l_collect_number(collector_t *collector, p2_level_value_t type, double number);
/* Any JSON value, with all that is nested in it. */
void p2l_collect_json(collector_t *collector, const struct cJSON *value);
properties_t p2l_collected(const collector_t *collector);

/* Looks in each of `count` sources in turn. Of names that match, one with the very same spelling is preferred. */
const property_t *p2l_find_property(const properties_t *sources, int count, const char *name);

#endif
