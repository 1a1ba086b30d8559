#include "common/os/inputs.h"

#include <stdlib.h>
#include <sys/stat.h>

struct sp_input {
    dev_t device;
    ino_t inode;
};

void sp_inputs_destroy(sp_inputs *inputs) {
    free(inputs->files);
    *inputs = (sp_inputs){0};
}

void sp_inputs_add(sp_inputs *inputs, const char *path) {
    struct stat status;
    if (!inputs || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
    struct sp_input *grown = realloc(inputs->files, (inputs->count + 1) * sizeof *grown);
    inputs->failed |= !grown;
    if (!grown) return;
    inputs->files = grown;
    grown[inputs->count++] = (struct sp_input){status.st_dev, status.st_ino};
}

bool sp_inputs_check_output(const sp_inputs *inputs, const char *output, sp_error *error) {
    struct stat status;
    if (!output || stat(output, &status) != 0) return true;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->files[i].device == status.st_dev && inputs->files[i].inode == status.st_ino)
            return sp_fail(error,
                           "%.300s: this would overwrite a file that the command reads. Give "
                           "another name.",
                           output);
    return !inputs->failed || sp_fail(error, "out of memory.");
}
