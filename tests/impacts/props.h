/* Things to throw and to throw them at, in a rig's metres, and the ways in which a throw is varied. */
#ifndef P2D_TESTS_PROPS_H
#define P2D_TESTS_PROPS_H

#include "rig.h"

/* Five times the overlap that the solver leaves alone. */
#define MAX_SINKING 0.01
#define MAX_ENERGY_GAIN 0.02

/* For a test that counts on the length of one call to step. */
enum { STEPPED = EVERY_SETTING & ~BY_FRAMES };

/* What must not matter. A test of n kinds has n * TAKES variants. */
enum { TAKES = 4 };
typedef struct {
    int kind;
    bool is_bullet, is_reversed; /* reversed: the bodies are made in the other order */
    double phase;                /* 0 to 1, and different in every variant */
} take_t;

take_t take_of(int variant);
/* Takes one choice out of `count` from the kind, which keeps the rest. */
int choose(take_t *take, int count);
/* Sets the velocity and the bullet flag. */
void shoot(const rig_t *rig, p2_body_id body, take_t take, double x, double y);
/* No gravity or friction. */
void in_smooth_space(rig_t *rig, double restitution);

p2_body_id empty_body(rig_t *rig, p2_body_type_t type, double x, double y, double mass);
/* The geometry is in metres. */
void attach(const rig_t *rig, p2_body_id body, p2_geometry_t geometry);
void attach_box(const rig_t *rig, p2_body_id body, double x, double y, double width, double height);
void set_angle(const rig_t *rig, p2_body_id body, double angle);
void set_spin(const rig_t *rig, p2_body_id body, double spin);
/* A closed chain about the origin. */
p2_body_id pen(rig_t *rig, double width, double height);

/* Each is 1 kg, reaches 1 m at most from its origin, and has that within its hull. */
typedef enum { PLANK, NEEDLE, CROSS, HOOK, TWO_DISCS, PELLET, MISSILE_KINDS } missile_t;
p2_body_id missile(rig_t *rig, missile_t kind, double x, double y, double angle);

/* Each is 200 m long, with its top at y = 0. */
typedef enum { LINKS, ONE_SIDED_LINKS, SHEET, KINEMATIC_SHEET, ONE_WAY_SHEET, ONE_WAY_TILES, FLOOR_KINDS } floor_t;
p2_body_id thin_floor(rig_t *rig, floor_t kind);

double spin_of(const rig_t *rig, p2_body_id body);
double bottom_of(const rig_t *rig, p2_body_id body);
/* Over the rig's bodies. The angular momentum is about the origin. */
p2_point_t total_momentum(const rig_t *rig);
double total_angular_momentum(const rig_t *rig);

#endif
