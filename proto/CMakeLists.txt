find_library(NANOPB_LIBRARY protobuf-nanopb REQUIRED)
find_path(NANOPB_HEADERS pb.h PATH_SUFFIXES nanopb REQUIRED)
find_program(NANOPB_GENERATOR NAMES nanopb_generator.py nanopb_generator REQUIRED)

add_custom_command(
  OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/spate.pb.c ${CMAKE_CURRENT_BINARY_DIR}/spate.pb.h
  COMMAND ${NANOPB_GENERATOR} --quiet --error-on-unmatched -D ${CMAKE_CURRENT_BINARY_DIR} spate.proto
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS spate.proto spate.options
  VERBATIM)

# The generated code calls back into common/wire, so the two are one library.
add_library(spate_proto OBJECT ${CMAKE_CURRENT_BINARY_DIR}/spate.pb.c)
target_include_directories(spate_proto SYSTEM PUBLIC ${NANOPB_HEADERS})
target_link_libraries(spate_proto PUBLIC ${NANOPB_LIBRARY})
