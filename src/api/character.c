#include "api/call.h"
#include "world/edit.h"

p2_status_t p2_character_def_init(p2_character_def_t *def, size_t size) {
    return p2_init_def(&p2_character_def_table, def, size);
}

static p2_character_t *find_character(p2_call_t *call, p2_body_id body) {
    uint32_t index = p2_find_body(call, "body", body);
    if (!p2_ok(call)) return NULL;
    index = call->world->bodies.details.at[index].character;
    if (index != P2_NONE) return &call->world->characters.at[index];
    p2_refuse(&call->error, P2_ERROR_WRONG_TYPE, "body is not a character; make it one with p2_character_set_def");
    return NULL;
}

p2_status_t p2_character_set_def(p2_world_t *world, p2_body_id body, const p2_character_def_t *def) {
    P2_CHANGING(world);
    uint32_t index = p2_find_body(&call, "body", body);
    p2_character_def_t own = p2_character_def_defaults;
    if (def) p2_import(&call, "def", &p2_character_def_table, &own, def);
    if (!p2_def_check(&p2_character_def_table, &own, call.metre, error)) return p2_end(&call);
    if (world->bodies.details.at[index].type == P2_BODY_KINEMATIC) p2_make_character(world, index, &own, error);
    else p2_refuse(error, P2_ERROR_WRONG_TYPE, "body is not kinematic");
    return p2_end(&call);
}

p2_status_t p2_character_get_def(const p2_world_t *world, p2_body_id body, p2_character_def_t *def, size_t size) {
    P2_READING(world);
    const p2_character_t *character = find_character(&call, body);
    if (character && p2_check_out(&call, "def", def, size))
        p2_export_def(def, size, &character->def, sizeof character->def);
    return p2_end(&call);
}

p2_status_t p2_character_set_velocity(p2_world_t *world, p2_body_id body, p2_vec2_t velocity) {
    P2_CHANGING(world);
    p2_character_t *character = find_character(&call, body);
    /* The state follows at once, so that a frame with no step in it loses nothing. */
    if (character && p2_check_velocity(error, "velocity", velocity, call.metre))
        character->desired_velocity = character->state.velocity = velocity;
    return p2_end(&call);
}

p2_status_t p2_character_get_state(const p2_world_t *world, p2_body_id body, p2_character_state_t *state, size_t size) {
    P2_READING(world);
    const p2_character_t *character = find_character(&call, body);
    if (character && p2_check_out(&call, "state", state, size))
        p2_copy_out(state, size, &character->state, sizeof character->state);
    return p2_end(&call);
}
