/* Exhibits of level geometry and characters. */
#include "exhibits.h"

static void drop_row(stage_t *stage, float x, float y, int32_t count) {
    for (int32_t i = 0; i < count; i++) drop_kind(stage, x + 1.3f * (float)i, y, i % SOLID_KIND_COUNT);
}

static void build_tiles(stage_t *stage) {
    enum { COLUMNS = 10, ROWS = 3, SLOPE = 2, PLATFORM = 3 };
    static const uint16_t cells[COLUMNS * ROWS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, /* bottom */
                                                   1, 0, 0, 0, 0, 0, 2, 1, 0, 1, /* middle */
                                                   1, 0, 3, 3, 0, 0, 0, 0, 0, 1};
    static const p2_vec2_t ramp[] = {{0, 0}, {1, 0}, {1, 1}};
    p2_body_def_t def = body_at(stage, P2_BODY_STATIC, 0, -1);
    def.user_data = TAG_TILE_MAP;
    p2_shape_def_t material = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
    p2_shape_id map = add_shape(stage, add_body(stage, &def), &material, p2_tiles(COLUMNS, ROWS, 1, 3, cells));
    p2_geometry_t slope = p2_polygon(ramp, COUNT_OF(ramp));
    MUST(stage, p2_tiles_set_kind(stage->world, map, SLOPE, NULL, &slope));
    material.one_way = p2_vec2(0, 1);
    material.surface_speed = 1;
    MUST(stage, p2_tiles_set_kind(stage->world, map, PLATFORM, &material, NULL));
    drop_row(stage, 1.6f, 2.6f, 6);

    p2_body_def_t slider = body_at(stage, P2_BODY_DYNAMIC, 1.5f, 0.35f);
    slider.velocity = p2_vec2(9, 0);
    add_kind(stage, &slider, NULL, KIND_BOX);
}

void exhibit_tiles(stage_t *stage, int32_t step) {
    if (step == 0) build_tiles(stage);
    if (step % 6 != 5) return;
    int32_t column = 1 + random_below(&stage->random, 8);
    int32_t kind = random_below(&stage->random, 4);
    p2_shape_id map = first_shape(stage, find_body(stage, TAG_TILE_MAP));
    MUST(stage, p2_tiles_set_cell(stage->world, map, column, 1 + step / 6 % 2, kind));
}

void exhibit_chains(stage_t *stage, int32_t step) {
    static const p2_vec2_t drum[] = {{-2, -1}, {0, -2}, {2, -1}, {2, 1}, {0, 2}, {-2, 1}};
    if (step != 0) return;
    p2_vec2_t hills[30];
    for (int32_t i = 0; i < COUNT_OF(hills); i++) hills[i] = p2_vec2(0.5f * (float)i, 0.4f * p2_rot(0.5f * (float)i).c);
    p2_body_def_t ground = body_at(stage, P2_BODY_STATIC, 0, 0);
    add_solid(stage, &ground, NULL, p2_chain(hills, COUNT_OF(hills), P2_CHAIN_ONE_SIDED));
    drop_row(stage, 2, 1, SOLID_KIND_COUNT);

    p2_body_def_t tumbler = body_at(stage, P2_BODY_KINEMATIC, 20, 2);
    tumbler.angular_velocity = 2;
    add_solid(stage, &tumbler, NULL, p2_chain(drum, COUNT_OF(drum), P2_CHAIN_LOOP));
    drop_row(stage, 19.4f, 1.5f, 2);
}

