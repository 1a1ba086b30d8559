#include "common/os/file.h"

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
    uint64_t expected = fstat(fileno(file), &status) == 0 ? (uint64_t)status.st_size : 0;
    if (expected > limit) return too_large(limit, error);
    for (size_t capacity = (size_t)expected + (1 << 12); !feof(file); capacity *= 2) {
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

/* Returns how many bytes it wrote, or -1 unless all of them are in that encoding. */
static ptrdiff_t convert(const char *encoding, uint8_t *bytes, size_t size, char *text) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return -1;
    char *from = (char *)bytes;
    char *end = text;
    size_t room = 3 * size;
    bool converted = iconv(converter, &from, &size, &end, &room) != (size_t)-1;
    iconv_close(converter);
    return converted ? end - text : -1;
}

/* A file with no mark shows UTF-16 by its zeros. */
static ptrdiff_t to_utf8(uint8_t *bytes, size_t size, char *text) {
    if (size >= 4 && memcmp(bytes, "\xff\xfe\0\0", 4) == 0)
        return convert("UTF-32LE", bytes, size, text);
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1])))
        return convert("UTF-16LE", bytes, size, text);
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1])))
        return convert("UTF-16BE", bytes, size, text);
    ptrdiff_t written = convert("UTF-8", bytes, size, text);
    return written >= 0 ? written : convert("WINDOWS-1252", bytes, size, text);
}

char *sp_file_read_text(const char *path, sp_error *error) {
    size_t size;
    uint8_t *bytes = sp_file_read(path, 1 << 20, &size, error);
    if (!bytes) return NULL;
    char *text = malloc(3 * size + 1);
    ptrdiff_t length = text ? to_utf8(bytes, size, text) : -1;
    free(bytes);
    if (length < 0 || memchr(text, 0, (size_t)length)) {
        sp_error_set(error, "this is not a text file. Save it as plain text, in UTF-8.");
        free(text);
        return NULL;
    }
    if (length && text[length - 1] == '\x1a') length--; /* how DOS ends a file */
    text[length] = '\0';
    size_t marks = 0;
    while (strncmp(text + marks, "\xef\xbb\xbf", 3) == 0)
        marks += 3;
    return memmove(text, text + marks, (size_t)length - marks + 1);
}

bool sp_file_write(const char *path, const void *bytes, size_t size, sp_error *error) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    return written || sp_fail(error, "%s: %s.", path, strerror(errno));
}
