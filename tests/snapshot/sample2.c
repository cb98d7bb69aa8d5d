#include "sample2.h"

p2_point_t sample_bay(uint64_t bay, double x, double y) { return p2_point(x, y + 50 * (double)bay); }

p2_field_def_t sample_field(void) {
    p2_field_def_t def = p2_field_def();
    def.flags = P2_FIELD_REPLACES_GRAVITY | P2_FIELD_NO_REACTION;
    def.acceleration = p2_vec2(0.5f, -3);
    def.pull = 8;
    def.pull_radius = 2.5f;
    def.falloff = 2;
    def.fluid_density = 0.75f;
    def.flow = p2_vec2(-1.5f, 5);
    def.drag = 0.25f;
    return def;
}

p2_shape_def_t sample_surface(uint64_t name) {
    p2_shape_def_t def = p2_shape_def();
    if (name == SAMPLE_FIELD || name == SAMPLE_POOL || name == SAMPLE_GATE) def.flags = P2_SHAPE_SENSOR;
    if (name == SAMPLE_SHARD || name == SAMPLE_PANE) def.break_impulse = SAMPLE_BREAK_IMPULSE;
    if (name == SAMPLE_SCALE) def.force_threshold = 0.5f * SAMPLE_WEIGHT;
    if (name == SAMPLE_BUMPER || name == SAMPLE_BALL) def.restitution = SAMPLE_RESTITUTION;
    return def;
}

p2_shape_def_t sample_segment(void) {
    p2_shape_def_t def = sample_surface(SAMPLE_TRACK);
    def.friction = 0.15f;
    def.restitution = 1.25f;
    def.rolling_resistance = 0.05f;
    def.surface_speed = -2;
    def.one_way = p2_vec2(0, 1);
    return def;
}

/* Those with no ground are top-down. A metre is 2 units. */
p2_character_def_t sample_heavy_character(uint64_t name) {
    p2_character_def_t def = sample_character();
    if (name != SAMPLE_RIDER && name != SAMPLE_LIFTED) def.up = p2_vec2(0, 0);
    def.push_force = 0.5f * SAMPLE_PUSH;
    def.mass = name == SAMPLE_HOST || name == SAMPLE_GHOST ? 0 : SAMPLE_MASS;
    return def;
}

p2_joint_def_t sample_weld(uint64_t name, p2_body_id body) {
    p2_joint_def_t def = joint_between(P2_JOINT_WELD, P2_JOINT_LOSS_EVENT, (p2_body_id){0}, body);
    def.user_data = name;
    def.target = sample_bay(name, 0, 0);
    if (name == SAMPLE_SPRUNG) def.linear_hertz = 2, def.linear_damping_ratio = 0.9f;
    else def.anchor_b = p2_vec2(-1, 0), def.break_force = 50 * SAMPLE_WEIGHT, def.break_torque = 60 * SAMPLE_WEIGHT;
    return def;
}

static float mass_of(uint64_t name) {
    switch (name) {
    case SAMPLE_DONOR:
    case SAMPLE_HEIR:
    case SAMPLE_RAFT: return 0; /* from the shapes */
    case SAMPLE_ANVIL: return SAMPLE_ANVIL_MASS;
    case SAMPLE_CRATE: return SAMPLE_CRATE_MASS;
    default: return SAMPLE_MASS;
    }
}

static p2_body_id add(stage_t *stage, uint64_t name, p2_body_type_t type, p2_point_t at, p2_geometry_t geometry) {
    p2_body_def_t def = p2_body_def();
    def.type = type;
    def.flags = P2_BODY_NO_SLEEP | (name == SAMPLE_WAGON ? P2_BODY_LOCK_Y | P2_BODY_LOCK_ROTATION : 0);
    def.user_data = name;
    def.position = at;
    def.gravity_scale = type == P2_BODY_KINEMATIC ? 1 : 0;
    def.mass = mass_of(name);
    p2_shape_def_t shape = sample_surface(name);
    return add_solid(stage, &def, &shape, geometry);
}

