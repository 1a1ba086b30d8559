find_path(XXHASH_HEADERS xxhash.h REQUIRED)
spate_library()
# Searched last, so that a cross compiler keeps its own C library's headers.
target_compile_options(spate_base PRIVATE -idirafter ${XXHASH_HEADERS})
