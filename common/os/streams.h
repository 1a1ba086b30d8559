/* The process's standard input, output and error. */
#pragma once

/* Opens /dev/null in the place of each that is closed, so that no socket or file takes its number
 * and gets the log. Using such a stream still fails. Call it first in `main`. */
void sp_reserve_standard_streams(void);
