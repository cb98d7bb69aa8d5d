/* Cutting outlines into pieces, checked against the plain definitions of area and of being inside. */
#include "shape/outline_parts.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MAX_HOLES = P2_MAX_PATH_POINTS / 3 };

typedef struct {
    p2_vec2_t points[P2_MAX_PATH_POINTS];
    int32_t hole_starts[MAX_HOLES];
    int32_t count, hole_count;
    uint64_t random;
    p2_heap_t heap;
    p2_arena_t arena;
    p2_error_t error;
    p2_piece_t *pieces;
    uint32_t piece_count;
} sketch_t;

static int set_up(void **state) {
    sketch_t *sketch = *state = calloc(1, sizeof *sketch);
    if (sketch) sketch->arena.heap = &sketch->heap;
    return !sketch;
}

static int tear_down(void **state) {
    p2_arena_free(&((sketch_t *)*state)->arena);
    free(*state);
    return 0;
}

static uint32_t below(sketch_t *sketch, uint32_t limit) {
    sketch->random = sketch->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((sketch->random >> 32) * limit >> 32);
}

static double between(sketch_t *sketch, double low, double high) {
    return low + (high - low) * below(sketch, 1 << 30) / (1 << 30);
}

static void clear(sketch_t *sketch) { sketch->count = sketch->hole_count = 0; }
static void add(sketch_t *sketch, double x, double y) { sketch->points[sketch->count++] = p2_vec2(x, y); }
static void begin_hole(sketch_t *sketch) { sketch->hole_starts[sketch->hole_count++] = sketch->count; }

/* Pairs of numbers, with a bar before each hole. */
static void draw(sketch_t *sketch, const char *text) {
    clear(sketch);
    for (char *rest = (char *)text; *rest; rest += strspn(rest, " ,|")) {
        double x = strtod(rest, &rest), y = strtod(rest, &rest);
        add(sketch, x, y);
        if (rest[strspn(rest, " ")] == '|') begin_hole(sketch);
    }
}

static p2_status_t split(sketch_t *sketch) {
    p2_geometry_t outline = {.points = sketch->points, .point_count = sketch->count};
    outline.hole_starts = sketch->hole_starts;
    outline.hole_count = sketch->hole_count;
    sketch->error.status = P2_OK;
    p2_arena_reset(&sketch->arena);
    bool done = p2_outline_split(&outline, &sketch->arena, &sketch->pieces, &sketch->piece_count, &sketch->error);
    assert_int_equal(done, sketch->error.status == P2_OK);
    return sketch->error.status;
}

static double cross(p2_vec2_t a, p2_vec2_t b, p2_point_t c) {
    return ((double)b.x - a.x) * (c.y - a.y) - ((double)b.y - a.y) * (c.x - a.x);
}

static double ring_area(const p2_vec2_t *points, int32_t count) {
    double twice = 0;
    for (int32_t i = 2; i < count; i++) twice += cross(points[0], points[i - 1], p2_point(points[i].x, points[i].y));
    return twice / 2;
}

static int ring_winding(const p2_vec2_t *points, int32_t count, p2_point_t at) {
    int winding = 0;
    for (int32_t i = 0; i < count; i++) {
        p2_vec2_t a = points[i], b = points[(i + 1) % count];
        if (a.y <= at.y && b.y > at.y && cross(a, b, at) > 0) winding++;
        if (b.y <= at.y && a.y > at.y && cross(a, b, at) < 0) winding--;
    }
    return winding;
}

/* The winding round `at` or, given null, the area: of the boundary less the holes, whichever way each runs. */
static double measure(const sketch_t *sketch, const p2_point_t *at) {
    double total = 0;
    for (int32_t ring = 0, begin = 0; ring <= sketch->hole_count; ring++) {
        int32_t end = ring < sketch->hole_count ? sketch->hole_starts[ring] : sketch->count;
        double area = ring_area(sketch->points + begin, end - begin), sign = (area > 0) == (ring == 0) ? 1 : -1;
        total += sign * (at ? ring_winding(sketch->points + begin, end - begin, *at) : area);
        begin = end;
    }
    return total;
}

static int pieces_over(const sketch_t *sketch, p2_point_t at) {
    int count = 0;
    for (uint32_t i = 0; i < sketch->piece_count; i++)
        count += ring_winding(sketch->pieces[i].points, sketch->pieces[i].count, at);
    return count;
}

