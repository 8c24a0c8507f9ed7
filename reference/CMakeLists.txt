add_library(reference STATIC)
add_source_folders(reference .)
target_compile_options(reference PRIVATE -O3 -fno-math-errno)
target_link_libraries(reference PUBLIC fmt::fmt-header-only Threads::Threads)

add_library(cpu_kernels STATIC kernels/cpu_slab.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
  target_sources(cpu_kernels PRIVATE kernels/cpu_slab_avx512.cpp kernels/cpu_slab_avx2.cpp)
  set_source_files_properties(kernels/cpu_slab_avx512.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mfma")
  set_source_files_properties(kernels/cpu_slab_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()
# The yardstick's speed must not depend on the build type.
target_compile_options(cpu_kernels PRIVATE -O3 -fno-math-errno -ffp-contract=fast
                                           -U_GLIBCXX_ASSERTIONS)
target_link_libraries(cpu_kernels PUBLIC OpenMP::OpenMP_CXX)
