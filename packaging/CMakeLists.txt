# CPack makes the three packages. Each holds what "cmake --install" installs, the component `bundle`, and the component
# that is named after its generator. package_kinds.cmake has what else differs between them.
set(CPACK_TESSERA_OLDEST_GLIBC 2.34)

function(bundle_library name destination)
  file(REAL_PATH /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/${name} file)
  install(FILES ${file} RENAME ${name} DESTINATION ${destination} COMPONENT bundle EXCLUDE_FROM_ALL)
endfunction()

# PyOpenGL and others ask for libNAME.so first, and would get a second copy from the host's development package. A
# symbolic link cannot prevent that in a wheel, nor in a process that is already running, but an empty library with
# that soname, which needs the real one, can.
add_custom_target(aliases ALL)
file(CONFIGURE OUTPUT empty.c CONTENT "")
function(bundle_alias library)
  string(REGEX REPLACE "^lib(.*)\\.so.*" "\\1" name ${library})
  add_library(${name}_alias SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
  target_link_libraries(${name}_alias PRIVATE -l:${library})
  target_link_options(${name}_alias PRIVATE LINKER:--no-as-needed)
  set_target_properties(${name}_alias PROPERTIES OUTPUT_NAME ${name}
                                                 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  install(TARGETS ${name}_alias DESTINATION lib/glvnd COMPONENT bundle EXCLUDE_FROM_ALL)
  add_dependencies(aliases ${name}_alias)
endfunction()

# Slim containers have no libglvnd, and Debian's brings Mesa and LLVM with it.
bundle_library(libGLdispatch.so.0 lib/glvnd)
foreach(library libEGL.so.1 libGL.so.1 libGLESv1_CM.so.1 libGLESv2.so.2 libGLX.so.0 libOpenGL.so.0)
  bundle_library(${library} lib/glvnd)
  bundle_alias(${library})
endforeach()

file(READ_SYMLINK ${ASTCENC_LIBRARY} astcenc_soname)
bundle_library(${astcenc_soname} lib)

include(notices.cmake)

# With these, a machine that has no libEGL gets ours. The name sorts after the distribution's folders.
install(FILES deb/zz-tessera.conf DESTINATION /etc/ld.so.conf.d COMPONENT DEB EXCLUDE_FROM_ALL)
file(CREATE_LINK ../glvnd/libEGL.so.1 ${CMAKE_CURRENT_BINARY_DIR}/egl-link SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/egl-link RENAME libEGL.so.1 DESTINATION lib/last-resort
        COMPONENT DEB EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright DESTINATION /usr/share/doc/tessera
        COMPONENT DEB EXCLUDE_FROM_ALL)
foreach(file postinst prerm triggers)
  configure_file(deb/${file} deb/${file} @ONLY)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/deb/${file})
endforeach()

set(CPACK_GENERATOR DEB TGZ External)
set(CPACK_PACKAGE_NAME tessera)
set(CPACK_PACKAGE_CONTACT "The Tessera project")
set(CPACK_PACKAGE_DESCRIPTION "A driver for OpenGL 4.6 and OpenGL ES 3.2, through EGL, GLX and OSMesa, that needs no GPU.")
set(CPACK_PACKAGE_FILE_NAME tessera-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/package_kinds.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/check_glibc.cmake)
set(CPACK_TESSERA_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
