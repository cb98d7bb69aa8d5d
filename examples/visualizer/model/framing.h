// What a camera should show of a world that has no scene to say so.
#pragma once

#include "model/world.h"

// Around every enabled body's shapes, or around the origin if there is none.
p2_bounds_t bounds_of(const p2_world_t *world);

// Around the level and what moves in it, without the bodies that have left it.
p2_bounds_t main_bounds_of(const p2_world_t *world);
