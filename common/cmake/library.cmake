# Every library, for the two that join both sides: the command line and the tests.
add_library(spate_all INTERFACE)

# Makes the current folder's sources the library spate_<name>. The default name is the folder's.
#   spate_library([NAME name] [EXCEPT file...] [USES target...])
function(spate_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "EXCEPT;USES")
  if(NOT arg_NAME)
    get_filename_component(arg_NAME ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  add_library(spate_${arg_NAME} STATIC ${sources})
  target_link_libraries(spate_${arg_NAME} PUBLIC ${arg_USES})
  target_link_libraries(spate_all INTERFACE spate_${arg_NAME})
endfunction()
