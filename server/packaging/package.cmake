# What `cmake --install` installs, and the two Debian packages that `cpack` makes of it.

# Installs a program, with the man pages and the completion that are made from its help.
function(spate_install program component summary)
  install(TARGETS ${program} COMPONENT ${component})
  if(SPATE_SANITIZE OR CMAKE_CROSSCOMPILING)
    return() # the program may not run here
  endif()
  set(tools ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(out ${PROJECT_BINARY_DIR}/manual/${program})
  add_custom_command(
    OUTPUT ${out}/${program}
    COMMAND bash ${tools}/manual.sh $<TARGET_FILE:${program}> ${PROJECT_VERSION} ${summary} ${out}
    DEPENDS ${program} ${tools}/manual.sh ${tools}/manual.awk ${tools}/completion.bash
    COMMENT "Making the man pages and the completion of ${program}"
    VERBATIM)
  add_custom_target(${program}-manual ALL DEPENDS ${out}/${program})
  install(DIRECTORY ${out}/man1 TYPE MAN COMPONENT ${component})
  install(FILES ${out}/${program} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          COMPONENT ${component})
endfunction()

spate_install(spate server "a Liquid War server")
install(FILES ${CMAKE_CURRENT_LIST_DIR}/spate.service DESTINATION lib/systemd/system
        COMPONENT server)
install(FILES README.md TYPE DOC COMPONENT server)
install(DIRECTORY docs docker TYPE DOC COMPONENT server PATTERN __pycache__ EXCLUDE)
set(CPACK_COMPONENTS_ALL server)
if(TARGET spate-play)
  spate_install(spate-play window "play Spate in a window")
  list(APPEND CPACK_COMPONENTS_ALL window)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Spate's maintainers" CACHE STRING "The packages' Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Liquid War, with armies of thousands of particles")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_SERVER_PACKAGE_NAME spate)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server, with its web client, bots, replay tools and load tester.")
set(CPACK_DEBIAN_SERVER_PACKAGE_SUGGESTS "ffmpeg, fonts-noto-cjk")
set(CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_LIST_DIR}/debian/postinst
                                              ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME spate-play)
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "The client in a window. It needs the package spate to show replays.")
set(CPACK_DEBIAN_WINDOW_PACKAGE_RECOMMENDS spate)
set(CPACK_DEBIAN_WINDOW_PACKAGE_SUGGESTS fonts-noto-cjk)
include(CPack)
