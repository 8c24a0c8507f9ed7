# Coulomb's modules are made of more than one file each.
set(coulomb "${CMAKE_CURRENT_LIST_DIR}")

# The harness links this too, for `map` and for a course's molecules.
add_library(coulomb STATIC)
add_source_folders(coulomb ../reference/coulomb/map)
target_compile_options(coulomb PRIVATE -O3 -fno-math-errno)
target_link_libraries(coulomb PUBLIC fmt::fmt-header-only Threads::Threads)

add_source_folders(coulomb-task ../reference/coulomb/causes)
target_link_libraries(coulomb-task PRIVATE coulomb)
target_link_options(coulomb-task PRIVATE LINKER:--gc-sections)

add_library(cpu_kernels STATIC "${coulomb}/kernels/cpu_slab.cpp"
                               "${coulomb}/multilevel/cpu_summation.cpp")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  set(avx512 "${coulomb}/kernels/cpu_slab_avx512.cpp")
  set(avx2 "${coulomb}/kernels/cpu_slab_avx2.cpp")
  target_sources(cpu_kernels PRIVATE "${avx512}" "${avx2}")
  set_source_files_properties("${avx512}" PROPERTIES COMPILE_OPTIONS "-mavx512f;-mfma")
  set_source_files_properties("${avx2}" PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()
# The yardstick's speed must not depend on the build type.
target_compile_options(cpu_kernels PRIVATE -O3 -fno-math-errno -ffp-contract=fast
                                           -U_GLIBCXX_ASSERTIONS)
target_link_libraries(cpu_kernels PUBLIC OpenMP::OpenMP_CXX)

foreach(step naive cached vector parallel multilevel)
  # What the compiler would vectorise by itself belongs to a later step.
  target_compile_options(coulomb-cpu-${step} PRIVATE -O2 -fno-tree-vectorize
                                                     "SHELL:-ffp-contract=off")
  target_link_libraries(coulomb-cpu-${step} PRIVATE cpu_kernels)
endforeach()