static p2_body_id add_box(stage_t *stage, uint64_t name, p2_point_t at) {
    return add(stage, name, P2_BODY_DYNAMIC, at, p2_box(1, 1));
}

static p2_body_id add_fixed(stage_t *stage, uint64_t name, p2_geometry_t geometry) {
    return add(stage, name, P2_BODY_STATIC, sample_bay(name, 0, 0), geometry);
}

static p2_shape_id add_plank(stage_t *stage, p2_body_id body, float x) {
    p2_geometry_t box = p2_box(1, 1);
    box.center.x = x;
    return add_shape(stage, body, NULL, box);
}

static p2_body_id with_weight(stage_t *stage, p2_body_id body) {
    p2_body_def_t def;
    assert_ok(p2_body_get_def(stage->world, body, &def, sizeof def));
    def.gravity_scale = 1;
    assert_ok(p2_body_set_def(stage->world, body, &def));
    return body;
}

/* Keeps an id as the user data of the body's first shape. */
static void remember(stage_t *stage, uint64_t name, uint64_t id) {
    p2_shape_def_t def = sample_surface(name);
    def.user_data = id;
    assert_ok(p2_shape_set_def(stage->world, first_shape(stage, find_body(stage, name)), &def));
}

static void set_velocity(stage_t *stage, uint64_t name, float x, float y) {
    assert_ok(p2_body_set_velocity(stage->world, find_body(stage, name), p2_vec2(x, y)));
}

static void add_joint_to_lose(stage_t *stage) {
    p2_body_id keeper = add_box(stage, SAMPLE_KEEPER, sample_bay(SAMPLE_KEEPER, 0, 0));
    p2_body_id lost = add_box(stage, SAMPLE_LOST, sample_bay(SAMPLE_KEEPER, 2, 0));
    p2_joint_def_t def = joint_between(P2_JOINT_REVOLUTE, P2_JOINT_LOSS_EVENT, keeper, lost);
    def.user_data = SAMPLE_LOST_JOINT_DATA;
    p2_point_t hinge = sample_bay(SAMPLE_KEEPER, 1, 0);
    remember(stage, SAMPLE_KEEPER, add_joint(stage, def, hinge, hinge).bits);
}

static void add_sensors(stage_t *stage) {
    static const uint16_t cells[] = {3, 2};
    add(stage, SAMPLE_FIELD, P2_BODY_DYNAMIC, sample_bay(SAMPLE_FIELD, 0, 0), p2_box(20, 20));
    add_box(stage, SAMPLE_SWIMMER, sample_bay(SAMPLE_FIELD, SAMPLE_SWIMMER_X, 0));
    add_fixed(stage, SAMPLE_POOL, p2_tiles(2, 1, 4, 3, cells));
    add_box(stage, SAMPLE_WADER, sample_bay(SAMPLE_POOL, 4, 2));
    add_fixed(stage, SAMPLE_GATE, p2_box(0.25f, 4));
    add_box(stage, SAMPLE_DART, sample_bay(SAMPLE_GATE, -2, 0));
}

static void add_materials(stage_t *stage) {
    static const p2_vec2_t track[] = {{3, 0}, {1, 0}, {-1, 0}, {-3, 0}};
    add_fixed(stage, SAMPLE_SHARD, p2_box(0.25f, 4));
    add_fixed(stage, SAMPLE_PANE, p2_box(0.25f, 4));
    add_box(stage, SAMPLE_STRIKER, sample_bay(SAMPLE_SHARD, -1, 0));
    set_velocity(stage, SAMPLE_STRIKER, SAMPLE_SPEED, 0);
    add_fixed(stage, SAMPLE_SCALE, p2_box(4, 1));
    with_weight(stage, add_box(stage, SAMPLE_BURDEN, sample_bay(SAMPLE_SCALE, 0, 1)));
    add_fixed(stage, SAMPLE_BUMPER, p2_box(0.25f, 4));
    add(stage, SAMPLE_BALL, P2_BODY_DYNAMIC, sample_bay(SAMPLE_BUMPER, -1, 0), p2_circle(p2_vec2(0, 0), 0.5f));
    p2_body_id body = add_fixed(stage, SAMPLE_TRACK, p2_chain(track, COUNT_OF(track), 0));
    p2_shape_def_t own = sample_segment();
    assert_ok(p2_chain_set_material(stage->world, first_shape(stage, body), SAMPLE_OWN_SEGMENT, 1, &own));
}

