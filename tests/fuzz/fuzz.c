#include "tests/fuzz/fuzz.h"

#include "common/os/file.h"
#include "tests/support/program.h"

#include <glob.h>
#include <sys/stat.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *corpus;
static int seed_count;
static scratch files;

void add_seed(const void *bytes, size_t size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%d", corpus, seed_count++);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void add_seed_files(const char *pattern) {
    char path[4096];
    snprintf(path, sizeof path, SP_SOURCE "/%s", pattern);
    glob_t found;
    require(glob(path, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size;
        uint8_t *bytes = sp_file_read(found.gl_pathv[i], 1 << 20, &size, &(sp_error){0});
        require(bytes);
        add_seed(bytes, size);
        free(bytes);
    }
    globfree(&found);
}

sp_bytes take_bytes(sp_bytes *input, size_t size) {
    sp_bytes front = {input->data, size < input->size ? size : input->size};
    *input = (sp_bytes){input->data + front.size, input->size - front.size};
    return front;
}

unsigned take_byte(sp_bytes *input) {
    return input->size ? *take_bytes(input, 1).data : 0;
}

static void remove_files(void) {
    remove_scratch(&files);
}

const char *as_file(const char *name, sp_bytes contents) {
    if (!files.folder[0]) atexit(remove_files);
    remove(scratch_path(&files, name)); /* some file systems flush a file that is overwritten */
    return write_scratch(&files, name, contents.data, contents.size);
}

bool leaves_folder(sp_bytes json) {
    return memmem(json.data, json.size, "\"/", 2) || memmem(json.data, json.size, "../", 3);
}

void require_cause(const sp_error *error) {
    require(error->text[0] && memchr(error->text, '\0', sizeof error->text));
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* or a failed assertion would exit without a word */
    corpus = (*arguments)[*count - 1];
    struct stat status;
    if (stat(corpus, &status) == 0 && S_ISDIR(status.st_mode)) write_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz((sp_bytes){data, size});
    return 0;
}
