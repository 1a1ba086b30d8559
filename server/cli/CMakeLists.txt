pkg_check_modules(qrencode REQUIRED IMPORTED_TARGET libqrencode)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(spate ${sources})
target_link_libraries(spate PRIVATE spate_all PkgConfig::qrencode)
set_target_properties(spate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
