/* The connected components of a carved body. Shapes that touch are joined by union-find, once as they were and once as
 * they will be. Where one old component makes several new ones, the heaviest stays, and each of the others becomes a
 * body. */
#include "core/sets.h"
#include "narrowphase/distance.h"
#include "narrowphase/surface.h"
#include "world/carve.h"

typedef struct {
    double mass, area;
} weight_t;

typedef struct {
    uint32_t sensor, solid;
} holder_t;

typedef struct {
    p2_carve_plan_t *plan;
    p2_arena_t *arena;
    float flush;
    uint32_t *before, *after; /* disjoint sets of nodes */
    P2_ARRAY(holder_t) holders;
    weight_t *weights; /* at the roots of `after` */
} components_t;

const p2_compound_t *p2_carve_compound(const p2_carve_plan_t *plan, uint32_t node) {
    p2_carve_node_t *own = &plan->nodes.at[node];
    if (!own->compound.pieces.count)
        own->compound = p2_compound_of(&plan->world->shapes, own->cut, own->fragment, plan->cutter.arena);
    return &own->compound;
}

static void add_node(components_t *components, const p2_cut_t *cut, const p2_fragment_t *fragment, uint32_t when) {
    bool is_sensor = components->plan->world->shapes.all.at[cut->shape].flags & P2_SHAPE_SENSOR;
    (void)P2_PUSH(components->arena, &components->plan->nodes,
                  (p2_carve_node_t){cut, fragment, .when = when, is_sensor});
}

/* Fragments follow their shape, and were one with it. */
static bool list_nodes(components_t *components) {
    p2_carve_plan_t *plan = components->plan;
    plan->nodes.count = 0;
    for (const p2_cut_t *cut = plan->cuts.at; cut < plan->cuts.at + plan->cuts.count; cut++) {
        add_node(components, cut, NULL, P2_BEFORE_CUT | p2_flag_if(!cut->is_cut, P2_AFTER_CUT));
        for (uint32_t i = 0; i < cut->fragments.count; i++)
            add_node(components, cut, &cut->fragments.at[i], P2_AFTER_CUT);
    }
    components->before = P2_TAKE(components->arena, uint32_t, plan->nodes.count);
    components->after = P2_TAKE(components->arena, uint32_t, plan->nodes.count);
    components->weights = P2_TAKE_ZEROED(components->arena, weight_t, plan->nodes.count);
    for (uint32_t i = 0; !components->arena->failed && i < plan->nodes.count; i++)
        components->before[i] = plan->nodes.at[i].fragment ? i - 1 : i, components->after[i] = i;
    return !components->arena->failed;
}

/* A kerf is narrower than a gap that counts as touching, so the blade itself parts them. */
static uint32_t when_hulls_touch(const components_t *components, const p2_hull_t *a, const p2_hull_t *b, float flush) {
    p2_separation_t separation = p2_separation(a, b);
    if (separation.distance > flush) return 0;
    p2_vec2_t between = p2_mul_add(separation.point, separation.normal, separation.distance / 2);
    const p2_cutter_t *cutter = &components->plan->cutter;
    bool is_parted =
        separation.distance > -P2_KERF * cutter->cell &&
        (p2_crosses_blade(cutter, p2_hull_middle(a), between) || p2_crosses_blade(cutter, between, p2_hull_middle(b)));
    return P2_BEFORE_CUT | p2_flag_if(!is_parted, P2_AFTER_CUT);
}

/* Returns those bits of `wanted` (P2_*_CUT) for which the two touch. Any two tile maps count as touching, as layers or
 * chunks of one ground. */
static uint32_t when_touching(const components_t *components, const p2_compound_t *a, const p2_compound_t *b,
                              uint32_t wanted) {
    if (a->map != P2_NONE && b->map != P2_NONE) return wanted;
    const p2_shapes_t *shapes = &components->plan->world->shapes;
    const p2_compound_t *outer = a->map == P2_NONE ? a : b, *inner = outer == a ? b : a;
    float flush = components->flush + a->sag + b->sag;
    uint32_t when = 0;
    p2_hull_t ours, theirs;
    p2_bounds_t near = p2_bounds_grown(inner->bounds, flush);
    for (uint32_t i = 0; when != wanted && p2_next_piece(shapes, outer, near, &i, &ours);) {
        p2_bounds_t reach = p2_bounds_grown(p2_hull_bounds(&ours, p2_point(0, 0)), flush);
        for (uint32_t k = 0; when != wanted && p2_next_piece(shapes, inner, reach, &k, &theirs);)
            when |= when_hulls_touch(components, &ours, &theirs, flush) & wanted;
    }
    return when;
}

static bool are_apart(uint32_t *parents, uint32_t a, uint32_t b) {
    return p2_root_of(parents, a) != p2_root_of(parents, b);
}

/* A sensor holds nothing together. */
static void join_if_touching(components_t *components, uint32_t a, uint32_t b) {
    const p2_carve_node_t *first = &components->plan->nodes.at[a], *second = &components->plan->nodes.at[b];
    bool has_sensor = first->is_sensor || second->is_sensor;
    uint32_t wanted = first->when & second->when &
                      (p2_flag_if(!has_sensor && are_apart(components->before, a, b), P2_BEFORE_CUT) |
                       p2_flag_if(are_apart(components->after, a, b), P2_AFTER_CUT));
    if (!wanted || first->cut == second->cut || (first->is_sensor && second->is_sensor)) return;
    uint32_t when = when_touching(components, &first->compound, &second->compound, wanted);
    if (when && has_sensor)
        (void)P2_PUSH(components->arena, &components->holders, first->is_sensor ? (holder_t){a, b} : (holder_t){b, a});
    if (when & P2_BEFORE_CUT) p2_unite(components->before, a, b);
    if ((when & P2_AFTER_CUT) && !has_sensor) p2_unite(components->after, a, b);
}

