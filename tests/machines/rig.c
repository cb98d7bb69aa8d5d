#include "rig.h"

enum { MAX_CASES = 4096 };

typedef struct {
    const char *name;
    double rate, metre, frame;
    p2_integrator_t integrator;
} setting_t;

/* In the order of their bits. */
static const setting_t settings[] = {
    {"standard", 60, 1, 0, P2_INTEGRATOR_EULER}, {"30 Hz", 30, 1, 0, P2_INTEGRATOR_EULER},
    {"240 Hz", 240, 1, 0, P2_INTEGRATOR_EULER},  {"pixels", 60, 50, 0, P2_INTEGRATOR_EULER},
    {"Verlet", 60, 1, 0, P2_INTEGRATOR_VERLET},  {"frames", 60, 1, 1.0 / 144, P2_INTEGRATOR_EULER},
};

typedef struct {
    const rig_test_t *test;
    const setting_t *setting;
    int variant;
    char name[128];
} case_t;

static void run_case(void **state) {
    const case_t *c = *state;
    rig_t rig = {.metre = c->setting->metre, .dt = 1 / c->setting->rate, .frame = c->setting->frame};
    p2_world_def_t def = p2_world_def();
    def.flags = c->test->settings & IN_LANES ? P2_WORLD_NO_EXTRA_SUBSTEPS : 0;
    def.length_unit = (float)rig.metre;
    def.gravity = p2_vec2(0, (float)(-GRAVITY * rig.metre));
    def.integrator = c->setting->integrator;
    def.fixed_step = rig.frame > 0 ? (float)rig.dt : def.fixed_step;
    rig.world = open_world_with(def);
    rig.material = p2_shape_def();
    c->test->run(&rig, c->variant);
    if (c->test->settings & IN_LANES) assert_int_equal(stats_of(rig.world).boosted_bodies, 0);
    close_world(rig.world);
}

static struct CMUnitTest entry_for(case_t *c) {
    (void)snprintf(c->name, sizeof c->name, "%s, variant %d, %s%s", c->test->name, c->variant, c->setting->name,
                   c->test->settings & IN_LANES ? ", in lanes" : "");
    return (struct CMUnitTest){c->name, run_case, NULL, NULL, c};
}

int run_rig_tests(const rig_test_t *tests, int count) {
    static case_t cases[MAX_CASES];
    static struct CMUnitTest entries[MAX_CASES];
    size_t used = 0;
    for (const rig_test_t *test = tests; test < tests + count; test++)
        for (int variant = 0; variant < test->variant_count; variant++)
            for (int i = 0; i < COUNT_OF(settings); i++) {
                if (!(test->settings & 1U << i)) continue;
                if (used == MAX_CASES) return 1;
                cases[used] = (case_t){test, &settings[i], variant, ""};
                entries[used] = entry_for(&cases[used]);
                used++;
            }
    return _cmocka_run_group_tests("tests", entries, used, NULL, NULL) != 0;
}

p2_point_t in_units(const rig_t *rig, p2_point_t metres) {
    return p2_point(metres.x * rig->metre, metres.y * rig->metre);
}

static p2_point_t in_metres(const rig_t *rig, double x, double y) { return p2_point(x / rig->metre, y / rig->metre); }

static p2_body_id solid(rig_t *rig, double x, double y, p2_geometry_t geometry, double mass) {
    p2_body_def_t def = p2_body_def();
    def.type = mass > 0 ? P2_BODY_DYNAMIC : P2_BODY_STATIC;
    def.position = in_units(rig, p2_point(x, y));
    def.mass = (float)mass;
    p2_body_id body;
    assert_ok(p2_body_create(rig->world, &def, &body));
    assert_ok(p2_shape_create(rig->world, body, &rig->material, &geometry, NULL));
    assert_true(rig->body_count < MAX_RIG_BODIES);
    if (mass > 0) rig->bodies[rig->body_count++] = body;
    return body;
}

p2_body_id block(rig_t *rig, double x, double y, double width, double height, double mass) {
    return solid(rig, x, y, p2_box((float)(width * rig->metre), (float)(height * rig->metre)), mass);
}

p2_body_id disc(rig_t *rig, double x, double y, double radius, double mass) {
    return solid(rig, x, y, p2_circle(p2_vec2(0, 0), (float)(radius * rig->metre)), mass);
}

p2_body_id bar(rig_t *rig, p2_point_t from, p2_point_t to, double radius, double mass) {
    p2_vec2_t half = p2_scale(p2_point_sub(to, from), (float)rig->metre / 2);
    p2_geometry_t capsule = p2_capsule(p2_scale(half, -1), half, (float)(radius * rig->metre));
    return solid(rig, (from.x + to.x) / 2, (from.y + to.y) / 2, capsule, mass);
}

p2_body_id ground(rig_t *rig) { return block(rig, 0, -1, 600, 2, FIXED); }

p2_body_id stack(rig_t *rig, int count) {
    p2_body_id top = NO_BODY;
    for (int i = 0; i < count; i++) top = block(rig, 0, i + 0.5, 1, 1, 1);
    return top;
}

