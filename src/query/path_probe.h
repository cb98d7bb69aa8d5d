/* A chain or outline as the probe. A query takes no memory, so it is not split: its edges are tried one by one. */
#ifndef P2_QUERY_PATH_PROBE_H
#define P2_QUERY_PATH_PROBE_H

#include "narrowphase/distance.h"
#include "query/query.h"

/* Checks the geometry, which must outlast the query. */
bool p2_set_path_probe(p2_query_t *query, const p2_geometry_t *path, p2_rot_t rotation, p2_error_t *error);
/* Sets `probe` to the first edge from `*edge` on that meets the bounds, and moves `*edge` past it. False at the end. */
bool p2_next_probe_edge(const p2_query_t *query, p2_bounds_t bounds, uint32_t *edge, p2_hull_t *probe);
/* Whether a cast moves that edge toward the outside, and not into the outline's own area. */
bool p2_probe_edge_leads(const p2_query_t *query, uint32_t next_edge, const p2_hull_t *probe);
/* Where the two overlap or touch, that of the deepest edge; else its distance is positive. */
p2_separation_t p2_path_separation(const p2_query_t *query, const p2_hull_t *hull);

#endif