static void assert_convex(const p2_piece_t *piece) {
    assert_in_range(piece->count, 3, P2_PIECE_POINTS);
    assert_int_equal(piece->internal_edges >> piece->count, 0);
    for (uint32_t i = 0; i < piece->count; i++)
        for (uint32_t j = 2; j < piece->count; j++)
            assert_int_equal(p2_outline_turn(piece->points[i], piece->points[(i + 1) % piece->count],
                                             piece->points[(i + j) % piece->count]),
                             1);
}

/* A random point of a random piece is in the outline and in no other piece. With equal areas, they tile it. */
static void assert_tiled(sketch_t *sketch, double tolerance) {
    if (split(sketch)) fail_msg("%s", sketch->error.text);
    double area = 0;
    for (uint32_t i = 0; i < sketch->piece_count; i++) {
        assert_convex(&sketch->pieces[i]);
        area += ring_area(sketch->pieces[i].points, sketch->pieces[i].count);
    }
    double wanted = measure(sketch, NULL);
    if (fabs(area - wanted) > tolerance * wanted) fail_msg("the area is %.17g, not %.17g", area, wanted);
    for (int sample = 0; sample < 30; sample++) {
        const p2_piece_t *piece = &sketch->pieces[below(sketch, sketch->piece_count)];
        double x = 0, y = 0, total = 0;
        for (uint32_t i = 0; i < piece->count; i++) {
            double weight = between(sketch, 0.1, 1);
            x += weight * piece->points[i].x;
            y += weight * piece->points[i].y;
            total += weight;
        }
        p2_point_t at = {x / total, y / total};
        assert_int_equal(pieces_over(sketch, at), 1);
        assert_true(measure(sketch, &at) == 1);
    }
}

/* For whole coordinates: an edge is inner if all along it there is outline just beyond. */
static void assert_inner_edges_marked(const sketch_t *sketch) {
    for (const p2_piece_t *piece = sketch->pieces; piece < sketch->pieces + sketch->piece_count; piece++) {
        for (uint32_t i = 0; i < piece->count; i++) {
            p2_vec2_t from = piece->points[i], along = p2_sub(piece->points[(i + 1) % piece->count], from);
            double steps = p2_max(fabsf(along.x), fabsf(along.y));
            bool inner = true;
            for (int step = 0; step < steps; step++) {
                double t = (step + 0.4637) / steps;
                p2_point_t beyond = {from.x + t * along.x + 1e-7 * along.y, from.y + t * along.y - 1e-7 * along.x};
                inner = inner && measure(sketch, &beyond) == 1;
            }
            assert_int_equal(piece->internal_edges >> i & 1, inner);
        }
    }
}

static void turns_are_exact(void **state) {
    (void)state;
    p2_vec2_t far = {12345, 12345}, further = {98765, 98765};
    assert_int_equal(p2_outline_turn(p2_vec2(1e-30f, 1e-30f), far, further), 0);
    assert_int_equal(p2_outline_turn(p2_vec2(1e-30f, 2e-30f), far, further), 1);
    assert_int_equal(p2_outline_turn(p2_vec2(2e-30f, 1e-30f), far, further), -1);
}

static void known_outlines_take_few_pieces(void **state) {
    static const struct {
        const char *points;
        uint32_t most;
    } cases[] = {
        {"0 0, 4 0, 0 3", 1},
        {"0 0, 0 2, 2 2, 2 0, 0 0", 1},                                      /* clockwise and closed */
        {"1 0, 2 0, 2 0, 2 1, 2 2, 0 2, 0 2, -0 0, 0 0, 1 0", 1},            /* repeated and collinear */
        {"0 0, 2 0, 2 1, 5 1, 5 4, 5 1, 2 1, 2 2, 0 2", 1},                  /* a bent spike */
        {"1 0, 2 0, 3 1, 3 2, 2 3, 1 3, 0 2, 0 1", 1},                       /* an octagon */
        {"0 0, 2 0, 2 1, 1 1, 1 2, 0 2", 2},                                 /* L */
        {"0 3, 0 2, 2 2, 2 0, 3 0, 3 2, 5 2, 5 3", 2},                       /* T */
        {"0 0, 5 0, 5 5, 4 5, 4 1, 1 1, 1 5, 0 5", 3},                       /* U */
        {"0 0, 3 0, 3 3, 0 3 | 1 1, 2 1, 2 2, 1 2", 4},                      /* a frame */
        {"0 0, 3 0, 3 3, 0 3, 0 0, 1 1, 1 2, 2 2, 2 1, 1 1", 4},             /* a hole on a bridge */
        {"0 0, 1 0, 1 1, 2 1, 2 2, 1 2, 1 1, 0 1", 2},                       /* touching itself */
        {"0 0, 4 0, 4 4, 0 4 | 2 0, 3 2, 1 2", 4},                           /* a hole touching an edge */
        {"0 0, 4 0, 4 4, 0 4 | 1 1, 2 1, 2 2, 1 2 | 2 2, 3 2, 3 3, 2 3", 8}, /* holes touching */
        {"0 0, 3 0, 3 3, 0 3 | 1 0, 2 0, 2 1, 1 1", 3},                      /* a hole along an edge */
    };
    sketch_t *sketch = *state;
    for (size_t i = 0; i < P2_LENGTH(cases); i++) {
        draw(sketch, cases[i].points);
        assert_tiled(sketch, 0);
        assert_inner_edges_marked(sketch);
        if (sketch->piece_count > cases[i].most) fail_msg("%s: %u pieces", cases[i].points, sketch->piece_count);
    }
}