/* Only an outline that is large beside the cut is carved in place. */
static void add_hills(stage_t *stage) {
    enum { WIDTH = 2 * SAMPLE_HILL_COUNT };
    p2_vec2_t points[2 * (WIDTH + 1)];
    for (int32_t x = 0; x <= WIDTH; x++) {
        points[x] = p2_vec2((float)x, (float)-(x % 2));
        points[COUNT_OF(points) - 1 - x] = p2_vec2((float)x, (float)(2 + x % 2));
    }
    p2_body_id body = add_fixed(stage, SAMPLE_HILLS, p2_outline(points, COUNT_OF(points)));
    p2_geometry_t cutter = p2_box(1, 1);
    p2_transform_t at = p2_transform(sample_bay(SAMPLE_HILLS, SAMPLE_CRATER_X, 1), 0);
    assert_ok(p2_body_carve(stage->world, body, &cutter, at, NULL, 0, NULL));
}

static void add_compounds(stage_t *stage) {
    p2_body_id donor = add_box(stage, SAMPLE_DONOR, sample_bay(SAMPLE_DONOR, 0, 0));
    remember(stage, SAMPLE_DONOR, add_plank(stage, donor, 4).bits);
    add_box(stage, SAMPLE_HEIR, sample_bay(SAMPLE_DONOR, 5, 0));
    p2_body_id raft = add_box(stage, SAMPLE_RAFT, sample_bay(SAMPLE_RAFT, 0, 0));
    for (int32_t i = 1; i < SAMPLE_PLANKS; i++) add_plank(stage, raft, (float)i);
}

static void add_hanging(stage_t *stage) {
    for (uint64_t name = SAMPLE_SPRUNG; name <= SAMPLE_BRACKET; name++) {
        p2_body_id body = with_weight(stage, add_box(stage, name, sample_bay(name, name == SAMPLE_BRACKET, 0)));
        p2_joint_def_t def = sample_weld(name, body);
        assert_ok(p2_joint_create(stage->world, &def, NULL));
    }
    p2_body_id above = {0};
    for (uint64_t name = SAMPLE_LINK; name <= SAMPLE_ANVIL; name++) {
        double top = name == SAMPLE_LINK ? 0 : -2;
        p2_body_id body = with_weight(stage, add_box(stage, name, sample_bay(SAMPLE_LINK, 0, top - 1)));
        p2_point_t hinge = sample_bay(SAMPLE_LINK, 0, top);
        add_joint(stage, joint_between(P2_JOINT_REVOLUTE, 0, above, body), hinge, hinge);
        above = body;
    }
}

static p2_body_id add_character(stage_t *stage, uint64_t name, p2_point_t at) {
    p2_body_id body = add(stage, name, P2_BODY_KINEMATIC, at, p2_box(1, 1));
    p2_character_def_t def = sample_heavy_character(name);
    assert_ok(p2_character_set_def(stage->world, body, &def));
    return body;
}

static void walk(stage_t *stage, uint64_t name, float x, float y) {
    assert_ok(p2_character_set_velocity(stage->world, find_body(stage, name), p2_vec2(x, y)));
}

