/* A seeded closed room, with random bodies thrown about it. */
#ifndef P2D_TESTS_ROOM_H
#define P2D_TESTS_ROOM_H

#include "random_geometry.h"
#include "scene.h"

enum { MAX_ROOM_BODIES = 9, MAX_ROOM_SIDES = 24 };

typedef enum { ROOM_STILL, ROOM_GLIDING, ROOM_TURNING, ROOM_SHAKEN } room_motion_t;

typedef struct {
    p2_world_t *world;
    p2_body_id walls, bodies[MAX_ROOM_BODIES];
    int body_count, side_count, step_count;
    double radius; /* of the circle within the walls, which are a regular polygon */
    room_motion_t motion;
    double shake; /* the walls' top speed */
    char description[160];
} room_t;

room_t random_room(uint64_t seed);
void step_room(room_t *room);
/* How many shapes have their centroids outside. */
int count_leaks(const room_t *room);
/* As seen from the room, in which a shaken one's is not kept. It is never negative. */
double room_energy(const room_t *room);

#endif
