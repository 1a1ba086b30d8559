#include "common/os/streams.h"

#include <fcntl.h>

/* `open` takes the lowest number that is free. */
void sp_reserve_standard_streams(void) {
    for (int descriptor = 0; descriptor <= 2; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor ? O_RDONLY : O_WRONLY);
}
