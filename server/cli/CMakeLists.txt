pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(spate ${sources})
target_link_libraries(spate PRIVATE spate_bench spate_dial spate_net spate_scene PkgConfig::qrencode)
set_target_properties(spate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
spate_embed(spate SP_WEB_FILES)
install(TARGETS spate)
