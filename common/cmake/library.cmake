# Every library, for the two that join both sides: the command line and the tests.
add_library(spate_all INTERFACE)

# Makes the current folder's sources the library spate_<folder>.
#   spate_library([EXCEPT file...] [USES target...])
function(spate_library)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "EXCEPT;USES")
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  list(REMOVE_ITEM sources "" ${arg_EXCEPT})
  add_library(spate_${folder} STATIC ${sources})
  target_link_libraries(spate_${folder} PUBLIC ${arg_USES})
  target_link_libraries(spate_all INTERFACE spate_${folder})
endfunction()
