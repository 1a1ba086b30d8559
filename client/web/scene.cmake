# Builds scene.wasm, which holds the scene and the client session. It exports just the functions
# that src/scene/module.ts declares.
include(${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake)

set(wasm_options --target=wasm32-wasi -msimd128 -mbulk-memory)
file(WRITE ${out}/probe.c "#include <stdlib.h>\n")
spate_web_tool(clang "clang for WebAssembly (Debian: clang lld wasi-libc libclang-rt-N-dev-wasm32)"
               PROBE ${wasm_options} -mexec-model=reactor ${out}/probe.c -o ${out}/probe.wasm)
set(wasm_compiler ${clang} ${wasm_options})

file(GLOB sources CONFIGURE_DEPENDS ${root}/client/render/*.c ${root}/client/particles/*.c
     ${root}/client/session/*.c ${root}/common/effect/*.c ${root}/common/snapshot/*.c)
list(APPEND sources ${root}/common/base/error.c ${root}/common/base/hash.c)

# Copied, so that the system's other headers stay out of reach.
find_path(XXHASH_HEADERS xxhash.h REQUIRED)
configure_file(${XXHASH_HEADERS}/xxhash.h ${out}/wasm/xxhash.h COPYONLY)

set(objects "")
foreach(source IN LISTS sources)
  file(RELATIVE_PATH name ${root} ${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  set(object ${out}/wasm/${name}.o)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${wasm_compiler} -std=gnu11 -O3 -D_GNU_SOURCE -I${root} -isystem ${out}/wasm
            -MD -MF ${object}.d -c ${source} -o ${object}
    DEPENDS ${source}
    DEPFILE ${object}.d
    VERBATIM)
  list(APPEND objects ${object})
endforeach()

set(declarations ${here}/src/scene/module.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${declarations})
file(READ ${declarations} text)
string(REGEX MATCHALL "\n  (sp_[a-z_]+|malloc|free)\\(" exports "${text}")
list(TRANSFORM exports REPLACE "\n  (.*)\\(" "-Wl,--export=\\1")

add_custom_command(
  OUTPUT scene.wasm
  COMMAND ${wasm_compiler} -mexec-model=reactor ${objects} ${exports} -o scene.wasm
          -Wl,--strip-all,--stack-first,-z,stack-size=1048576
  DEPENDS ${objects} ${declarations}
  VERBATIM)