void exhibit_outlines(stage_t *stage, int32_t step) {
    static const p2_vec2_t cave[] = {{-1, -1}, {12, -1},  {12, 5}, {-1, 5}, {0, 1},
                                     {4, 0},   {6, 0.6f}, {11, 0}, {11, 4}, {0, 4}};
    static const int32_t cave_holes[] = {4};
    static const p2_vec2_t cup[] = {{-1, 0},      {1, 0},        {1, 1},     {0.7f, 1},
                                    {0.6f, 0.3f}, {-0.6f, 0.3f}, {-0.7f, 1}, {-1, 1}};
    static const p2_vec2_t arrow[] = {{-0.8f, 0}, {0, 0.3f}, {0.8f, 0}, {0, 0.9f}};
    if (step == 40) {
        p2_geometry_t reshaped = p2_outline(arrow, COUNT_OF(arrow));
        MUST(stage, p2_shape_set_geometry(stage->world, first_shape(stage, find_body(stage, TAG_RESHAPED)), &reshaped));
    }
    if (step != 0) return;
    p2_geometry_t walls = p2_outline(cave, COUNT_OF(cave));
    walls.hole_starts = cave_holes;
    walls.hole_count = COUNT_OF(cave_holes);
    p2_body_def_t rock = body_at(stage, P2_BODY_STATIC, 0, 0);
    add_solid(stage, &rock, NULL, walls);
    for (int32_t i = 0; i < 2; i++) {
        p2_body_def_t def = body_at(stage, P2_BODY_DYNAMIC, 3 + 5 * (float)i, 0.8f);
        if (i == 0) def.user_data = TAG_RESHAPED;
        add_solid(stage, &def, NULL, p2_outline(cup, COUNT_OF(cup)));
    }
    drop_row(stage, 2.9f, 2.4f, 5);
}

void exhibit_one_way(stage_t *stage, int32_t step) {
    if (step == 20) MUST(stage, p2_body_drop_through(stage->world, find_body(stage, TAG_DROPPER)));
    if (step != 0) return;
    add_floor(stage, 10);
    p2_shape_def_t one_way = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
    one_way.one_way = p2_vec2(0, 1);
    p2_body_def_t platform = body_at(stage, P2_BODY_STATIC, 4, 1.4f);
    add_solid(stage, &platform, &one_way, p2_box(8, 0.2f));
    for (int32_t kind = 0; kind < 4; kind++) {
        p2_body_def_t jumper = body_at(stage, P2_BODY_DYNAMIC, 1 + 1.5f * (float)kind, 0.5f);
        jumper.velocity = p2_vec2(0, 4.5f + 0.5f * (float)kind);
        add_kind(stage, &jumper, NULL, kind);
    }
    p2_body_def_t dropper = body_at(stage, P2_BODY_DYNAMIC, 7.3f, 1.9f);
    dropper.user_data = TAG_DROPPER;
    add_kind(stage, &dropper, NULL, KIND_BOX);
}

static void add_character(stage_t *stage, float x, float y, uint64_t tag) {
    p2_body_def_t def = body_at(stage, P2_BODY_KINEMATIC, x, y);
    def.user_data = tag;
    p2_geometry_t capsule = p2_capsule(p2_vec2(0, -0.3f), p2_vec2(0, 0.3f), 0.3f);
    p2_body_id body = add_solid(stage, &def, NULL, tag == TAG_RIDER ? p2_box(0.6f, 1.2f) : capsule);
    p2_character_def_t character = p2_character_def();
    if (tag == TAG_PORTER || tag == TAG_PASSENGER) character.mass = 20;
    if (tag == TAG_ROAMER) character.up = p2_vec2(0, 0);
    MUST(stage, p2_character_set_def(stage->world, body, &character));
}

static void build_course(stage_t *stage) {
    static const p2_vec2_t path[] = {{-1, 0}, {1, 0}, {1, 0.2f}, {2, 0.2f}, {3, 0.7f}, {4, 0.5f}, {7, 0.5f}, {7, 4}};
    p2_body_def_t ground = body_at(stage, P2_BODY_STATIC, 0, 0);
    add_solid(stage, &ground, NULL, p2_chain(path, COUNT_OF(path), 0));
    drop_kind(stage, 4.8f, 1, KIND_BOX);
    p2_body_def_t lift = body_at(stage, P2_BODY_KINEMATIC, 12, 0);
    lift.velocity = p2_vec2(0.5f, 0.5f);
    lift.angular_velocity = 0.1f;
    add_solid(stage, &lift, NULL, p2_box(5, 0.4f));
    add_character(stage, 0, 0.7f, TAG_WALKER);
    add_character(stage, 12, 0.9f, TAG_RIDER);
    add_character(stage, 8, 3, TAG_ROAMER);
}