static void add_characters(stage_t *stage) {
    add_character(stage, SAMPLE_KNOCKED, sample_bay(SAMPLE_KNOCKED, 0, 0));
    add(stage, SAMPLE_WAGON, P2_BODY_DYNAMIC, sample_bay(SAMPLE_WAGON, 0, 0), p2_box(100, 1));
    add_character(stage, SAMPLE_RIDER, sample_bay(SAMPLE_WAGON, 0, 1.05));
    walk(stage, SAMPLE_RIDER, 0, -1);
    add_character(stage, SAMPLE_PUSHER, sample_bay(SAMPLE_PUSHER, 0, 0));
    add_box(stage, SAMPLE_CRATE, sample_bay(SAMPLE_PUSHER, 1.5, 0));
    p2_point_t at = sample_bay(SAMPLE_TETHERED, 2, 0);
    p2_body_id tethered = add_character(stage, SAMPLE_TETHERED, at);
    p2_joint_def_t rope = joint_between(P2_JOINT_DISTANCE, P2_JOINT_LIMIT, (p2_body_id){0}, tethered);
    add_joint(stage, rope, sample_bay(SAMPLE_TETHERED, 0, 0), at);
    add_character(stage, SAMPLE_HOST, sample_bay(SAMPLE_HOST, 0, 0));
    add_character(stage, SAMPLE_GHOST, sample_bay(SAMPLE_HOST, 0, 0));
    add_fixed(stage, SAMPLE_LEDGE, p2_box(4, 1));
    add_character(stage, SAMPLE_LIFTED, sample_bay(SAMPLE_LEDGE, 0, 1.05));
    walk(stage, SAMPLE_LIFTED, 0, -1);
}

static void knock(stage_t *stage, float x, float y) {
    p2_vec2_t impulse = p2_vec2(SAMPLE_MASS * x, SAMPLE_MASS * y);
    assert_ok(p2_body_apply_impulse(stage->world, find_body(stage, SAMPLE_KNOCKED), impulse));
}

void sample_lift(stage_t *stage) {
    assert_ok(p2_body_apply_force(stage->world, find_body(stage, SAMPLE_LIFTED), p2_vec2(0, 2 * SAMPLE_WEIGHT)));
}

static void set_off(stage_t *stage) {
    knock(stage, SAMPLE_SPEED, 0);
    walk(stage, SAMPLE_RIDER, SAMPLE_SPEED, -1);
    walk(stage, SAMPLE_PUSHER, SAMPLE_SPEED, 0);
    walk(stage, SAMPLE_TETHERED, SAMPLE_SPEED, 0);
    walk(stage, SAMPLE_GHOST, SAMPLE_GHOST_SPEED, 0);
}

static void make_last_changes(stage_t *stage) {
    p2_world_t *world = stage->world;
    p2_field_def_t field = sample_field();
    assert_ok(p2_shape_set_field(world, first_shape(stage, find_body(stage, SAMPLE_FIELD)), &field));
    with_weight(stage, find_body(stage, SAMPLE_SWIMMER));
    set_velocity(stage, SAMPLE_DONOR, 0, SAMPLE_SPEED);
    p2_shape_id gift = {p2_shape_user_data(world, first_shape(stage, find_body(stage, SAMPLE_DONOR)))};
    assert_ok(p2_shape_set_body(world, gift, find_body(stage, SAMPLE_HEIR)));
    knock(stage, 0, SAMPLE_SPEED);
    assert_ok(p2_body_destroy(world, find_body(stage, SAMPLE_LOST)));
}

host_t *sample2_build(void) {
    host_t *host = sample_begin(0);
    stage_t *stage = &host->stage;
    add_joint_to_lose(stage);
    add_sensors(stage);
    add_materials(stage);
    add_hills(stage);
    add_compounds(stage);
    add_hanging(stage);
    add_characters(stage);
    run_sample(stage, SAMPLE_EARLY_STEPS);
    set_off(stage);
    run_sample(stage, SAMPLE_STEPS - SAMPLE_EARLY_STEPS - 1);
    set_velocity(stage, SAMPLE_DART, 4 / SAMPLE_STEP, 0);
    sample_lift(stage);
    sample_finish(stage);
    make_last_changes(stage);
    return host;
}
