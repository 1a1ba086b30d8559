# A program of its own and no part of spate_all, so that SDL never enters the server.
if(NOT SPATE_WINDOW)
  return()
endif()
pkg_check_modules(sdl IMPORTED_TARGET GLOBAL sdl2>=2.0.14)
if(NOT sdl_FOUND)
  message(STATUS "spate-play is left out: it needs SDL2 (libsdl2-dev)")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources main.c)
add_library(spate_window STATIC ${sources})
target_link_libraries(spate_window PUBLIC spate_client_session spate_connection spate_options
                                          spate_render PkgConfig::sdl)

add_executable(spate-play main.c)
target_link_libraries(spate-play PRIVATE spate_window)
set_target_properties(spate-play PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS spate-play)
install(FILES ${PROJECT_SOURCE_DIR}/docs/font.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/spate-play
        COMPONENT window)
