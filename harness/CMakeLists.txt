add_library(support STATIC)
add_source_folders(support support)
target_link_libraries(support PUBLIC ${fmt_library} lib::sodium lib::utf8proc
                                     lib::absl_time Threads::Threads)

add_library(task STATIC)
add_source_folders(task task)
target_link_libraries(task PUBLIC support)

add_library(confinement STATIC sandbox/launcher/landlock.cpp sandbox/launcher/system_calls.cpp)
target_link_libraries(confinement PUBLIC lib::seccomp)

# The runtime files ("kit" in these scripts): all that runs inside the sandbox.

add_executable(launcher sandbox/launcher/main.cpp)
target_link_libraries(launcher PRIVATE confinement)

add_library(worker_parts STATIC run/worker/run_worker.cpp run/worker/buffers.cpp run/worker/calls.cpp
            run/worker/call_tracer.cpp run/worker/crash_handler.cpp run/worker/describe_gpu.cpp
            run/worker/opencl_library.cpp run/worker/opencl_buffers.cpp run/worker/poisoned_buffers.cpp)
set_target_properties(worker_parts PROPERTIES UNITY_BUILD ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(worker_parts PUBLIC confinement opencl_headers ${CMAKE_DL_LIBS})

add_executable(worker run/worker/main.cpp)
# Newer kernels can load a position-independent program where AddressSanitizer keeps its heap.
target_link_options(worker PRIVATE -no-pie)
target_link_libraries(worker PRIVATE worker_parts)

add_library(python_worker SHARED)
add_source_folders(python_worker run/python)
target_link_libraries(python_worker PRIVATE worker_parts)
# Python's libraries bring C++ of their own, which must not mix with this library's templates.
file(CONFIGURE OUTPUT python_worker.map CONTENT "{ global: cu*; espgrade_*; local: *; };")
target_link_options(python_worker PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/python_worker.map")

# run/python/driver_hooks.hpp explains these two empty libraries. The first only lends its name to
# the linker. At run time, that name is a link to the machine's driver.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(espgrade-driver SHARED "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
add_library(hooked_driver MODULE "${CMAKE_CURRENT_BINARY_DIR}/empty.c")
target_link_libraries(hooked_driver PRIVATE python_worker espgrade-driver)
target_link_options(hooked_driver PRIVATE LINKER:--no-as-needed,-soname,libcuda.so.1)
set_target_properties(hooked_driver PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")

add_executable(task_host run/task_host/main.cpp)
target_link_libraries(task_host PRIVATE confinement ${CMAKE_DL_LIBS})

add_executable(keeper)
add_source_folders(keeper run/keeper)
target_compile_options(keeper PRIVATE -O3)
target_link_libraries(keeper PRIVATE ${CMAKE_DL_LIBS})

add_library(host_entry OBJECT run/worker/host_entry.cpp)
add_library(opencl_entry OBJECT run/worker/opencl_entry.cpp)
add_library(cuda_entry OBJECT)
add_source_folders(cuda_entry run/worker/cuda_entry)
foreach(entry host_entry cuda_entry opencl_entry)
  target_compile_options(${entry} PRIVATE -O2 -g0 -fno-exceptions -fvisibility=hidden
                                          -U_GLIBCXX_ASSERTIONS)
  copy_object_into_kit(${entry})
endforeach()
target_link_libraries(opencl_entry PRIVATE opencl_headers)

set(built_kit launcher worker keeper task_host host_entry.o cuda_entry.o opencl_entry.o emulator.so
              cpu-copy.so fingerprints)
add_library(cpu-copy MODULE timing/copy_reference/cpu-copy.cpp)
target_link_libraries(cpu-copy PRIVATE host_entry)

add_library(emulator MODULE)
add_source_folders(emulator emulator)
target_compile_options(emulator PRIVATE -O2 -U_GLIBCXX_ASSERTIONS)
target_link_libraries(emulator PRIVATE fmt::fmt-header-only lib::boost_context ${CMAKE_DL_LIBS})
target_link_options(emulator PRIVATE LINKER:-Bsymbolic)

foreach(target launcher worker python_worker hooked_driver keeper task_host emulator cpu-copy)
  build_into_kit(${target})
endforeach()

if(CUDAToolkit_FOUND)
  add_gpu_module("${ESPGRADE_KIT_DIR}/gpu-copy.so"
                 "${CMAKE_CURRENT_SOURCE_DIR}/timing/copy_reference/gpu-copy.cu" FLAGS -O3)
  add_gpu_kernels(keeper "${CMAKE_CURRENT_SOURCE_DIR}/run/keeper/kernels.cu")
  list(APPEND built_kit gpu-copy.so keeper.fatbin)
endif()

add_executable(list_fingerprints cli/tools/list_fingerprints.cpp intake/code_digests.cpp)
target_link_libraries(list_fingerprints PRIVATE task)
set(solutions reference/*/yardstick.c* reference/*/references/*.c* reference/*/kernels/*.c*
              reference/*/samples/*.c* reference/examples/*/yardstick.c*
              reference/examples/*/samples/*.c* submissions/*/*.c* submissions/opencl/*/*.cl
              submissions/python/*.py reference/*/samples/*.py)
list(TRANSFORM solutions PREPEND "${PROJECT_SOURCE_DIR}/")
file(GLOB published CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${solutions})
list(TRANSFORM published PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE published_paths)
add_custom_command(OUTPUT "${ESPGRADE_KIT_DIR}/fingerprints" DEPENDS ${published_paths}
                   COMMAND list_fingerprints "${ESPGRADE_KIT_DIR}/fingerprints" ${published}
                   WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)

add_executable(write_task_headers cli/tools/write_task_headers.cpp)
target_link_libraries(write_task_headers PRIVATE task)
add_custom_target(task-headers)

set(kit "")
file(GLOB tasks CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/reference/*/task.toml")
list(TRANSFORM tasks REPLACE ".*/([^/]+)/task.toml" "\\1")
foreach(name IN LISTS tasks)
  add_task(${name})
endforeach()
include("${PROJECT_SOURCE_DIR}/reference/coulomb/modules.cmake")

# What an instructor's task is compiled against, and what `task new` writes.
file(GLOB task_interface CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${PROJECT_SOURCE_DIR}/reference/*.hpp" "${PROJECT_SOURCE_DIR}/reference/*.cl")
foreach(name IN LISTS task_interface)
  list(APPEND kit "include/${name}=${PROJECT_SOURCE_DIR}/${name}")
endforeach()
set(template "${CMAKE_CURRENT_SOURCE_DIR}/cli/task_template")
file(GLOB_RECURSE template_files CONFIGURE_DEPENDS RELATIVE "${template}" "${template}/*")
foreach(name IN LISTS template_files)
  list(APPEND kit "template/${name}=${template}/${name}")
endforeach()

set(examples "${PROJECT_SOURCE_DIR}/reference/examples")
file(GLOB_RECURSE example_files CONFIGURE_DEPENDS RELATIVE "${examples}" "${examples}/*")
foreach(name IN LISTS example_files)
  list(APPEND kit "examples/${name}=${examples}/${name}")
endforeach()

# What OpenCL's host code is compiled against. A grading machine often has no headers of its own.
foreach(name cl cl_ext cl_gl cl_platform cl_version opencl)
  list(APPEND kit "opencl/CL/${name}.h=${opencl_INCLUDE}/CL/${name}.h")
endforeach()
# As macOS names them.
foreach(name cl cl_ext opencl)
  list(APPEND kit "opencl/OpenCL/${name}.h=${opencl_INCLUDE}/CL/${name}.h")
endforeach()
list(APPEND kit "opencl/espgrade_opencl_calls.h=${CMAKE_CURRENT_SOURCE_DIR}/run/worker/opencl_calls.hpp")
foreach(name opencl-copy.cl opencl-copy_host.cpp)
  list(APPEND kit "${name}=${CMAKE_CURRENT_SOURCE_DIR}/timing/copy_reference/${name}")
endforeach()

foreach(name test-program.cu test-program.cpp test-program.cl test-program_host.cpp)
  list(APPEND kit "proof/${name}=${CMAKE_CURRENT_SOURCE_DIR}/grading/test_program/${name}")
endforeach()

# These are embedded as source, and compiled here only for the compiler's and the linter's checks.
file(GLOB opencl_hosts CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/reference/*/*_host.cpp"
     timing/copy_reference/*_host.cpp grading/test_program/*.cpp)
add_library(opencl_hosts OBJECT ${opencl_hosts})
set_target_properties(opencl_hosts PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(opencl_hosts PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(opencl_hosts PRIVATE opencl_headers)

foreach(name espgrade_buffer.py espgrade_describe.py espgrade_host.py espgrade_libraries.py)
  list(APPEND kit "python/${name}=${CMAKE_CURRENT_SOURCE_DIR}/run/python/${name}")
endforeach()
foreach(name python_worker.so hooked_driver.so)
  list(APPEND kit "python/${name}=${ESPGRADE_KIT_DIR}/${name}")
endforeach()

# What the starter kit and `case` write.
foreach(name Dockerfile Makefile devcontainer.json editor.h main.cpp)
  list(APPEND kit "student/${name}=${CMAKE_CURRENT_SOURCE_DIR}/cli/student_files/${name}")
endforeach()

foreach(name IN LISTS built_kit)
  list(APPEND kit "${name}=${ESPGRADE_KIT_DIR}/${name}")
endforeach()

set(headers "${CMAKE_CURRENT_SOURCE_DIR}/emulator/include")
file(GLOB_RECURSE emulated CONFIGURE_DEPENDS RELATIVE "${headers}" "${headers}/*.h")
foreach(name IN LISTS emulated)
  list(APPEND kit "emulated/${name}=${headers}/${name}")
endforeach()
foreach(alias cuda cuda_runtime_api cuda_profiler_api device_launch_parameters device_functions
              device_atomic_functions driver_types math_functions vector_functions vector_types)
  list(APPEND kit "emulated/${alias}.h=${headers}/cuda_runtime.h")
endforeach()
list(APPEND kit "emulated/cooperative_groups/reduce.h=${headers}/cooperative_groups.h")

# What the server sends to browsers. server/pages/assets.cpp joins these into the served files.
file(GLOB own_assets CONFIGURE_DEPENDS server/pages/assets/*)
set(codemirror_files lib/codemirror.js lib/codemirror.css mode/clike/clike.js mode/python/python.js
    addon/comment/comment.js addon/edit/closebrackets.js addon/edit/matchbrackets.js)
list(TRANSFORM codemirror_files PREPEND "${codemirror_FOLDER}/")
foreach(path IN LISTS own_assets codemirror_files ITEMS "${katex_FOLDER}/katex.min.js"
        "${pdfjs_FOLDER}/pdf.js" "${pdfjs_FOLDER}/pdf.worker.js")
  get_filename_component(name "${path}" NAME)
  list(APPEND kit "site/${name}=${path}")
endforeach()

# The program.

add_library(http STATIC)
add_source_folders(http server/http)
target_compile_definitions(http PRIVATE BOOST_ASIO_DISABLE_BOOST_DATE_TIME)
target_link_libraries(http PUBLIC support PRIVATE lib::ssl)

add_library(harness STATIC)
add_source_folders(harness sandbox run timing)
add_source_folders(harness course compile)
add_source_folders(harness intake intake/tables)
add_source_folders(harness judge)
add_source_folders(harness profile)
add_source_folders(harness grading grading/dispatch verify)
add_source_folders(harness cli)
add_source_folders(harness server server/queue)
add_source_folders(harness server/pages)
precompile_libraries(harness)
embed_kit(harness ${kit})
target_compile_definitions(harness PRIVATE ESPGRADE_WRAP_FLAGS="${ESPGRADE_WRAP_FLAGS}"
                                           ESPGRADE_CUDA_VERSION="${CUDAToolkit_VERSION}")
target_link_libraries(harness PUBLIC lib::archive lib::cmark-gfm-extensions coulomb leaderboard task confinement http
                                     ${CMAKE_DL_LIBS})

add_executable(espgrade)
add_source_folders(espgrade cli/options)
target_compile_definitions(espgrade PRIVATE ESPGRADE_VERSION="${PROJECT_VERSION}")
target_link_libraries(espgrade PRIVATE harness CLI11::CLI11)
