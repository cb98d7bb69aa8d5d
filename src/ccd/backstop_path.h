/* Following the middles of one body's shapes along its chord, and putting it back before what they have crossed. */
#ifndef P2_CCD_BACKSTOP_PATH_H
#define P2_CCD_BACKSTOP_PATH_H

#include "ccd/backstop.h"

/* A dynamic body is a wall to one that is much lighter and smaller, as a door or a cup is. A small one would carry it
 * along as if it were a plane. A character finds its own way among those. The ratio of sizes is borrowed from that of
 * masses, and not derived. */
bool p2_is_wall_to(const p2_scene_t *scene, uint32_t large, uint32_t small);
/* In the large one's frame, by so much that a middle which was clear of its walls may be in one. */
bool p2_has_travelled_in(const p2_backstop_t *backstop, uint32_t small, uint32_t large);

/* Both return whether it moved. The second searches in the frame of `large`, and acts only if what it meets first is
 * dynamic. */
bool p2_put_back(const p2_backstop_t *backstop, const p2_contacts_t *contacts, p2_bodies_t *bodies, uint32_t index);
bool p2_put_back_in(const p2_backstop_t *backstop, const p2_contacts_t *contacts, p2_bodies_t *bodies, uint32_t small,
                    uint32_t large);

#endif
