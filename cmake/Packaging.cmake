# What is installed: the program, its manual, and the notices of what it links. No source files,
# since students install it too.
include(GNUInstallDirs)

set(manual "${PROJECT_BINARY_DIR}/espgrade.1")
add_custom_command(OUTPUT "${manual}" DEPENDS espgrade COMMAND espgrade manual > "${manual}")
add_custom_target(manual ALL DEPENDS "${manual}")

install(TARGETS espgrade)
install(FILES "${manual}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(linked_packages libabsl-dev libboost-context-dev libcli11-dev libdtl-dev libfmt-dev
    libkainjow-mustache-dev libsqlitecpp-dev libstb-dev libtomlplusplus-dev nlohmann-json3-dev
    opencl-c-headers libcmark-gfm-dev libjs-codemirror libjs-katex libjs-pdf)
if(ESPGRADE_PORTABLE)
  list(APPEND linked_packages libacl1-dev libarchive-dev libbz2-dev liblz4-dev liblzma-dev
       libseccomp-dev libsodium-dev libsqlite3-dev libssl-dev libstdc++6
       libutf8proc-dev libzstd-dev nettle-dev zlib1g-dev)
endif()

function(install_notice file name)
  if(EXISTS "${file}")
    file(REAL_PATH "${file}" file)
    install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices" RENAME "${name}")
  else()
    install(CODE "message(WARNING \"${file} is absent: add that notice before passing this on\")")
  endif()
endfunction()

foreach(package IN LISTS linked_packages)
  install_notice("/usr/share/doc/${package}/copyright" ${package})
endforeach()
if(CUDAToolkit_FOUND)
  set(toolkit "${CUDAToolkit_BIN_DIR}/..")
  file(GLOB cuda_licence "${toolkit}/EULA.txt" "${toolkit}/*/nvidia_cuda_runtime*/licenses/*"
       /usr/share/doc/nvidia-cuda-toolkit/copyright)
  list(APPEND cuda_licence "${toolkit}/EULA.txt")
  list(GET cuda_licence 0 cuda_licence)
  install_notice("${cuda_licence}" cuda-runtime)
endif()
# Debian's notices refer to these texts.
foreach(licence Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3)
  install_notice("/usr/share/common-licenses/${licence}" ${licence})
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "espgrade-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The espgrade authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Grades GPU and CPU programs, by default for an electrostatic potential map")
set(CPACK_PACKAGE_DESCRIPTION "Builds, checks, times, scores and ranks students' submissions.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, g++, libgomp1, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS bubblewrap)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1, oclgrind, pocl-opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
