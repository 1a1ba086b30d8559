/* The files that a command has read, so that it can refuse to write over one of them, by whatever
 * path or link it is reached. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

/* Starts zeroed. */
typedef struct {
    struct sp_input *files;
    size_t count;
    bool failed; /* memory ran out, so the list is not whole */
} sp_inputs;

void sp_inputs_destroy(sp_inputs *inputs);

/* Does nothing if `inputs` is NULL, or unless `path` leads to a plain file. */
void sp_inputs_add(sp_inputs *inputs, const char *path);

/* Fails if `output`, which may be NULL, is one of the inputs. */
bool sp_inputs_check_output(const sp_inputs *inputs, const char *output, sp_error *error);
