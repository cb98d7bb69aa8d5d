#include "pieces.h"

#include "conventions.h"

#include <p2d/clip.h>

enum { ROUND_SIDES = 32 }; /* A chord then lies within 0.5% of the radius, as in p2_geometry_clip(). */

typedef struct maker_t {
    load_t *load;
    arena_t *memory;
    affine_t place; /* To the body's frame, in the world's units. */
    p2_shape_def_t def;
    pieces_t pieces;
} maker_t;

static void add(maker_t *maker, p2_geometry_t geometry) {
    *P2L_APPEND(maker->load, maker->memory, maker->pieces) = (piece_t){geometry, maker->def};
}

static void skip_flat(const maker_t *maker) { p2l_warn(maker->load, "shapes with no area were skipped", 1); }

static p2_vec2_t placed(const maker_t *maker, double x, double y) {
    p2_point_t point = affine_point(maker->place, x, y);
    double limit = P2_MAX_EXTENT * (double)maker->load->world_def.length_unit;
    if (!(fabs(point.x) <= limit && fabs(point.y) <= limit))
        p2l_refuse(maker->load, P2_ERROR_OUT_OF_RANGE, "it reaches over %g metres from its origin", P2_MAX_EXTENT);
    return p2_vec2((float)point.x, (float)point.y);
}

static p2_vec2_t *take_points(const maker_t *maker, int32_t count) {
    p2l_spend(maker->load, TOTAL_POINTS, count);
    return p2l_take(maker->load, maker->memory, (size_t)count, sizeof(p2_vec2_t));
}

/* Calls that have no world measure in metres. */
static p2_vec2_t *scaled_points(const maker_t *maker, const p2_vec2_t *points, int32_t count, double factor) {
    p2_vec2_t *scaled = p2l_take(maker->load, maker->memory, (size_t)count, sizeof *scaled);
    for (int32_t i = 0; i < count; i++)
        scaled[i] = p2_vec2((float)((double)points[i].x * factor), (float)((double)points[i].y * factor));
    return scaled;
}

static void check(const maker_t *maker, p2_status_t status) {
    if (status == P2_ERROR_OUT_OF_MEMORY) p2l_refuse(maker->load, status, "out of memory");
    if (status != P2_OK)
        p2l_refuse(maker->load, status, "a polygon that crosses itself could not be filled: %s",
                   p2_status_name(status));
}

static void add_crossed_polygon(maker_t *maker, const p2_geometry_t *in_metres) {
    const p2_transform_t identity = p2_transform(p2_point(0, 0), 0);
    size_t size = 0;
    int32_t count = 0;
    check(maker, p2_geometry_clip(P2_CLIP_UNION, in_metres, NULL, identity, NULL, sizeof *in_metres, 0, &size, &count));
    p2_geometry_t *parts = p2l_take(maker->load, maker->memory, 1, size + sizeof *parts);
    check(maker, p2_geometry_clip(P2_CLIP_UNION, in_metres, NULL, identity, parts, sizeof *parts, size, NULL, &count));
    if (count == 0) skip_flat(maker);
    else p2l_warn(maker->load, "polygons that cross themselves were filled", 1);
    for (int32_t i = 0; i < count; i++) {
        load_t *load = maker->load;
        p2l_spend(load, TOTAL_POINTS, parts[i].point_count);
        parts[i].points = scaled_points(maker, parts[i].points, parts[i].point_count, load->world_def.length_unit);
        add(maker, parts[i]);
    }
}

static void add_path(maker_t *maker, p2_geometry_t path) {
    p2_geometry_t trial = path;
    trial.points = scaled_points(maker, path.points, path.point_count, 1 / (double)maker->load->world_def.length_unit);
    bool is_chain = path.type == P2_GEOMETRY_CHAIN;
    p2_status_t status =
        path.point_count < (is_chain ? 2 : 3) ? P2_ERROR_COLLINEAR : p2_geometry_check(&trial, NULL, 0);
    if (!is_chain && status != P2_OK && status != P2_ERROR_COLLINEAR) {
        trial.type = path.type = P2_GEOMETRY_OUTLINE;
        status = p2_geometry_check(&trial, NULL, 0);
    }
    if (status == P2_ERROR_COLLINEAR) skip_flat(maker);
    else if (status == P2_ERROR_SELF_INTERSECTING) add_crossed_polygon(maker, &trial);
    else add(maker, path); /* If it is still wrong, the world says why. */
}

static void add_drawn_path(maker_t *maker, const figure_t *figure) {
    p2_vec2_t *points = take_points(maker, figure->point_count);
    for (int32_t i = 0; i < figure->point_count; i++)
        points[i] = placed(maker, figure->points[i].x, figure->points[i].y);
    bool is_open = figure->form == P2_LEVEL_POLYLINE;
    add_path(maker, is_open ? p2_chain(points, figure->point_count, 0) : p2_polygon(points, figure->point_count));
}

