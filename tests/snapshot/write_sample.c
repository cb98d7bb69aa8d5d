/* Writes format2.p2d in the working directory. */
#include "sample2.h"

#include <stdio.h>
#include <stdlib.h>

static bool write_file(const char *path, bytes_t bytes) {
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(bytes.data, bytes.size, 1, file) == 1;
    if (file && fclose(file) != 0) is_written = false;
    if (!is_written) perror(path);
    return is_written;
}

int main(void) {
    if (P2_SAVE_FORMAT != 2) {
        (void)fputs("format2.p2d is frozen: the new format needs a sample of its own\n", stderr);
        return EXIT_FAILURE;
    }
    host_t *host = sample2_build();
    bytes_t saved = save_world(host->world);
    host_close(host);
    bool is_written = write_file("format2.p2d", saved);
    free(saved.data);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
