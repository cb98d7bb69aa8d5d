/* A world that is built and read in metres, whatever its units, and tests that run in several such worlds. */
#ifndef P2D_TESTS_RIG_H
#define P2D_TESTS_RIG_H

#include "scene.h"

#define FIXED 0.0 /* as a mass: the body is static */
#define DEGREE (PI / 180)

enum { MAX_RIG_BODIES = 512, MAX_RIG_JOINTS = 256, MAX_RIG_CONTACTS = 128 };

typedef struct {
    p2_world_t *world;
    double metre, dt;
    double frame;            /* the seconds given to each p2_world_advance(), or 0 to step */
    p2_shape_def_t material; /* of the bodies to come */
    p2_body_id pushed;       /* see push() */
    p2_vec2_t force;
    p2_body_id bodies[MAX_RIG_BODIES]; /* the dynamic ones, oldest first */
    p2_joint_id hinges[MAX_RIG_JOINTS];
    int body_count, hinge_count;
} rig_t;

/* Sets of settings. Each differs from the standard one in one way. */
enum {
    STANDARD = 1 << 0, /* metres, Euler, and 60 steps a second */
    AT_30_HZ = 1 << 1,
    AT_240_HZ = 1 << 2,
    IN_PIXELS = 1 << 3,
    WITH_VERLET = 1 << 4,
    BY_FRAMES = 1 << 5, /* p2_world_advance(), at 144 frames a second */
    EVERY_SETTING = (1 << 6) - 1,
    FEW_SETTINGS = STANDARD | AT_30_HZ | IN_PIXELS, /* for a costly test */
    IN_LANES = 1 << 6                               /* with any of those: the direct solver is switched off */
};

typedef struct {
    const char *name;
    void (*run)(rig_t *rig, int variant);
    int variant_count;
    unsigned settings;
} rig_test_t;

#define RIG_TEST(test, variant_count, settings)                                                                        \
    { #test, test, variant_count, settings }

/* Each variant in each setting is a cmocka test, with a new rig. Returns the exit status. */
int run_rig_tests(const rig_test_t *tests, int count);

p2_point_t in_units(const rig_t *rig, p2_point_t metres);
p2_body_id block(rig_t *rig, double x, double y, double width, double height, double mass);
p2_body_id disc(rig_t *rig, double x, double y, double radius, double mass);
/* A capsule. */
p2_body_id bar(rig_t *rig, p2_point_t from, p2_point_t to, double radius, double mass);
/* Its top is at y = 0. */
p2_body_id ground(rig_t *rig);
/* Unit boxes of 1 kg, up from the origin. Returns the top one. */
p2_body_id stack(rig_t *rig, int count);
/* Hinged bars of 1 kg in a line, tied to the world at `from`. Returns the last. */
p2_body_id chain(rig_t *rig, p2_point_t from, p2_point_t to, int links);

p2_joint_def_t joint_def(const rig_t *rig, p2_joint_type_t type, p2_body_id a, p2_body_id b, p2_point_t on_a,
                         p2_point_t on_b);
p2_joint_id hinge(rig_t *rig, p2_body_id a, p2_body_id b, p2_point_t pin);
p2_joint_id rod(const rig_t *rig, p2_body_id a, p2_body_id b, p2_point_t on_a, p2_point_t on_b);

void set_velocity(const rig_t *rig, p2_body_id body, double x, double y);
/* Newtons that act on one body from now on. */
void push(rig_t *rig, p2_body_id body, double x, double y);
/* Takes one step. */
void tick(const rig_t *rig);
int steps_in(const rig_t *rig, double seconds);
void run_for(const rig_t *rig, double seconds);

p2_point_t position_of(const rig_t *rig, p2_body_id body);
p2_point_t velocity_of(const rig_t *rig, p2_body_id body);
double speed_of(const rig_t *rig, p2_body_id body);
/* In newtons, on the joint's body b. */
p2_point_t force_in(const rig_t *rig, p2_joint_id joint);
double gap_in(const rig_t *rig, p2_joint_id joint);

/* Over all of the rig's bodies or hinges. Potential energy is from y = 0. */
double total_energy(const rig_t *rig);
double top_speed(const rig_t *rig);
double widest_gap(const rig_t *rig);
/* A body's contacts, and the deepest overlap of any body. Both fail if a body has over `most` contacts. */
int list_contacts(const rig_t *rig, p2_body_id body, int most, p2_contact_t contacts[MAX_RIG_CONTACTS]);
double deepest_among(const rig_t *rig, int most);
/* Steps, and returns the most that the measure was after any step. */
double peak_over(const rig_t *rig, double seconds, double (*measure)(const rig_t *rig));

#endif
