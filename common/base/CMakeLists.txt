find_path(XXHASH_HEADERS xxhash.h REQUIRED)
spate_library()
# Searched last, so that a cross compiler keeps its own C library's headers.
target_compile_options(spate_base PRIVATE -idirafter ${XXHASH_HEADERS})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