static double along(p2_point_t point, bool is_tall) { return is_tall ? point.y : point.x; }

/* Sweep and prune, along the longer side. The reach is P2_FLUSH, plus as much again for the chords of each of two round
 * shapes. */
static bool join_nodes(components_t *components) {
    const p2_carve_node_t *nodes = components->plan->nodes.at;
    uint32_t count = components->plan->nodes.count;
    p2_bounds_t all = P2_NO_BOUNDS;
    for (uint32_t i = 0; i < count; i++) all = p2_bounds_enclosing(all, p2_carve_compound(components->plan, i)->bounds);
    bool is_tall = all.upper.y - all.lower.y > all.upper.x - all.lower.x;
    p2_keyed_t *order = P2_TAKE(components->arena, p2_keyed_t, count);
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = (p2_keyed_t){p2_float_key((float)p2_min_d(along(nodes[i].compound.bounds.lower, is_tall), P2_HUGE)),
                                0, 0, i};
    order = p2_sort_in(components->arena, order, count);
    for (uint32_t i = 0; order && i < count; i++) {
        p2_bounds_t reach = p2_bounds_grown(nodes[order[i].value].compound.bounds, 3 * components->flush);
        for (uint32_t k = i + 1; k < count; k++) {
            p2_bounds_t other = nodes[order[k].value].compound.bounds;
            if (along(other.lower, is_tall) > along(reach.upper, is_tall)) break;
            if (p2_bounds_intersect(reach, other)) join_if_touching(components, order[i].value, order[k].value);
        }
    }
    return !components->arena->failed;
}

static bool is_solid_after(const p2_carve_node_t *node) { return (node->when & P2_AFTER_CUT) && !node->is_sensor; }

/* A chain or map is the surface of ground that it need not enclose, so it counts as the square on its diagonal. */
static double ground_area(const components_t *components, uint32_t node) {
    p2_bounds_t bounds = p2_carve_compound(components->plan, node)->bounds;
    p2_wide_t diagonal = p2_wide_sub(bounds.upper, bounds.lower);
    return p2_wide_dot(diagonal, diagonal);
}

static void weigh(components_t *components, uint32_t index) {
    const p2_world_t *world = components->plan->world;
    const p2_carve_node_t *node = &components->plan->nodes.at[index];
    p2_mass_sum_t uniform = {.mass = node->fragment ? node->fragment->area : 0};
    if (!node->fragment) p2_shapes_add_mass(&world->shapes, node->cut->shape, 1, &uniform);
    weight_t *weight = &components->weights[p2_root_of(components->after, index)];
    weight->area += p2_can_be_cut(&world->shapes, node->cut->shape) ? uniform.mass : ground_area(components, index);
    if (world->bodies.details.at[components->plan->body].type == P2_BODY_DYNAMIC)
        weight->mass += uniform.mass * (double)world->shapes.all.at[node->cut->shape].density;
}

/* Lists the new components from the heaviest. */
static const p2_keyed_t *rank_components(components_t *components, uint32_t *count) {
    const p2_carve_plan_t *plan = components->plan;
    p2_keyed_t *ranks = P2_TAKE(components->arena, p2_keyed_t, plan->nodes.count);
    for (uint32_t i = plan->nodes.count; ranks && i-- > 0;) {
        if (!is_solid_after(&plan->nodes.at[i])) continue;
        weigh(components, i);
        const weight_t *weight = &components->weights[i];
        if (components->after[i] == i)
            ranks[(*count)++] =
                (p2_keyed_t){p2_float_key((float)-weight->mass), p2_float_key((float)-weight->area), i, i};
    }
    return p2_sort_in(components->arena, ranks, *count);
}

/* A root is the first of its set. A sensor goes with the heaviest piece that it touches. */
static void spread_destinations(components_t *components) {
    p2_carve_node_t *nodes = components->plan->nodes.at;
    for (uint32_t i = 0; i < components->plan->nodes.count; i++)
        nodes[i].destination = nodes[p2_root_of(components->after, i)].destination;
    for (uint32_t i = 0; i < components->holders.count; i++)
        nodes[components->holders.at[i].sensor].destination = P2_NONE;
    for (uint32_t i = 0; i < components->holders.count; i++) {
        uint32_t *own = &nodes[components->holders.at[i].sensor].destination;
        *own = p2_min_u(*own, nodes[components->holders.at[i].solid].destination);
    }
}

bool p2_find_components(p2_carve_plan_t *plan) {
    components_t components = {plan, plan->cutter.arena, p2_metres(&plan->world->scene, P2_FLUSH), .before = NULL};
    uint32_t count = 0;
    if (!list_nodes(&components) || (plan->cuts.count > 1 && !join_nodes(&components))) return false;
    const p2_keyed_t *ranks = rank_components(&components, &count);
    bool *is_claimed = P2_TAKE_ZEROED(components.arena, bool, plan->nodes.count);
    if (!ranks || !is_claimed) return false;
    plan->new_body_count = 0, plan->is_empty = !count;
    for (uint32_t i = 0; i < count; i++) {
        bool *is_taken = &is_claimed[p2_root_of(components.before, ranks[i].value)];
        if (*is_taken) plan->nodes.at[ranks[i].value].destination = ++plan->new_body_count;
        *is_taken = true;
    }
    spread_destinations(&components);
    return true;
}
