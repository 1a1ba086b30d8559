/* The commands of `spate map`. */
#pragma once

int sp_map_check_main(char **arguments);
int sp_map_generate_main(char **arguments);
int sp_map_list_main(char **arguments);
