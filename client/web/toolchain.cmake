# Finds `node`, `npm` and `wasm_compiler`, or sets `lacking` and says so. Nothing is cached, so
# running cmake again finds what has been installed since.
set(lacking "")

function(find_afresh variable name)
  find_program(found ${name})
  set(${variable} ${found} PARENT_SCOPE)
  unset(found CACHE)
endfunction()
find_afresh(node node)
find_afresh(npm npm)
find_afresh(clang clang)

execute_process(COMMAND ${node} --version OUTPUT_VARIABLE node_version ERROR_QUIET)
execute_process(COMMAND ${npm} --version OUTPUT_VARIABLE npm_version ERROR_QUIET)
string(REGEX MATCH "[0-9]+" node_version "${node_version}")
string(REGEX MATCH "[0-9]+" npm_version "${npm_version}")
if(NOT (node_version GREATER_EQUAL 12 AND npm_version GREATER_EQUAL 7))
  list(APPEND lacking "Node.js 12 and npm 7, or later (Debian: nodejs npm)")
endif()

set(wasm_compiler ${clang} --target=wasm32-wasi -msimd128 -mbulk-memory)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.c "#include <stdlib.h>\n")
execute_process(COMMAND ${wasm_compiler} -mexec-model=reactor probe.c -o probe.wasm
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                RESULT_VARIABLE failure OUTPUT_QUIET ERROR_QUIET)
if(failure)
  list(APPEND lacking
       "clang for WebAssembly (Debian: clang lld wasi-libc libclang-rt-N-dev-wasm32)")
endif()

if(lacking)
  list(JOIN lacking ", and " words)
  message(WARNING "The browser client is left out of spate. It needs ${words}. `./run build` "
                  "installs all of it, and -DSPATE_WEB=OFF silences this warning.")
endif()
