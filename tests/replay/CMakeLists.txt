add_library(spate_takes STATIC take.c desk.c)
target_link_libraries(spate_takes PUBLIC spate_support)

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS programs)
  get_filename_component(program ${source} NAME_WE)
  target_link_libraries(${program} spate_takes)
endforeach()

add_executable(make_golden_replay make_golden.c)
target_link_libraries(make_golden_replay spate_takes)
