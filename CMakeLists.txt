cmake_minimum_required(VERSION 3.22)
project(espgrade VERSION 2.0.0 LANGUAGES C CXX ASM)

option(ESPGRADE_PORTABLE "Link every library but the C library statically" OFF)
option(ESPGRADE_CUDA "Build the GPU references if there is a CUDA Toolkit" ON)
option(ESPGRADE_ALL_GPUS "Compile GPU code for every major architecture, and not only for this machine's card" ${ESPGRADE_PORTABLE})
option(ESPGRADE_SANITIZE "Build the harness with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ESPGRADE_LINT "Compile each target as one unit, for clang-tidy" OFF)
include(CTest)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Kit.cmake)
include(cmake/Tasks.cmake)

add_subdirectory(leaderboard)
add_subdirectory(harness)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

# Not the kit, which shares its processes with students' code. Instrumented code draws false warnings.
if(ESPGRADE_SANITIZE)
  foreach(target leaderboard support task harness espgrade mutants espgrade-tests)
    target_compile_options(${target} PRIVATE -g1 -fsanitize=address,undefined
                                             -fno-sanitize-recover=all -Wno-error)
    target_link_options(${target} PUBLIC -fsanitize=address,undefined)
  endforeach()
endif()

include(cmake/Packaging.cmake)
