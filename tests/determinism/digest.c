#include "digest.h"

#include "../common/count_of.h"
#include "random.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BODIES = 256, MAX_LISTED = 16 };

uint64_t digest_fold(uint64_t digest, uint64_t word) {
    digest = (digest ^ word) * 0x9E3779B97F4A7C15U + 1;
    return digest ^ (digest >> 29);
}

/* Public structs have no padding, and every tested platform is little-endian. */
uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        digest = digest_fold(digest, word);
    }
    return digest;
}

static uint64_t fold_list(uint64_t digest, const void *items, size_t size, int32_t count) {
    size_t listed = (size_t)(count < MAX_LISTED ? count : MAX_LISTED);
    return digest_bytes(digest_fold(digest, (uint64_t)count), items, size * listed);
}

uint64_t digest_events(const p2_world_t *world) {
    uint64_t digest = 0;
    for (int32_t i = 0; i < p2_world_event_count(world); i++) {
        p2_event_t event = {0};
        p2_world_get_event(world, i, &event, sizeof event);
        digest = digest_bytes(digest, &event, sizeof event);
    }
    return digest;
}

/* Of those that are awake. Which others are listed depends on what a copy or a load replaced. */
uint64_t digest_moved(const p2_world_t *world) {
    int32_t count = 0, awake = 0;
    p2_world_read_moved(world, NULL, 0, 0, &count);
    p2_body_state_t *states = calloc((size_t)count + 1, sizeof *states);
    if (!states) abort();
    p2_world_read_moved(world, states, sizeof *states, count, &count);
    for (int32_t i = 0; i < count; i++)
        if (states[i].awake) states[awake++] = states[i];
    uint64_t digest = fold_list(0, states, sizeof *states, awake);
    free(states);
    return digest;
}

static uint64_t digest_surroundings(const p2_world_t *world, p2_point_t center, p2_vec2_t offset) {
    p2_hit_t hits[MAX_LISTED] = {0};
    size_t size = sizeof hits[0];
    p2_geometry_t probe = p2_box(0.6f, 0.3f);
    p2_transform_t start = p2_transform(p2_point_add(center, offset), offset.x);
    p2_vec2_t across = p2_scale(offset, -2);

    p2_world_cast_ray(world, start.position, across, NULL, &hits[0], size);
    p2_world_cast_shape(world, &probe, start, across, NULL, &hits[1], size);
    p2_world_nearest(world, start.position, 5, NULL, &hits[2], size);
    uint64_t digest = fold_list(0, hits, size, 3);

    int32_t count = 0;
    p2_world_cast_all(world, NULL, start, across, NULL, hits, size, MAX_LISTED, &count);
    digest = fold_list(digest, hits, size, count);
    p2_world_overlap_point(world, center, NULL, hits, size, MAX_LISTED, &count);
    digest = fold_list(digest, hits, size, count);
    p2_world_overlap_shape(world, &probe, p2_transform(center, offset.y), NULL, hits, size, MAX_LISTED, &count);
    digest = fold_list(digest, hits, size, count);
    p2_bounds_t bounds = {p2_point_add(center, p2_vec2(-1, -1)), p2_point_add(center, p2_vec2(1, 1))};
    p2_world_overlap_bounds(world, bounds, NULL, hits, size, MAX_LISTED, &count);
    return fold_list(digest, hits, size, count);
}

/* A concave outline and a chain, as probes. */
static uint64_t digest_paths(const p2_world_t *world, p2_point_t center, p2_vec2_t offset) {
    static const p2_vec2_t dart[] = {{-0.8f, -0.6f}, {0, -0.2f}, {0.8f, -0.6f}, {0, 0.9f}};
    const p2_geometry_t probes[] = {p2_outline(dart, COUNT_OF(dart)), p2_chain(dart, COUNT_OF(dart), 0)};
    p2_transform_t start = p2_transform(p2_point_add(center, offset), offset.y);
    p2_hit_t hits[MAX_LISTED] = {0};
    size_t size = sizeof hits[0];
    uint64_t digest = 0;
    for (int32_t i = 0; i < COUNT_OF(probes); i++) {
        int32_t count = 0;
        p2_world_cast_shape(world, &probes[i], start, p2_scale(offset, -2), NULL, hits, size);
        digest = fold_list(digest, hits, size, 1);
        p2_world_overlap_shape(world, &probes[i], p2_transform(center, offset.x), NULL, hits, size, MAX_LISTED, &count);
        digest = fold_list(digest, hits, size, count);
    }
    return digest;
}

static uint64_t digest_constraints(const p2_world_t *world, p2_body_id body) {
    p2_contact_t contacts[MAX_LISTED] = {0};
    int32_t count = 0;
    p2_body_contacts(world, body, contacts, sizeof contacts[0], MAX_LISTED, &count);
    uint64_t digest = fold_list(0, contacts, sizeof contacts[0], count);

    /* Joints are listed in no set order, so their digests are summed. */
    p2_joint_id joints[MAX_LISTED];
    p2_body_joints(world, body, joints, MAX_LISTED, &count);
    for (int32_t i = 0; count <= MAX_LISTED && i < count; i++) {
        p2_joint_state_t state = {0};
        p2_joint_get_state(world, joints[i], &state, sizeof state);
        digest += digest_bytes(joints[i].bits, &state, sizeof state);
    }
    return digest;
}

uint64_t digest_queries(const p2_world_t *world, uint64_t seed) {
    p2_body_id bodies[MAX_BODIES];
    int32_t count = 0;
    p2_world_bodies(world, bodies, MAX_BODIES, &count);
    if (count == 0) return 0;
    random_t random = {seed};
    p2_body_id body = bodies[random_below(&random, count < MAX_BODIES ? count : MAX_BODIES)];
    p2_point_t center = p2_body_position(world, body);
    /* A query from past the edge of the world would be refused. */
    if (center.x > P2_MAX_COORDINATE - 100) center.x = 0;
    p2_vec2_t offset = random_vec2(&random, 3);
    uint64_t digest = digest_fold(digest_surroundings(world, center, offset), digest_paths(world, center, offset));
    return digest_fold(digest, digest_constraints(world, body));
}
