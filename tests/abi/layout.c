/* Compiles only if, on this target, no public struct has hidden padding, and every field and constant of the
 * frozen headers is where it was. */
#include <p2d/level.h>
#include <p2d/p2d.h>

#define SIZE_OF(type, field) sizeof(((type *)0)->field)
#define END_OF(type, field) (offsetof(type, field) + SIZE_OF(type, field))

#define PRESENT_FIELD(type, field, before)                                                                             \
    _Static_assert(offsetof(type, field) == END_OF(type, before), "padding before " #type "." #field);
#define PRESENT_STRUCT(type, last) _Static_assert(sizeof(type) == END_OF(type, last), "padding at the end of " #type);

#define FROZEN_FIELD(type, field, before)                                                                              \
    _Static_assert(offsetof(type, field) == offsetof(old_##type, field), #type "." #field " moved");                   \
    _Static_assert(SIZE_OF(type, field) == SIZE_OF(old_##type, field), #type "." #field " changed size");
#define FROZEN_STRUCT(type, last) _Static_assert(sizeof(type) >= sizeof(old_##type), #type " shrank");
#define FROZEN_CONSTANT(name) _Static_assert((int)(name) == (int)old_##name, #name " changed value");

#include "layout_list.h"

/* These pass without a size, so they can never grow. */
#define FIXED_SIZE(type, bytes) _Static_assert(sizeof(type) == (bytes), #type " changed size")
FIXED_SIZE(p2_body_id, 8);
FIXED_SIZE(p2_shape_id, 8);
FIXED_SIZE(p2_joint_id, 8);
FIXED_SIZE(p2_level_id, 8);
FIXED_SIZE(p2_vec2_t, 8);
FIXED_SIZE(p2_rot_t, 8);
FIXED_SIZE(p2_point_t, 16);
FIXED_SIZE(p2_mat22_t, 16);
FIXED_SIZE(p2_transform_t, 24);
FIXED_SIZE(p2_bounds_t, 32);
FIXED_SIZE(p2_ray_t, 32);
