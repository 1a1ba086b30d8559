add_executable(bench_scene bench_scene.c)
target_link_libraries(bench_scene spate_all)
