set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_program(CCACHE ccache)
if(CCACHE AND NOT ESPGRADE_LINT)
  # Without these settings, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CMAKE_COMMAND}" -E env CCACHE_SLOPPINESS=pch_defines,time_macros
                                  "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
endif()

include_directories("${PROJECT_SOURCE_DIR}")
# Without contraction, seeded molecules are the same on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
                    -ffp-contract=off)
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O1)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# Linking to this makes a program need nothing of the C++ library, and no glibc newer than 2.35.
add_library(older_glibc STATIC "${CMAKE_CURRENT_LIST_DIR}/older_glibc.c")
target_link_options(older_glibc INTERFACE -static-libstdc++
                                          LINKER:--wrap=arc4random,--undefined=__wrap_arc4random)
if(ESPGRADE_PORTABLE)
  link_libraries(older_glibc)
endif()

# Adds these folders' .cpp files to a target as one translation unit. Each unit compiles the
# libraries' templates anew, so a unit for each file would make a whole build several times as long.
# The linter spends even longer on them, so it gets one unit a target.
function(add_source_folders target first_folder)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  string(MAKE_C_IDENTIFIER "${first_folder}" group)
  if(ESPGRADE_LINT)
    set(group all)
  endif()
  foreach(folder ${first_folder} ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp")
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()
endfunction()

# Precompiles the usual libraries' headers, and any further ones, for a target. The linter does
# without, so it notices a file that lacks an #include.
function(precompile_libraries target)
  if(NOT ESPGRADE_LINT)
    target_precompile_headers(${target} PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp" ${ARGN})
  endif()
endfunction()
