#include "common/os/file.h"

#include "common/text/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool too_large(size_t limit, sp_error *error) {
    return sp_fail(error, "the file is larger than the limit of %zu MiB.", limit >> 20);
}

static bool read_all(FILE *file, size_t limit, uint8_t **bytes, size_t *size, sp_error *error) {
    struct stat status;
    uint64_t expected = fstat(fileno(file), &status) == 0 ? (uint64_t)status.st_size : 0;
    if (expected > limit) return too_large(limit, error);
    for (size_t capacity = (size_t)expected + (1 << 12);; capacity *= 2) {
        uint8_t *grown = realloc(*bytes, capacity + 1);
        if (!grown) return sp_fail(error, "out of memory.");
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (ferror(file)) return sp_fail(error, "%s.", strerror(errno));
        if (*size > limit) return too_large(limit, error);
        grown[*size] = 0;
        if (feof(file)) return true;
    }
}

uint8_t *sp_file_read(const char *path, size_t limit, size_t *size, sp_error *error) {
    FILE *file = fopen(path, "rb");
    uint8_t *bytes = NULL;
    *size = 0;
    bool done =
        file ? read_all(file, limit, &bytes, size, error) : sp_fail(error, "%s.", strerror(errno));
    if (file) fclose(file);
    if (done) return bytes;
    free(bytes);
    return NULL;
}

char *sp_file_read_text(const char *path, sp_error *error) {
    size_t size;
    char *text = (char *)sp_file_read(path, SP_MAX_TEXT_FILE_BYTES, &size, error);
    if (!text) return NULL;
    if (strncmp(text, "\ufeff", 3) == 0) {
        size -= 3;
        memmove(text, text + 3, size + 1);
    }
    size_t valid = sp_text_utf8_span(text);
    if (valid == size) return text;
    sp_error_set(error, "this is not UTF-8 text. Save the file as UTF-8, or convert it with "
                        "`iconv -f ITS_ENCODING -t UTF-8`.");
    sp_text_locate(text, text + valid, error);
    free(text);
    return NULL;
}

bool sp_file_write(const char *path, const void *bytes, size_t size, sp_error *error) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    return written || sp_fail(error, "%s: %s.", path, strerror(errno));
}
