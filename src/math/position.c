#include "math/position.h"

p2_aabb_t p2_aabb_around(const p2_units_t *units, p2_bounds_t bounds) {
    return (p2_aabb_t){p2_to_quanta(units, bounds.lower.x), p2_to_quanta(units, bounds.lower.y),
                       p2_to_quanta(units, bounds.upper.x) + 1, p2_to_quanta(units, bounds.upper.y) + 1};
}

p2_position_t p2_position(const p2_units_t *units, p2_point_t point) {
    int32_t x = p2_to_quanta(units, point.x), y = p2_to_quanta(units, point.y);
    return (p2_position_t){x, y, p2_point_sub(point, p2_quanta_point(units, x, y))};
}
