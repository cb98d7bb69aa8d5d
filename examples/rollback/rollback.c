/* Rollback netcode. Each of two peers acts on its own buttons at once, and hears the other's some frames late.
 * Meanwhile it guesses them. When a guess proves wrong, it copies back the world from before that frame and plays the
 * frames since again. Both peers must end exactly where a match with no delay does. */
#include "match.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 600, MIN_DELAY = 3, MAX_DELAY = 9, SNAPSHOTS = MAX_DELAY + 1 };

/* What a player pressed in a frame, and the frame in which the other peer hears of it. */
typedef struct packet_t {
    buttons_t buttons;
    int arrival;
} packet_t;

typedef struct peer_t {
    match_t match;
    int remote;                         /* The other player. */
    int frame;                          /* The next to be played. */
    int heard;                          /* The remote buttons of frames before this one are no longer guesses. */
    buttons_t buttons[FRAMES][PLAYERS]; /* As each frame was played. */
    p2_world_t *snapshots[SNAPSHOTS];   /* The world before each of the last frames. */
    int rollbacks;
    int frames_replayed;
} peer_t;

static void play_frame(peer_t *peer) {
    if (peer->frame >= peer->heard) /* Guess that the other player still holds the same buttons. */
        peer->buttons[peer->frame][peer->remote] = peer->heard ? peer->buttons[peer->heard - 1][peer->remote] : 0;
    require(p2_world_copy(peer->snapshots[peer->frame % SNAPSHOTS], peer->match.world));
    match_step(&peer->match, peer->buttons[peer->frame]);
    peer->frame++;
}

static void replay_from(peer_t *peer, int frame) {
    int present = peer->frame;
    require(p2_world_copy(peer->match.world, peer->snapshots[frame % SNAPSHOTS]));
    peer->frame = frame;
    while (peer->frame < present) play_frame(peer);
    peer->rollbacks++;
    peer->frames_replayed += present - frame;
}

/* Takes, in order, the packets that have arrived by `now`. */
static void receive(peer_t *peer, const packet_t *packets, int now) {
    int first_wrong = peer->frame;
    for (; peer->heard < peer->frame && packets[peer->heard].arrival <= now; peer->heard++) {
        buttons_t *guess = &peer->buttons[peer->heard][peer->remote];
        if (*guess != packets[peer->heard].buttons && peer->heard < first_wrong) first_wrong = peer->heard;
        *guess = packets[peer->heard].buttons;
    }
    if (first_wrong < peer->frame) replay_from(peer, first_wrong);
}

static uint32_t random_below(uint32_t *state, uint32_t limit) {
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 16) % limit;
}

/* Stands in for a player, who changes buttons about four times a second, and for a network with jitter. */
static void script_packets(packet_t *packets, uint32_t seed) {
    buttons_t held = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        if (random_below(&seed, 15) == 0) held = (buttons_t)random_below(&seed, 2 * BUTTON_HOP);
        packets[frame] = (packet_t){held, frame + MIN_DELAY + (int)random_below(&seed, MAX_DELAY - MIN_DELAY + 1)};
    }
}

/* Returns the hash that the peer ends on. */
static uint64_t play_as_peer(int player, const p2_world_def_t *def, const packet_t *sent, const packet_t *received) {
    peer_t peer = {.match = match_create(def), .remote = 1 - player};
    for (int i = 0; i < SNAPSHOTS; i++) require(p2_world_create(def, &peer.snapshots[i]));
    for (int now = 0; now < FRAMES; now++) {
        receive(&peer, received, now);
        peer.buttons[now][player] = sent[now].buttons;
        play_frame(&peer);
    }
    receive(&peer, received, FRAMES + MAX_DELAY);

    uint64_t hash = p2_world_hash(peer.match.world);
    printf("peer %d:   %016" PRIx64 ", after %d rollbacks that replayed %d frames\n", player, hash, peer.rollbacks,
           peer.frames_replayed);
    for (int i = 0; i < SNAPSHOTS; i++) p2_world_destroy(peer.snapshots[i]);
    p2_world_destroy(peer.match.world);
    return hash;
}

static uint64_t play_without_delay(const packet_t *first, const packet_t *second) {
    match_t match = match_create(NULL);
    uint64_t start = p2_world_hash(match.world);
    for (int frame = 0; frame < FRAMES; frame++)
        match_step(&match, (buttons_t[PLAYERS]){first[frame].buttons, second[frame].buttons});
    uint64_t hash = p2_world_hash(match.world);
    printf("no delay: %016" PRIx64 ", from %016" PRIx64 " at the start\n", hash, start);
    p2_world_destroy(match.world);
    return hash;
}

int main(void) {
    packet_t packets[PLAYERS][FRAMES];
    script_packets(packets[0], 1);
    script_packets(packets[1], 2);

    /* The peers need not have the same machine or set-up. */
    p2_world_def_t other_machine = p2_world_def();
    other_machine.simd = P2_SIMD_SCALAR;
    other_machine.broadphase = P2_BROADPHASE_QUADTREE;

    uint64_t expected = play_without_delay(packets[0], packets[1]);
    uint64_t first = play_as_peer(0, NULL, packets[0], packets[1]);
    uint64_t second = play_as_peer(1, &other_machine, packets[1], packets[0]);
    bool agree = first == expected && second == expected;
    puts(agree ? "The peers agree." : "The peers have drifted apart.");
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