p2_body_id chain(rig_t *rig, p2_point_t from, p2_point_t to, int links) {
    p2_body_id last = NO_BODY;
    p2_point_t pin = from;
    for (int i = 1; i <= links; i++) {
        p2_point_t end = p2_point(from.x + (to.x - from.x) * i / links, from.y + (to.y - from.y) * i / links);
        p2_body_id link = bar(rig, pin, end, 0.05, 1);
        hinge(rig, last, link, pin);
        last = link, pin = end;
    }
    return last;
}

p2_joint_def_t joint_def(const rig_t *rig, p2_joint_type_t type, p2_body_id a, p2_body_id b, p2_point_t on_a,
                         p2_point_t on_b) {
    return joint_between(rig->world, type, a, b, in_units(rig, on_a), in_units(rig, on_b));
}

p2_joint_id hinge(rig_t *rig, p2_body_id a, p2_body_id b, p2_point_t pin) {
    assert_true(rig->hinge_count < MAX_RIG_JOINTS);
    p2_joint_id joint = add_joint(rig->world, joint_def(rig, P2_JOINT_REVOLUTE, a, b, pin, pin));
    return rig->hinges[rig->hinge_count++] = joint;
}

p2_joint_id rod(const rig_t *rig, p2_body_id a, p2_body_id b, p2_point_t on_a, p2_point_t on_b) {
    return add_joint(rig->world, joint_def(rig, P2_JOINT_DISTANCE, a, b, on_a, on_b));
}

void set_velocity(const rig_t *rig, p2_body_id body, double x, double y) {
    launch(rig->world, body, x * rig->metre, y * rig->metre);
}

void push(rig_t *rig, p2_body_id body, double x, double y) {
    rig->pushed = body;
    rig->force = p2_vec2((float)(x * rig->metre), (float)(y * rig->metre));
}

void tick(const rig_t *rig) {
    for (int32_t steps = 0; steps == 0;) {
        if (rig->pushed.bits) assert_ok(p2_body_apply_force(rig->world, rig->pushed, rig->force));
        steps = 1;
        if (rig->frame > 0) assert_ok(p2_world_advance(rig->world, (float)rig->frame, &steps));
        else assert_ok(p2_world_step(rig->world, (float)rig->dt));
    }
}

int steps_in(const rig_t *rig, double seconds) { return (int)lround(seconds / rig->dt); }

void run_for(const rig_t *rig, double seconds) {
    for (int i = steps_in(rig, seconds); i > 0; i--) tick(rig);
}

p2_point_t position_of(const rig_t *rig, p2_body_id body) {
    p2_point_t position = p2_body_position(rig->world, body);
    return in_metres(rig, position.x, position.y);
}

p2_point_t velocity_of(const rig_t *rig, p2_body_id body) {
    p2_vec2_t velocity = p2_body_velocity(rig->world, body);
    return in_metres(rig, velocity.x, velocity.y);
}

double speed_of(const rig_t *rig, p2_body_id body) { return distance_between(velocity_of(rig, body), ORIGIN); }

p2_point_t force_in(const rig_t *rig, p2_joint_id joint) {
    p2_vec2_t force = state_of(rig->world, joint).force;
    return in_metres(rig, force.x, force.y);
}

double gap_in(const rig_t *rig, p2_joint_id joint) {
    p2_joint_state_t state = state_of(rig->world, joint);
    return distance_between(state.anchor_a, state.anchor_b) / rig->metre;
}

double total_energy(const rig_t *rig) {
    double gravity = -world_def_of(rig->world).gravity.y, energy = 0;
    for (const p2_body_id *body = rig->bodies; body < rig->bodies + rig->body_count; body++)
        energy += kinetic_energy(rig->world, *body) +
                  mass_of(rig->world, *body).mass * gravity * p2_body_position(rig->world, *body).y;
    return energy / (rig->metre * rig->metre);
}

double top_speed(const rig_t *rig) {
    double speed = 0;
    for (int i = 0; i < rig->body_count; i++) speed = max_or_nan(speed, speed_of(rig, rig->bodies[i]));
    return speed;
}

double widest_gap(const rig_t *rig) {
    double gap = 0;
    for (int i = 0; i < rig->hinge_count; i++) gap = max_or_nan(gap, gap_in(rig, rig->hinges[i]));
    return gap;
}

double peak_over(const rig_t *rig, double seconds, double (*measure)(const rig_t *rig)) {
    double peak = -HUGE_VAL;
    for (int i = steps_in(rig, seconds); i > 0; i--) {
        tick(rig);
        peak = max_or_nan(peak, measure(rig));
    }
    return peak;
}

int list_contacts(const rig_t *rig, p2_body_id body, int most, p2_contact_t contacts[MAX_RIG_CONTACTS]) {
    int32_t count;
    assert_ok(p2_body_contacts(rig->world, body, contacts, sizeof *contacts, MAX_RIG_CONTACTS, &count));
    assert_in_range(count, 0, most);
    return count;
}

double deepest_among(const rig_t *rig, int most) {
    double deepest = 0;
    p2_contact_t contacts[MAX_RIG_CONTACTS];
    for (int body = 0; body < rig->body_count; body++)
        for (int i = list_contacts(rig, rig->bodies[body], most, contacts); i-- > 0;)
            deepest = max_or_nan(deepest, contacts[i].penetration / rig->metre);
    return deepest;
}
