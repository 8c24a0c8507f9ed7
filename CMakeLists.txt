cmake_minimum_required(VERSION 3.22)
project(espgrade VERSION 0.1.0 LANGUAGES C CXX ASM)

option(ESPGRADE_PORTABLE "Link every library but the C library statically" OFF)
option(ESPGRADE_CUDA "Build the GPU references if there is a CUDA Toolkit" ON)
include(CTest)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Kit.cmake)

add_subdirectory(reference)
add_subdirectory(leaderboard)
add_subdirectory(harness)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
