// Moving a body with the mouse.
#pragma once

#include "model/world.h"

struct Grab {
    p2_body_id body;
    p2_vec2_t anchor; // In the body's frame.
    p2_point_t target;
};

// Adds a joint that pulls the anchor to the target as the world steps.
p2_joint_id add_pull(p2_world_t *world, const Grab &grab);

// Takes the anchor to the target at once, with all that is jointed to the body, and leaves them at rest.
// Where that is tied down, it goes as far as the joints allow. No time passes, and nothing else moves.
void carry(p2_world_t *world, const Grab &grab);
