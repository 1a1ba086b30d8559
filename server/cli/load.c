#include "server/cli/cli.h"

int sp_load_main(char **arguments) {
    (void)arguments;
    return sp_cli_fail(SP_EXIT_FAILED, &(sp_error){"this command is not built yet."});
}