/* One with a mass carries another over a seesaw, and pushes a crate off its end. */
static void build_playground(stage_t *stage) {
    p2_body_def_t ground = body_at(stage, P2_BODY_STATIC, -8, -0.7f), plank = body_at(stage, P2_BODY_DYNAMIC, -8, 0);
    add_solid(stage, &ground, NULL, p2_box(10, 0.4f));
    plank.mass = 10;
    p2_joint_def_t pivot = p2_joint_def();
    pivot.type = P2_JOINT_REVOLUTE, pivot.target = plank.position;
    pivot.body_b = add_solid(stage, &plank, NULL, p2_box(4, 0.2f));
    MUST(stage, p2_joint_create(stage->world, &pivot, NULL));
    drop_kind(stage, -7, 0.6f, KIND_BOX);
    add_character(stage, -9, 0.75f, TAG_PORTER);
    add_character(stage, -9, 2, TAG_PASSENGER);
}

static void steer(stage_t *stage, uint64_t tag, float speed, bool jumps) {
    p2_body_id body = find_body(stage, tag);
    p2_character_state_t state = {0};
    MUST(stage, p2_character_get_state(stage->world, body, &state, sizeof state));
    float rise = jumps ? 3 : state.velocity.y - 0.16f;
    MUST(stage, p2_character_set_velocity(stage->world, body, p2_vec2(speed, rise)));
}

void exhibit_characters(stage_t *stage, int32_t step) {
    if (step == 0) build_course(stage), build_playground(stage);
    steer(stage, TAG_PORTER, 3, step == 50);
    steer(stage, TAG_PASSENGER, 0, false);
    if (step == 40) MUST(stage, p2_body_apply_impulse(stage->world, find_body(stage, TAG_PASSENGER), p2_vec2(-60, 40)));
    steer(stage, TAG_WALKER, 6, false);
    steer(stage, TAG_RIDER, 0.5f, step == 20);
    if (step == 0) steer(stage, TAG_ROAMER, -3, false);
}

static void pave(stage_t *stage, int32_t first, int32_t count, const p2_shape_def_t *material) {
    p2_shape_id road = first_shape(stage, find_body(stage, TAG_ROAD));
    MUST(stage, p2_chain_set_material(stage->world, road, first, count, material));
}

static void build_road(stage_t *stage) {
    p2_vec2_t points[13];
    for (int32_t i = 0; i < COUNT_OF(points); i++) points[i] = p2_vec2((float)i, 0.05f * (float)(i % 3));
    p2_body_def_t road = body_at(stage, P2_BODY_STATIC, 0, 0);
    p2_shape_def_t shape = flagged_shape(P2_SHAPE_CONTACT_EVENTS | P2_SHAPE_HIT_EVENTS);
    road.user_data = TAG_ROAD;
    add_solid(stage, &road, &shape, p2_chain(points, COUNT_OF(points), 0));
    for (int32_t kind = 0; kind < SOLID_KIND_COUNT; kind++) drop_kind(stage, 1 + 1.5f * (float)kind, 0.8f, kind);
}

/* A chain of ice, rubber and belt, which is paved anew under what lies on it. */
void exhibit_road(stage_t *stage, int32_t step) {
    p2_shape_def_t ice = p2_shape_def(), rubber = ice, belt = flagged_shape(P2_SHAPE_CONTACT_EVENTS);
    ice.friction = 0.02f;
    rubber.restitution = 0.8f, rubber.rolling_resistance = 0.1f;
    belt.surface_speed = 2;
    if (step == 0) build_road(stage), pave(stage, 0, 4, &ice), pave(stage, 3, 4, &rubber), pave(stage, 9, 3, &belt);
    if (step == 25) pave(stage, 1, 2, &belt);
    if (step == 30) pave(stage, 5, 5, NULL);
    if (step != 35) return;
    p2_shape_id road = first_shape(stage, find_body(stage, TAG_ROAD));
    belt.surface_speed = -1;
    MUST(stage, p2_shape_set_def(stage->world, road, &belt));
}