static void refusals_name_the_points(void **state) {
    static const struct {
        const char *points;
        p2_status_t status;
        const char *text;
    } cases[] = {
        {"0 0, 2 2, 2 0, 0 2", P2_ERROR_SELF_INTERSECTING,
         "points[0] to points[1] crosses the edge from points[2] to points[3]"},
        {"0 0, 0 0, 4 0, 4 4, 0 4 | 1 1, 1 2, 5 2", P2_ERROR_SELF_INTERSECTING, "points[2] to points[3] crosses"},
        {"0 0, 2 2, 4 5, 4 0, 2 2, 0 3", P2_ERROR_SELF_INTERSECTING, "crosses"}, /* at a shared point */
        {"0 0, 1 0, 0 1, 0 0, 1 0, 0 1", P2_ERROR_SELF_INTERSECTING, "crosses"}, /* twice round */
        {"0 0, 4 0, 0 4 | 5 5, 6 5, 5 6", P2_ERROR_SELF_INTERSECTING, "points[3] to points[4] bounds a hole"},
        {"0 0, 20 0, 0 20 | 1 1, 9 1, 1 9 | 2 2, 3 2, 2 3", P2_ERROR_SELF_INTERSECTING, "points[6] to points[7]"},
        {"0 0, 1 1, 3 3, 2 2", P2_ERROR_COLLINEAR, "points[0]"},
        {"0 0, 0.1 0.3, 0.2 0.6, 0.3 0.9, 0.7 2.1", P2_ERROR_COLLINEAR, "points[0]"},
        {"1 1, 1 1, 1 1", P2_ERROR_COLLINEAR, "points[0]"},
        {"0 0, 9 0, 0 9 | 0 0, 9 0, 0 9", P2_ERROR_COLLINEAR, "enclose nothing"},
    };
    sketch_t *sketch = *state;
    for (size_t i = 0; i < P2_LENGTH(cases); i++) {
        draw(sketch, cases[i].points);
        if (split(sketch) != cases[i].status || !strstr(sketch->error.text, cases[i].text))
            fail_msg("%s: status %d, %s", cases[i].points, sketch->error.status, sketch->error.text);
    }
}

static void slivers_are_kept(void **state) {
    sketch_t *sketch = *state;
    draw(sketch, "0 0, 1 0, 1 0.5, 100 0.5, 1 0.50001, 1 1, 0 1");
    assert_tiled(sketch, 1e-12);
    assert_int_equal(pieces_over(sketch, p2_point(50, 0.500002)), 1);
}

static void add_star(sketch_t *sketch, p2_point_t center, int count, double inner, double outer) {
    double turn = below(sketch, 2) ? P2_TURN : -P2_TURN;
    for (int i = 0; i < count; i++) {
        double angle = turn * (i + between(sketch, 0, 0.5)) / count, radius = between(sketch, inner, outer);
        add(sketch, center.x + radius * cos(angle), center.y + radius * sin(angle));
    }
}

static void random_stars_with_holes_are_tiled(void **state) {
    sketch_t *sketch = *state;
    for (int round = 0; round < 400; round++) {
        double unit = pow(10, between(sketch, -2, 3));
        clear(sketch);
        add_star(sketch, p2_point(0, 0), 12 + below(sketch, 150), 6 * unit, 20 * unit);
        for (int cell = 0; cell < 9; cell++) {
            if (below(sketch, 2)) continue;
            div_t place = div(cell, 3);
            begin_hole(sketch);
            p2_point_t center = {(place.rem - 1) * 2 * unit, (place.quot - 1) * 2 * unit};
            add_star(sketch, center, 4 + below(sketch, 20), 0.1 * unit, 0.9 * unit);
        }
        assert_tiled(sketch, 1e-7);
    }
}

