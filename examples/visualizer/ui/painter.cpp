#include "ui/painter.h"

#include "ui/palette.h"

#include <cmath>

namespace {

constexpr float border_width = 1.5F;
constexpr float smallest_bordered = 3.5F; // Pixels from centre to edge. Smaller pieces are one flat polygon.
constexpr float shortest_penetration = 14;

struct Painter {
    const Camera &camera;
    Canvas &canvas;
    const p2_world_t *world;
    bool shows_islands; // Then a colour means a solver, and nothing may tint or cover it.
    Contour core{};
    Contour contour{};
    // Dots go over every line, whatever order the library draws in.
    std::vector<std::pair<p2_vec2_t, uint32_t>> dots{};
};

// Twice the area over the perimeter: the radius of the largest circle inside, near enough.
float inner_radius(const Contour &contour) {
    float twice_area = 0;
    float perimeter = 0;
    for (size_t i = 0; i < contour.size(); i++) {
        const p2_vec2_t edge = p2_sub(contour[(i + 1) % contour.size()], contour[i]);
        twice_area += p2_cross(p2_sub(contour[i], contour[0]), edge);
        perimeter += p2_length(edge);
    }
    return perimeter > 0 ? twice_area / perimeter : 0;
}

// Dynamic pieces vary in hue with their form, which makes a heap easier to read.
uint32_t tinted(uint32_t color, int32_t corners) {
    if (color != P2_COLOR_DYNAMIC) return color;
    switch (corners) {
    case 1: return 0x74CCFF;
    case 2: return 0x8394FF;
    case 4: return color;
    default: return 0x3D8BFF;
    }
}

void paint_solid(Painter &painter, float radius, uint32_t color) {
    const float thickness = radius + inner_radius(painter.core);
    const uint32_t face = blend(palette::backdrop, color, 0.5F);
    if (thickness < smallest_bordered) {
        grow(painter.core, radius - 0.12F * thickness, painter.contour);
        painter.canvas.fill(painter.contour, rgba(blend(face, color, 0.75F)));
        // Segments have no area, and thin walls too little to be seen.
        if (thickness < 0.75F) painter.canvas.stroke(painter.contour, border_width, rgba(color));
        return;
    }
    grow(painter.core, radius, painter.contour);
    painter.canvas.fill(painter.contour, rgba(color));
    grow(painter.core, radius - border_width, painter.contour);
    painter.canvas.fill(painter.contour, rgba(face));
}

// Sets the painter's core to a piece's points on the screen.
void place_core(Painter &painter, p2_transform_t transform, const p2_vec2_t *points, int32_t count) {
    // Backwards, since turning y over turns the winding over.
    painter.core.clear();
    for (int32_t i = count - 1; i >= 0; i--)
        painter.core.push_back(painter.camera.to_screen(p2_transform_to_world(transform, points[i])));
}

void paint_zone(Painter &painter, float radius, SDL_Color inside, SDL_Color edge) {
    grow(painter.core, radius, painter.contour);
    painter.canvas.fill(painter.contour, inside);
    painter.canvas.stroke(painter.contour, border_width, edge);
}

// A fluid is plain to see. Gravity and wind, which may cover the whole scene, are faint.
void paint_field(void *context, p2_shape_id shape, p2_transform_t transform, const p2_vec2_t *points, int32_t count,
                 float radius, uint32_t color) {
    if (color != P2_COLOR_FIELD) return;
    Painter &painter = *static_cast<Painter *>(context);
    p2_field_def_t field = p2_field_def();
    p2_shape_get_field(painter.world, shape, &field, sizeof field);
    const bool is_fluid = field.fluid_density > 0;
    place_core(painter, transform, points, count);
    paint_zone(painter, radius / painter.camera.length_of(1), rgba(color, is_fluid ? 70 : 12),
               rgba(color, is_fluid ? 255 : 110));
}

void paint_piece(void *context, p2_shape_id /*shape*/, p2_transform_t transform, const p2_vec2_t *points, int32_t count,
                 float radius, uint32_t color) {
    if (color == P2_COLOR_FIELD) return;
    Painter &painter = *static_cast<Painter *>(context);
    const float pixels = radius / painter.camera.length_of(1);
    place_core(painter, transform, points, count);
    if (color == P2_COLOR_SENSOR) {
        paint_zone(painter, pixels, rgba(color, 36), rgba(color));
        return;
    }
    const uint32_t hue = painter.shows_islands ? color : tinted(color, count);
    paint_solid(painter, pixels, hue);
    const bool shows_spin = count == 1 && pixels >= smallest_bordered && color != P2_COLOR_STATIC;
    if (!shows_spin) return;
    const p2_point_t rim = p2_transform_to_world(transform, p2_add(points[0], {radius, 0}));
    painter.canvas.line(painter.core[0], painter.camera.to_screen(rim), border_width, rgba(hue));
}

void paint_line(void *context, p2_point_t from, p2_point_t to, uint32_t color) {
    Painter &painter = *static_cast<Painter *>(context);
    p2_vec2_t start = painter.camera.to_screen(from);
    p2_vec2_t end = painter.camera.to_screen(to);
    float width = color == P2_COLOR_NORMAL || color == P2_COLOR_IMPULSE ? 2 : 1.25F;
    if (color == P2_COLOR_PENETRATION) {
        // Most overlaps are far under a pixel, so they are stretched until they show from under the red dot.
        const p2_vec2_t along = p2_normalize({static_cast<float>(to.x - from.x), static_cast<float>(from.y - to.y)});
        const float extra = std::max(shortest_penetration - p2_length(p2_sub(end, start)), 0.0F) / 2;
        start = p2_sub(start, p2_scale(along, extra));
        end = p2_add(end, p2_scale(along, extra));
        width = 3;
    }
    painter.canvas.line(start, end, width, rgba(color));
}

void paint_point(void *context, p2_point_t point, uint32_t color) {
    Painter &painter = *static_cast<Painter *>(context);
    painter.dots.emplace_back(painter.camera.to_screen(point), color);
}

// Lines a power of ten apart, for a sense of scale and of motion.
void paint_graph_paper(const Camera &camera, p2_bounds_t view, Canvas &canvas) {
    const double spacing = std::pow(10, std::ceil(std::log10(16 / camera.scale)));
    const auto rule = [&](p2_point_t from, p2_point_t to) {
        canvas.line(camera.to_screen(from), camera.to_screen(to), 1, rgba(palette::graph_paper));
    };
    const auto lines = static_cast<int>(std::max(view.upper.x - view.lower.x, view.upper.y - view.lower.y) / spacing);
    for (int i = 0; i <= lines; i++) {
        const double x = (std::ceil(view.lower.x / spacing) + i) * spacing;
        const double y = (std::ceil(view.lower.y / spacing) + i) * spacing;
        rule({x, view.lower.y}, {x, view.upper.y});
        rule({view.lower.x, y}, {view.upper.x, y});
    }
}

// Fields have a pass of their own, so that they lie behind every body.
void paint_fields(const p2_world_t *world, p2_draw_t draw) {
    draw.flags &= P2_DRAW_SHAPES;
    draw.piece = paint_field;
    p2_world_draw(world, &draw);
}

void paint_bar(const Camera &camera, const Bar &bar, Canvas &canvas) {
    // The power lifts light loads, which most members bear, clear of the grey.
    const auto share = static_cast<float>(std::pow(std::min(std::abs(bar.load), 1.0), 0.7));
    const uint32_t color = blend(palette::unloaded, bar.load > 0 ? palette::tension : palette::compression, share);
    canvas.line(camera.to_screen(bar.from), camera.to_screen(bar.to), static_cast<float>(bar.width * camera.scale),
                rgba(color));
}

void paint_structure(const Camera &camera, const Notes &notes, Canvas &canvas) {
    for (const Bar &bar : notes.bars) paint_bar(camera, bar, canvas);
    for (const p2_point_t pin : notes.pins)
        canvas.dot(camera.to_screen(pin), 0.13F / camera.length_of(1), rgba(P2_COLOR_JOINT));
}

void paint_pointer(const App &app, Canvas &canvas) {
    const p2_world_t *world = app.simulation.world();
    const SDL_Color color = rgba(palette::selection);
    if (app.has_selection()) {
        for (const p2_shape_id shape : shapes_of(world, app.selected)) {
            const p2_bounds_t bounds = p2_shape_bounds(world, shape);
            const p2_vec2_t a = p2_add(app.camera.to_screen(bounds.lower), {-3, 3});
            const p2_vec2_t b = p2_add(app.camera.to_screen(bounds.upper), {3, -3});
            canvas.stroke({a, {b.x, a.y}, b, {a.x, b.y}}, 1, color);
        }
    }
    if (const std::optional<p2_point_t> peg = app.peg_under_mouse()) canvas.dot(app.camera.to_screen(*peg), 4, color);
    std::optional<p2_point_t> held = app.held_peg ? app.held_peg : app.sling_start;
    if (app.cut_start) held = app.cut_start;
    if (const std::optional<Grab> &grab = app.simulation.grab; grab && p2_body_is_valid(world, grab->body))
        held = p2_transform_to_world(p2_body_transform(world, grab->body), grab->anchor);
    if (!held) return;
    canvas.line(app.camera.to_screen(*held), app.mouse, 1.5F, color);
    canvas.dot(app.camera.to_screen(*held), 4, color);
}

} // namespace

