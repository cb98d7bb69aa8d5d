#include "cells.h"

#include "document.h"
#include "text.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

typedef struct bytes_t {
    unsigned char *at;
    size_t size;
} bytes_t;

static size_t cell_count(const chunk_t *chunk) { return (size_t)chunk->columns * (size_t)chunk->rows; }

static void check_count(load_t *load, const chunk_t *chunk, size_t count) {
    if (count != cell_count(chunk))
        p2l_refuse(load, P2_ERROR_DAMAGED, "the data has %s cells than %d x %d",
                   count < cell_count(chunk) ? "fewer" : "more", chunk->columns, chunk->rows);
}

static void read_array(load_t *load, chunk_t *chunk) {
    check_count(load, chunk, (size_t)cJSON_GetArraySize(chunk->data));
    uint32_t *cell = chunk->cells;
    P2L_EACH(value, chunk->data) *cell++ = p2l_unsigned(load, value, "a cell");
}

static void read_csv(load_t *load, chunk_t *chunk, const char *text) {
    size_t count = 0;
    for (text += strspn(text, P2L_SPACES); *text; count++) {
        if (count == cell_count(chunk)) check_count(load, chunk, count + 1);
        const char *start = text;
        uint64_t value = 0;
        while (*text >= '0' && *text <= '9' && value <= UINT32_MAX) value = 10 * value + (uint64_t)(*text++ - '0');
        if (text == start || value > UINT32_MAX)
            p2l_refuse(load, P2_ERROR_DAMAGED, "the CSV has \"%.12s\" where a tile's id should be", start);
        chunk->cells[count] = (uint32_t)value;
        text += strspn(text, P2L_SPACES);
        if (*text == ',') text += 1 + strspn(text + 1, P2L_SPACES);
    }
    check_count(load, chunk, count);
}

static bytes_t from_base64(load_t *load, const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    bytes_t bytes = {p2l_take(load, &load->temporary, strlen(text), 1), 0};
    uint32_t bits = 0;
    for (int bit_count = 0; *text; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && strchr(P2L_SPACES "=", *text)) continue;
        if (!digit) p2l_refuse(load, P2_ERROR_DAMAGED, "the data is not base64 at \"%.12s\"", text);
        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) bytes.at[bytes.size++] = (unsigned char)(bits >> (bit_count -= 8));
    }
    return bytes;
}

/* Each of these returns the size of the result, or more than `out` holds if it does not fit. */
static size_t from_zlib(load_t *load, bytes_t in, bytes_t out) {
    const int either_header = 32;
    z_stream stream = {.next_in = in.at, .avail_in = (uInt)in.size, .next_out = out.at, .avail_out = (uInt)out.size};
    int result = inflateInit2(&stream, MAX_WBITS + either_header);
    if (result == Z_OK) result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR) p2l_refuse(load, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    if (result == Z_BUF_ERROR && stream.avail_out == 0 && stream.avail_in > 0) return SIZE_MAX;
    if (result != Z_STREAM_END) p2l_refuse(load, P2_ERROR_DAMAGED, "the compressed data is damaged or cut short");
    return stream.total_out;
}

static size_t from_zstd(load_t *load, bytes_t in, bytes_t out) {
    size_t size = ZSTD_decompress(out.at, out.size, in.at, in.size);
    ZSTD_ErrorCode error = ZSTD_getErrorCode(size);
    if (error == ZSTD_error_memory_allocation) p2l_refuse(load, P2_ERROR_OUT_OF_MEMORY, "out of memory");
    if (error == ZSTD_error_dstSize_tooSmall) return SIZE_MAX;
    if (ZSTD_isError(size)) p2l_refuse(load, P2_ERROR_DAMAGED, "the compressed data is damaged or cut short");
    return size;
}

static size_t decompress(load_t *load, const char *compression, bytes_t in, bytes_t out) {
    if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0) return from_zlib(load, in, out);
    if (strcmp(compression, "zstd") == 0) return from_zstd(load, in, out);
    if (*compression) p2l_refuse(load, P2_ERROR_UNSUPPORTED, "the compression \"%.40s\" is not known", compression);
    if (in.size <= out.size) memcpy(out.at, in.at, in.size);
    return in.size;
}

static void read_base64(load_t *load, chunk_t *chunk, const char *text, const char *compression) {
    bytes_t out = {(unsigned char *)chunk->cells, 4 * cell_count(chunk)};
    size_t size = decompress(load, compression, from_base64(load, text), out);
    p2l_arena_release(&load->temporary);
    check_count(load, chunk, size > out.size ? cell_count(chunk) + 1 : size / 4);
    for (size_t i = 0; i < cell_count(chunk); i++) {
        const unsigned char *b = out.at + 4 * i;
        chunk->cells[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
}

bool p2l_is_blank(const cJSON *data) {
    return !data || (cJSON_IsString(data) && !data->valuestring[strspn(data->valuestring, P2L_SPACES)]);
}

void p2l_decode_cells(load_t *load, chunk_t *chunk, const char *encoding, const char *compression) {
    chunk->cells = p2l_take(load, &load->memory, cell_count(chunk), sizeof *chunk->cells);
    const char *text = cJSON_GetStringValue(chunk->data);
    if (cJSON_IsArray(chunk->data)) read_array(load, chunk);
    else if (!text || p2l_is_blank(chunk->data)) check_count(load, chunk, 0);
    else if (strcmp(encoding, "csv") == 0) read_csv(load, chunk, text);
    else if (strcmp(encoding, "base64") == 0) read_base64(load, chunk, text, compression);
    else p2l_refuse(load, P2_ERROR_UNSUPPORTED, "the encoding \"%.40s\" is not known", encoding);
}