static void rounding_along_edges_costs_no_pieces(void **state) {
    sketch_t *sketch = *state;
    for (int round = 0; round < 50; round++) {
        double phase = between(sketch, 0, P2_TURN);
        clear(sketch);
        for (int i = 17; i <= 5 * 40 + 17; i++) {
            div_t place = div(i, 40);
            double from = phase + P2_TURN * place.quot / 5, to = from + P2_TURN / 5, t = place.rem / 40.0;
            add(sketch, cos(from) + t * (cos(to) - cos(from)), sin(from) + t * (sin(to) - sin(from)));
        }
        sketch->points[sketch->count - 1].x = nextafterf(sketch->points[0].x, round % 2 ? 9 : -9);
        assert_tiled(sketch, 1e-6);
        assert_int_equal(sketch->piece_count, 1);
    }
}

static bool edges_meet(p2_vec2_t a, p2_vec2_t b, p2_vec2_t c, p2_vec2_t d, bool properly) {
    int first = p2_outline_turn(a, b, c) * p2_outline_turn(a, b, d);
    int second = p2_outline_turn(c, d, a) * p2_outline_turn(c, d, b);
    return properly ? first < 0 && second < 0 : first <= 0 && second <= 0;
}

static bool winds_wrongly(const sketch_t *sketch, int size) {
    for (int x = 0; x < 30 * size; x++) {
        for (int y = 0; y < 30 * size; y++) {
            double winding = measure(sketch, &(p2_point_t){(x + 0.3183) / 30, (y + 0.5772) / 30});
            if (winding != 0 && winding != 1) return true;
        }
    }
    return false;
}

/* On a tiny grid, nearly every outline touches, overlaps or crosses itself somehow. */
static void scribbles_are_tiled_or_rightly_refused(void **state) {
    sketch_t *sketch = *state;
    int tiled = 0, crossed = 0;
    for (int round = 0; round < 30000; round++) {
        int size = 2 + below(sketch, 3), ends[4];
        clear(sketch);
        for (int count = 3 + below(sketch, 8); count--;) add(sketch, below(sketch, size + 1), below(sketch, size + 1));
        p2_status_t status = split(sketch);
        if (status == P2_OK) {
            tiled++;
            assert_tiled(sketch, 0);
            assert_inner_edges_marked(sketch);
        } else if (status == P2_ERROR_COLLINEAR) {
            assert_true(measure(sketch, NULL) == 0);
        } else {
            const char *form = "the edge from points[%d] to points[%d] crosses the edge from points[%d] to points[%d]";
            bool named = sscanf(sketch->error.text, form, &ends[0], &ends[1], &ends[2], &ends[3]) == 4;
            const p2_vec2_t *at = sketch->points;
            if (named && edges_meet(at[ends[0]], at[ends[1]], at[ends[2]], at[ends[3]], true)) crossed++;
            else assert_true(winds_wrongly(sketch, size));
            assert_true(!named || edges_meet(at[ends[0]], at[ends[1]], at[ends[2]], at[ends[3]], false));
        }
    }
    assert_true(tiled > 3000 && crossed > 3000);
}

enum { SPRITE = 24 };

typedef struct {
    bool solid[SPRITE + 2][SPRITE + 2];     /* with an empty border */
    bool traced[SPRITE + 2][SPRITE + 2][4]; /* by corner and heading */
} sprite_t;

/* Whether a pixel's edge leaves the corner with solid on its left and nothing on its right. */
static bool has_edge(const sprite_t *sprite, int x, int y, int heading) {
    static const int dx[] = {0, -1, -1, 0}, dy[] = {0, 0, -1, -1};
    int right = (heading + 3) % 4;
    return sprite->solid[x + dx[heading]][y + dy[heading]] && !sprite->solid[x + dx[right]][y + dy[right]];
}

