spate_library(EXCEPT step/step_vector.c USES spate_base)

# The vector step is built once for each instruction set. kernels.c picks one at run time.
# Its chains of dependent operations are long, and gcc interleaves them only when asked.
function(add_kernel set)
  add_library(spate_step_${set} OBJECT step/step_vector.c)
  target_compile_options(spate_step_${set} PRIVATE ${ARGN}
    "$<$<C_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  target_compile_definitions(spate_step_${set} PRIVATE SP_SIMD_BUILD_${set} SP_STEP_KERNEL=sp_step_${set})
  target_sources(spate_engine PRIVATE $<TARGET_OBJECTS:spate_step_${set}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernel(sse -msse4.1)
  add_kernel(avx2 -mavx2 -mbmi)
  add_kernel(avx512 -mavx512bw -mbmi)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_kernel(neon)
endif()

# Compilers would vectorise these short loops with gathers made of single loads, at twice the cost.
set_source_files_properties(field/field.c field/contraction.c field/core_contraction.c
  field/partial_solver.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
