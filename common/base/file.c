#include "common/base/file.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool too_large(size_t limit, sp_error *error) {
    return sp_fail(error, "the file is larger than the limit of %zu MiB.", limit >> 20);
}

static bool read_all(FILE *file, size_t limit, uint8_t **bytes, size_t *size, sp_error *error) {
    struct stat status;
    if (fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit)
        return too_large(limit, error);
    for (size_t capacity = 1 << 16; !feof(file); capacity *= 2) {
        uint8_t *grown = realloc(*bytes, capacity);
        if (!grown) return sp_fail(error, "out of memory.");
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        if (ferror(file)) return sp_fail(error, "%s.", strerror(errno));
        if (*size > limit) return too_large(limit, error);
    }
    return true;
}

uint8_t *sp_file_read(const char *path, size_t limit, size_t *size, sp_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        sp_error_set(error, "%s.", strerror(errno));
        return NULL;
    }
    uint8_t *bytes = NULL;
    *size = 0;
    if (!read_all(file, limit, &bytes, size, error)) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

/* Returns NULL, or the end of what it wrote. A file with no mark shows UTF-16 by its zeros. */
static char *to_utf8(uint8_t *bytes, size_t size, char *text, size_t capacity) {
    bool low_first =
        size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]));
    bool high_first =
        size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]));
    if (!low_first && !high_first) return mempcpy(text, bytes, size);
    iconv_t converter = iconv_open("UTF-8", low_first ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)converter == -1) return NULL;
    char *from = (char *)bytes;
    bool converted = iconv(converter, &from, &size, &text, &capacity) != (size_t)-1;
    iconv_close(converter);
    return converted ? text : NULL;
}

char *sp_file_read_text(const char *path, sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_file_read(path, 1 << 20, &size, error);
    if (!bytes) return NULL;
    char *text = calloc(2 * size + 1, 1);
    const char *end = text ? to_utf8(bytes, size, text, 2 * size) : NULL;
    free(bytes);
    if (!end || end != text + strlen(text)) {
        sp_error_set(error, "this is not a text file. Save it as UTF-8.");
        free(text);
        return NULL;
    }
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) memmove(text, text + 3, (size_t)(end - text) - 2);
    return text;
}