void paint_world(const App &app, const Notes &notes, p2_vec2_t window_size, Canvas &canvas) {
    const Camera &camera = app.camera;
    const float unit = app.simulation.settings().world.length_unit;
    Painter painter{camera, canvas, app.simulation.world(), app.shows_islands()};
    p2_draw_t draw = p2_draw();
    draw.flags = app.overlays();
    draw.view = {camera.to_world({0, window_size.y}), camera.to_world({window_size.x, 0})};
    draw.normal_length = std::min(camera.length_of(24) / unit, 0.5F);
    draw.piece = paint_piece;
    draw.line = paint_line;
    draw.point = paint_point;
    draw.context = &painter;

    canvas.begin(window_size);
    paint_graph_paper(camera, draw.view, canvas);
    paint_fields(app.simulation.world(), draw);
    for (const Beam &beam : notes.beams)
        canvas.line(camera.to_screen(beam.from), camera.to_screen(beam.to), 1,
                    rgba(blend(palette::backdrop, palette::beam, 0.55F)));
    for (const p2_point_t peg : notes.pegs) canvas.dot(camera.to_screen(peg), 2.5F, rgba(palette::peg));
    p2_world_draw(app.simulation.world(), &draw);
    paint_structure(camera, painter.shows_islands ? app.simulation.stage().notes : notes, canvas);
    const float dot_radius = std::clamp(0.07F * unit / camera.length_of(1), 1.25F, 3.5F);
    for (const auto &[center, color] : painter.dots) canvas.dot(center, dot_radius, rgba(color));
    paint_pointer(app, canvas);
}
