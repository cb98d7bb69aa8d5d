/* Selective mass scaling. A lane contact is as stiff as its lighter body allows, so one that is crushed under a heavy
 * one sinks in. Such a body can barely move, and so is lent inertia, though no weight, until it sags by P2_MAX_SAG or
 * is as heavy as what presses it. Piles of like bodies are left as they are. */
#ifndef P2_SOLVER_MASS_SCALING_H
#define P2_SOLVER_MASS_SCALING_H

#include "solver/context.h"

/* One group's bodies, which are its first solver bodies. */
typedef struct {
    const p2_solver_context_t *context;
    p2_bodies_t *bodies;
    uint32_t count;
    const uint8_t *zones; /* of its patch, whose bodies keep their true masses; or null */
} p2_mass_scaling_t;

P2_INLINE bool p2_is_in_patch(const p2_mass_scaling_t *scaling, uint32_t place) {
    return scaling->zones && scaling->zones[place];
}

/* Multiplies a loaded solver body's inverse masses, and takes back any warm start. */
void p2_scale_solver_body(const p2_solver_context_t *context, uint32_t place, float linear, float angular);
/* Once the bodies are loaded, and before their fields are. Returns the most that any had been lent. */
p2_lent_t p2_scale_masses(const p2_mass_scaling_t *scaling);
/* For the next step, from the forces that the contacts have stored. */
void p2_update_mass_scales(const p2_mass_scaling_t *scaling, const p2_batches_t *contacts);

#endif