/* Turns right where pixels touch at a corner, which joins them. */
static void trace_ring(sketch_t *sketch, sprite_t *sprite, int x, int y, int heading) {
    while (!sprite->traced[x][y][heading]) {
        sprite->traced[x][y][heading] = true;
        add(sketch, x, y);
        x += (heading == 0) - (heading == 2);
        y += (heading == 1) - (heading == 3);
        for (heading = (heading + 3) % 4; !has_edge(sprite, x, y, heading);) heading = (heading + 1) % 4;
    }
}

/* Grows one blob, pixel by pixel, and returns its area. */
static int paint(sketch_t *sketch, sprite_t *sprite) {
    int area = 1;
    sprite->solid[SPRITE / 2][SPRITE / 2] = true;
    for (int tries = below(sketch, 12000); tries--;) {
        int x = 1 + below(sketch, SPRITE), y = 1 + below(sketch, SPRITE);
        if (sprite->solid[x][y] || !sprite->solid[x - 1 + below(sketch, 3)][y - 1 + below(sketch, 3)]) continue;
        sprite->solid[x][y] = true;
        area++;
    }
    return area;
}

static void traced_sprites_are_tiled(void **state) {
    sketch_t *sketch = *state;
    for (int round = 0; round < 120; round++) {
        sprite_t sprite = {0};
        int area = paint(sketch, &sprite);
        clear(sketch);
        for (int corner = 0; corner < SPRITE * (SPRITE + 1); corner++) {
            int x = 1 + corner % SPRITE, y = 1 + corner / SPRITE;
            if (!has_edge(&sprite, x, y, 0) || sprite.traced[x][y][0]) continue;
            if (sketch->count) begin_hole(sketch);
            trace_ring(sketch, &sprite, x, y, 0);
        }
        assert_true(measure(sketch, NULL) == area);
        assert_tiled(sketch, 0);
        if (round % 8 == 0) assert_inner_edges_marked(sketch);
    }
}

static void add_tooth(sketch_t *sketch, int i) { add(sketch, i % 4 < 2 ? 1 : 1000, (i + 1) >> 1); }
static void add_stair(sketch_t *sketch, int i) { add(sketch, (i + 1) >> 1, i >> 1); }
static void add_hill(sketch_t *sketch, int i) { add(sketch, i * 0.1, 30 + 20 * sin(i * 0.001) + sin(i * 0.3)); }

static void the_largest_outlines_are_tiled(void **state) {
    sketch_t *sketch = *state;
    void (*const adders[])(sketch_t *, int) = {add_tooth, add_stair, add_hill};
    for (size_t kind = 0; kind < P2_LENGTH(adders); kind++) {
        clear(sketch);
        for (int i = 0; i < P2_MAX_PATH_POINTS - 2; i++) adders[kind](sketch, i);
        p2_vec2_t last = sketch->points[sketch->count - 1];
        add(sketch, kind == 2 ? last.x : -1, kind == 2 ? 0 : last.y);
        add(sketch, -1, 0);
        assert_tiled(sketch, 1e-6);
        assert_true(sketch->piece_count < P2_MAX_PATH_POINTS * 2 / 3);
        sketch->points[50001].x = -5;
        assert_int_equal(split(sketch), P2_ERROR_SELF_INTERSECTING);
    }
    clear(sketch);
    add_star(sketch, p2_point(0, 0), P2_MAX_PATH_POINTS, 10, 10);
    assert_tiled(sketch, 1e-6);
}

static void *allocate_until_spent(void *context, size_t size) { return (*(int *)context)-- > 0 ? malloc(size) : NULL; }

static void release(void *context, void *block, size_t size) {
    (void)context, (void)size;
    free(block);
}

static void each_allocation_may_fail(void **state) {
    sketch_t *sketch = *state;
    add_star(sketch, p2_point(0, 0), 5000, 9, 10);
    int allowed = 0, left = 0;
    sketch->heap = (p2_heap_t){allocate_until_spent, release, &left, 0, 0};
    for (; split(sketch) != P2_OK; left = ++allowed) {
        assert_int_equal(sketch->error.status, P2_ERROR_OUT_OF_MEMORY);
        p2_arena_free(&sketch->arena);
    }
    assert_true(allowed > 3);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(turns_are_exact),
        TEST(known_outlines_take_few_pieces),
        TEST(refusals_name_the_points),
        TEST(slivers_are_kept),
        TEST(random_stars_with_holes_are_tiled),
        TEST(rounding_along_edges_costs_no_pieces),
        TEST(scribbles_are_tiled_or_rightly_refused),
        TEST(traced_sprites_are_tiled),
        TEST(the_largest_outlines_are_tiled),
        TEST(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
