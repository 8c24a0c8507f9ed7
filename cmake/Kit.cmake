# The kit is what espgrade embeds in itself and unpacks for each run (harness/compile/runtime_files.hpp).

# The runtime calls that harness/run/worker/cuda_entry stands in front of.
file(GLOB entry_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/harness/run/worker/cuda_entry/*.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${entry_sources})
set(entry_text "")
foreach(source IN LISTS entry_sources)
  file(READ "${source}" text)
  string(APPEND entry_text "${text}")
endforeach()
string(REGEX MATCHALL "\nESPGRADE_WRAP[A-Z_]*\\([^,)]+" wrapped_calls "${entry_text}")
list(TRANSFORM wrapped_calls REPLACE ".*\\(" "--wrap=")
list(JOIN wrapped_calls "," ESPGRADE_WRAP_FLAGS)

# Each entry is NAME=PATH.
function(embed_kit target)
  set(assembly "")
  set(declarations "")
  set(table "")
  set(paths "")
  foreach(entry IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.*)$" whole "${entry}")
    set(name "${CMAKE_MATCH_1}")
    set(path "${CMAKE_MATCH_2}")
    string(MAKE_C_IDENTIFIER "kit_${name}" symbol)
    string(TOLOWER "${symbol}" symbol)
    string(APPEND assembly ".global ${symbol}, ${symbol}_end\n"
                           "${symbol}: .incbin \"${path}\"\n${symbol}_end:\n")
    string(APPEND declarations "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND table "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND paths "${path}")
  endforeach()

  set(stem "${CMAKE_CURRENT_BINARY_DIR}/embedded")
  file(CONFIGURE OUTPUT "${stem}.s" CONTENT
       ".section .rodata\n${assembly}.section .note.GNU-stack,\"\",%progbits\n")
  file(CONFIGURE OUTPUT "${stem}.cpp" CONTENT "#include \"harness/support/embedded.hpp\"\n${declarations}
std::span<const espgrade::EmbeddedFile> espgrade::embedded_files() {
static const EmbeddedFile files[]{\n${table}};\nreturn files;\n}\n")
  set_source_files_properties("${stem}.s" PROPERTIES OBJECT_DEPENDS "${paths}")
  target_sources(${target} PRIVATE "${stem}.s" "${stem}.cpp")
endfunction()

set(ESPGRADE_KIT_DIR "${PROJECT_BINARY_DIR}/kit")
file(MAKE_DIRECTORY "${ESPGRADE_KIT_DIR}")

# Builds a target into the kit's folder, under its own name.
function(build_into_kit target)
  set_target_properties(${target} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden
                        RUNTIME_OUTPUT_DIRECTORY "${ESPGRADE_KIT_DIR}"
                        LIBRARY_OUTPUT_DIRECTORY "${ESPGRADE_KIT_DIR}")
  target_link_options(${target} PRIVATE -s LINKER:--exclude-libs,ALL)
endfunction()

# Copies the one object file of an object library there.
function(copy_object_into_kit target)
  set(path "${ESPGRADE_KIT_DIR}/${target}.o")
  add_custom_command(OUTPUT "${path}" DEPENDS ${target} $<TARGET_OBJECTS:${target}>
                     COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_OBJECTS:${target}> "${path}")
endfunction()

# A package has machine code for every major architecture, and PTX for those to come. Any other
# build has only what a package would run on this machine's cards, so both grade with the same code.
if(ESPGRADE_ALL_GPUS)
  set(gpu_architectures -arch=all-major)
else()
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+[.][0-9]" capabilities "${capabilities}")
  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --list-gpu-code
                  OUTPUT_VARIABLE supported ERROR_QUIET)
  foreach(capability IN LISTS capabilities)
    # As in all-major, a card gets the earliest architecture of its generation that nvcc knows.
    string(REGEX REPLACE "[.].*" "" major "${capability}")
    if(supported MATCHES "sm_(${major}[0-9])\n")
      list(APPEND gpu_architectures "--generate-code=arch=compute_${CMAKE_MATCH_1},code=[sm_${CMAKE_MATCH_1},compute_${CMAKE_MATCH_1}]")
    else()
      set(gpu_architectures -arch=all-major)
      break()
    endif()
  endforeach()
  list(REMOVE_DUPLICATES gpu_architectures)
endif()

# nvcc's own list of dependencies has the names in #line directives too. Those of our generated
# headers are no paths, so with that list Ninja would compile every GPU reference on every build.
file(GLOB_RECURSE reference_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/reference/*.h"
     "${PROJECT_SOURCE_DIR}/reference/*.hpp" "${PROJECT_SOURCE_DIR}/reference/*.cuh"
     "${PROJECT_SOURCE_DIR}/reference/*.cl")

# A GPU reference is linked as a submission is.
function(add_gpu_module path source)
  cmake_parse_arguments(ARG "" "" "FLAGS;DEPENDS" ${ARGN})
  add_custom_command(
    OUTPUT "${path}"
    DEPENDS "${source}" ${ARG_DEPENDS} ${reference_headers} "${ESPGRADE_KIT_DIR}/cuda_entry.o"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 ${gpu_architectures} -Werror all-warnings
            -I "${PROJECT_SOURCE_DIR}" ${ARG_FLAGS} -Xcompiler -fPIC,-fvisibility=hidden
            -c "${source}" -o "${path}.o"
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -shared --no-device-link "${path}.o"
            "${ESPGRADE_KIT_DIR}/cuda_entry.o"
            -Xlinker "-s,--exclude-libs,ALL,${ESPGRADE_WRAP_FLAGS}" -o "${path}"
    VERBATIM)
endfunction()

# Kernels that a program loads through the driver, with the headers beside them.
function(add_gpu_kernels name source)
  set(path "${ESPGRADE_KIT_DIR}/${name}.fatbin")
  get_filename_component(folder "${source}" DIRECTORY)
  file(GLOB headers "${folder}/*.hpp")
  add_custom_command(
    OUTPUT "${path}"
    DEPENDS "${source}" ${headers} ${reference_headers}
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -O3 -std=c++17 ${gpu_architectures} -Werror all-warnings
            -I "${PROJECT_SOURCE_DIR}" -fatbin "${source}" -o "${path}"
    VERBATIM)
endfunction()
