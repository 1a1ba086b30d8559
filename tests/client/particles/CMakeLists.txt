# For check.sh.
add_executable(effects_print_set print_set.c)
target_link_libraries(effects_print_set spate_effects)
add_executable(effects_parity parity.c)
target_link_libraries(effects_parity spate_particles)
