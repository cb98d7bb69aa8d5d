#include "seal.h"

static void put_little_endian(uint8_t *at, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) at[i] = (uint8_t)(value >> (8 * i));
}

/* The CRC-32 of zlib and PNG, a bit at a time. */
static uint32_t checksum(const uint8_t *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (0xEDB88320U * (crc & 1));
    }
    return ~crc;
}

void seal_save(uint8_t *bytes, size_t size) {
    size_t covered = size - SAVE_CHECKSUM_SIZE;
    put_little_endian(bytes + SAVE_LENGTH_AT, size, sizeof(uint64_t));
    put_little_endian(bytes + covered, checksum(bytes, covered), SAVE_CHECKSUM_SIZE);
}
