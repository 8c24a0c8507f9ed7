# Compiles the built-in tasks, as harness/compile/platform_task.cpp compiles an instructor's own.

# The linter takes the generated headers from the usual build, since making them means compiling.
set(ESPGRADE_TASK_HEADERS "${PROJECT_BINARY_DIR}/task-headers" CACHE PATH "The tasks' generated headers")

# Sets `module` and `headers` for the task's part of this name, and adds it to `kit`.
macro(start_task_module task name)
  set(module "${ESPGRADE_KIT_DIR}/${task}-${name}.so")
  set(headers "${ESPGRADE_TASK_HEADERS}/${task}")
  set(kit ${kit} "tasks/${task}/${name}.so=${module}" PARENT_SCOPE)
endmacro()

# A .cpp file of a task. It becomes the target TASK-NAME.
function(add_task_cpu_module task name source)
  start_task_module(${task} ${name})
  add_library(${task}-${name} MODULE "${source}")
  build_into_kit(${task}-${name})
  target_include_directories(${task}-${name} SYSTEM PRIVATE "${headers}")
  # No speed may depend on the build type.
  target_compile_options(${task}-${name} PRIVATE -O3 -fno-math-errno -U_GLIBCXX_ASSERTIONS)
  add_dependencies(${task}-${name} ${task}-headers)
  if(name STREQUAL "task")
    target_link_libraries(${task}-task PRIVATE Threads::Threads)
  else()
    # The call that this header defines comes ahead of the function that it calls.
    target_compile_options(${task}-${name} PRIVATE -include espgrade_call.h -ffp-contract=fast)
    target_link_libraries(${task}-${name} PRIVATE host_entry OpenMP::OpenMP_CXX)
  endif()
endfunction()

# A .cu file of a task; nothing without a toolkit.
function(add_task_gpu_module task name source)
  if(NOT CUDAToolkit_FOUND)
    return()
  endif()
  start_task_module(${task} ${name})
  set(flags -I "${headers}" --options-file "${headers}/nvcc-flags")
  if(NOT name STREQUAL "gpu-exact")
    list(APPEND flags -include espgrade_call.h)
  endif()
  add_gpu_module("${module}" "${source}" FLAGS ${flags} DEPENDS "${headers}/written")
endfunction()

# Adds the task in reference/TASK to `kit`: its public files, and its code compiled. OpenCL's
# references stay source, as only a device's driver can compile them.
function(add_task task)
  set(folder "${PROJECT_SOURCE_DIR}/reference/${task}")
  file(GLOB public CONFIGURE_DEPENDS "${folder}/task.toml" "${folder}/interface.h" "${folder}/${task}.h"
       "${folder}/statement.md"
       "${folder}/skeleton.*" "${folder}/*.cl" "${folder}/*_host.cpp")
  foreach(path IN LISTS public)
    get_filename_component(name "${path}" NAME)
    list(APPEND kit "tasks/${task}/${name}=${path}")
  endforeach()
  set(headers "${PROJECT_BINARY_DIR}/task-headers/${task}")
  add_custom_command(
    OUTPUT "${headers}/written"
    BYPRODUCTS "${headers}/problem.h" "${headers}/espgrade_call.h"
    DEPENDS write_task_headers ${public}
    COMMAND write_task_headers "${folder}" "${headers}"
    VERBATIM)
  add_custom_target(${task}-headers DEPENDS "${headers}/written")
  add_dependencies(task-headers ${task}-headers)

  add_task_cpu_module(${task} task "${folder}/task.cpp")
  set(names gpu-tuned cpu-parallel gpu-exact gpu-peak)
  set(files yardstick.cu yardstick.cpp expected.cu peak.cu)
  file(GLOB further CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/references/*")
  foreach(file IN LISTS further)
    get_filename_component(name "${file}" NAME_WE)
    list(APPEND names ${name})
    list(APPEND files ${file})
  endforeach()
  foreach(name file IN ZIP_LISTS names files)
    if(NOT EXISTS "${folder}/${file}")
    elseif(file MATCHES "[.]cu$")
      add_task_gpu_module(${task} ${name} "${folder}/${file}")
    else()
      add_task_cpu_module(${task} ${name} "${folder}/${file}")
    endif()
  endforeach()
  set(kit ${kit} PARENT_SCOPE)
endfunction()
