# Holds files inside a target, as a table of `sp_embedded` (see common/base/embedded.h).
#   spate_embed(target TABLE_NAME [file...])
# The same file, run as a script, writes that table.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(spate_embed target table)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DTABLE=${table} -DOUTPUT=${output} "-DFILES=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(arrays "")
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  string(MAKE_C_IDENTIFIER "file_${name}" array)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const uint8_t ${array}[] = {${bytes}};\n")
  string(APPEND entries "{\"${name}\", ${array}, sizeof ${array}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"common/base/embedded.h\"\n${arrays}"
                     "const sp_embedded ${TABLE}[] = {\n${entries}{0}};\n")