static void add_rectangle(maker_t *maker, p2_point_t size) {
    p2_point_t across = maker->place.across, down = maker->place.down;
    if ((across.y == 0 && down.x == 0) || (across.x == 0 && down.y == 0)) {
        p2_vec2_t diagonal = p2_sub(placed(maker, size.x, size.y), placed(maker, 0, 0));
        p2_geometry_t box = p2_box(fabsf(diagonal.x), fabsf(diagonal.y));
        box.center = placed(maker, size.x / 2, size.y / 2);
        add(maker, box);
        return;
    }
    const p2_point_t corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    add_drawn_path(maker, &(figure_t){.form = P2_LEVEL_POLYGON, .point_count = 4, .points = corners});
}

static double length(p2_point_t v) { return sqrt(v.x * v.x + v.y * v.y); }

/* A rectangle whose corners are quarters of an ellipse with the half axes `radius`. */
static void add_rounded(maker_t *maker, p2_point_t size, p2_point_t radius) {
    p2_point_t across = affine_vector(maker->place, p2_point(radius.x, 0));
    p2_point_t down = affine_vector(maker->place, p2_point(0, radius.y));
    double skew = (across.x * down.x + across.y * down.y) / length(down);
    const double rounding = 1e-6; /* Of a turn, which is in floats. */
    if (fabs(length(across) - length(down)) + fabs(skew) <= rounding * length(across)) {
        p2_vec2_t a = placed(maker, radius.x, radius.y), b = placed(maker, size.x - radius.x, size.y - radius.y);
        float reach = (float)fmin(length(across), 1e30);
        add(maker, a.x == b.x && a.y == b.y ? p2_circle(a, reach) : p2_capsule(a, b, reach));
        return;
    }
    p2_vec2_t *points = take_points(maker, ROUND_SIDES + 4);
    for (int i = 0; i < ROUND_SIDES + 4; i++) {
        int quarter = i / (ROUND_SIDES / 4 + 1);
        p2_point_t out = affine_turn(360.0 * (i - quarter) / ROUND_SIDES).across;
        double x = quarter == 0 || quarter == 3 ? size.x - radius.x : radius.x;
        double y = quarter < 2 ? size.y - radius.y : radius.y;
        points[i] = placed(maker, x + radius.x * out.x, y + radius.y * out.y);
    }
    add_path(maker, p2_polygon(points, ROUND_SIDES + 4));
}

static bool has_area(const maker_t *maker, p2_point_t size) {
    double least = 2 * P2_MIN_EXTENT * (double)maker->load->world_def.length_unit; /* Its radius must be enough too. */
    return size.x * length(maker->place.across) >= least && size.y * length(maker->place.down) >= least;
}

static void add_figure(maker_t *maker, const figure_t *figure, affine_t place) {
    affine_t scale = maker->load->to_world;
    scale.shift = p2_point(0, 0);
    maker->place = affine_then(place, scale);
    p2_point_t size = figure->size;
    double half = fmin(size.x, size.y) / 2;
    if (figure->form == P2_LEVEL_POLYGON || figure->form == P2_LEVEL_POLYLINE) add_drawn_path(maker, figure);
    else if (figure->form == P2_LEVEL_TEXT || !has_area(maker, size)) skip_flat(maker);
    else if (figure->form == P2_LEVEL_ELLIPSE) add_rounded(maker, size, p2_point(size.x / 2, size.y / 2));
    else if (figure->form == P2_LEVEL_CAPSULE) add_rounded(maker, size, p2_point(half, half));
    else add_rectangle(maker, size);
}

pieces_t p2l_pieces(load_t *load, arena_t *memory, const item_t *item, affine_t place, const choice_t *choice) {
    maker_t maker = {.load = load, .memory = memory, .def = choice->shape};
    const item_t *drawn = item->tile ? item->tile : item;
    if (drawn->collider_count == 0) add_figure(&maker, &drawn->figure, place);
    else if (drawn->is_isometric)
        p2l_refuse(load, P2_ERROR_UNSUPPORTED, "its collision shapes are drawn on an isometric grid");
    p2l_spend(load, TOTAL_POINTS, drawn->collider_count);
    for (int32_t i = 0; i < drawn->collider_count; i++) {
        const collider_t *collider = &drawn->colliders[i];
        maker.def = choice->shape;
        if (p2l_choose_collider(load, collider, choice->body.angle, &maker.def))
            add_figure(&maker, &collider->figure, affine_then(collider->to_tile, place));
    }
    return maker.pieces;
}
