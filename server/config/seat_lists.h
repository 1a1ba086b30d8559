/* Options that give each seat a value, as a list between commas: `--traits fierce,none,swift`. */
#pragma once

#include "server/room/settings.h"

/* As they were typed. Either may be NULL. */
typedef struct {
    const char *traits, *handicaps;
} sp_seat_lists;

extern const sp_option SP_SEAT_LIST_OPTIONS[];

/* Reads each item as a value of `item`, which is a NUMBER or a CHOICE at offset 0, and is named
 * after the list. A seat that the list leaves out keeps its value. `list` may be NULL. */
bool sp_seat_list_read(const sp_option *item, const char *list, int teams, uint8_t *values,
                       sp_error *error);

/* Each list that was given replaces that of the settings. `culprit` is the option to blame. */
bool sp_seat_lists_apply(const sp_seat_lists *lists, sp_settings *settings, const char **culprit,
                         sp_error *error);

/* Prints the settings' lists as keys of a config file, if they differ from those of `usual`. */
void sp_seat_lists_print(const sp_settings *settings, const sp_settings *usual, FILE *out);
