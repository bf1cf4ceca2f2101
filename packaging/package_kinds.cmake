# CPack reads this once for each generator.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
set(CPACK_INSTALL_CMAKE_PROJECTS "")
foreach(component Unspecified bundle ${CPACK_GENERATOR})
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "${build}" Tessera ${component} /)
endforeach()

if(CPACK_GENERATOR STREQUAL DEB)
  set(CPACK_SET_DESTDIR ON) # So that system_prefix.cmake sees the real prefix.
  set(CPACK_INSTALL_PREFIX /usr)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${CPACK_TESSERA_OLDEST_GLIBC}), libopengl0, libstdc++6 (>= 12)")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libx11-6, libx11-xcb1, libxcb-shm0")
elseif(CPACK_GENERATOR STREQUAL External)
  set(CPACK_PACKAGING_INSTALL_PREFIX /tessera_gl)
  set(CPACK_EXTERNAL_ENABLE_STAGING ON)
  set(CPACK_EXTERNAL_PACKAGE_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/pack_wheel.cmake)
endif()
