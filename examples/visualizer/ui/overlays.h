// What can be drawn over the shapes. One table serves the legend, the number keys and --show.
#pragma once

#include <p2d/p2d.h>

#include <vector>

struct Overlay {
    const char *name;
    const char *label;
    uint32_t flag;
    uint32_t color;
};

inline const std::vector<Overlay> &all_overlays() {
    static const std::vector<Overlay> overlays = {
        {"contacts", "Contact points", P2_DRAW_CONTACTS, P2_COLOR_CONTACT},
        {"normals", "Normals", P2_DRAW_NORMALS, P2_COLOR_NORMAL},
        {"penetration", "Penetration", P2_DRAW_PENETRATION, P2_COLOR_PENETRATION},
        {"impulses", "Impulses", P2_DRAW_IMPULSES, P2_COLOR_IMPULSE},
        {"bounds", "Bounds", P2_DRAW_BOUNDS, P2_COLOR_BOUNDS},
        {"cells", "Grid cells", P2_DRAW_CELLS, P2_COLOR_CELL},
        {"joints", "Joints", P2_DRAW_JOINTS, P2_COLOR_JOINT},
        {"centers", "Centres of mass", P2_DRAW_CENTERS, P2_COLOR_CENTER},
        {"sleep", "Sleep", P2_DRAW_SLEEP, P2_COLOR_ASLEEP},
        {"islands", "Islands", P2_DRAW_ISLANDS, P2_COLOR_DIRECT},
    };
    return overlays;
}

// What the user has switched on or off. That outlasts the scene, whose own choice stands for the rest.
struct OverlayChoice {
    uint32_t shown = 0;
    uint32_t hidden = 0;

    void set(uint32_t flags, bool on) {
        shown = on ? shown | flags : shown & ~flags;
        hidden = on ? hidden & ~flags : hidden | flags;
    }

    uint32_t over(uint32_t scene_flags) const {
        return (((P2_DRAW_SHAPES | P2_DRAW_JOINTS | P2_DRAW_SLEEP) ^ scene_flags) | shown) & ~hidden;
    }
};
