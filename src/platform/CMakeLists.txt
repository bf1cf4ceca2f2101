# libtessera.so is the whole driver. It has a private C++ runtime, because hosts such as conda bring their own, and it
# is never unloaded, because its threads outlive libglvnd's dlclose.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /fronts/[^/]*$)
add_library(tessera_platform SHARED ${sources})
list(TRANSFORM TESSERA_USES_platform PREPEND tessera_ OUTPUT_VARIABLE uses)
target_link_libraries(tessera_platform PRIVATE ${uses})
target_compile_definitions(tessera_platform PRIVATE TESSERA_VERSION="${PROJECT_VERSION}"
  TESSERA_VERSION_NUMBERS=${PROJECT_VERSION_MAJOR},${PROJECT_VERSION_MINOR},${PROJECT_VERSION_PATCH})
set(export_map ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set(driver_link_options LINKER:--as-needed,-Bsymbolic,-z,nodelete,-z,defs)
if(TESSERA_SANITIZE)
  set(driver_link_options LINKER:-Bsymbolic,-z,nodelete) # The sanitizers' symbols come from the program.
else()
  target_link_libraries(tessera_platform PRIVATE tessera_private_runtime)
endif()
target_link_options(tessera_platform PRIVATE ${driver_link_options} LINKER:--build-id,--version-script=${export_map})
set_target_properties(tessera_platform PROPERTIES OUTPUT_NAME tessera LINK_DEPENDS ${export_map})
# The packages put astcenc beside it.
set_target_properties(tessera_platform PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)

# The fronts: what libglvnd loads.
add_library(EGL_tessera SHARED fronts/egl.cpp)
add_library(GLX_tessera SHARED fronts/glx.cpp)
foreach(front EGL_tessera GLX_tessera)
  target_include_directories(${front} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${front} PRIVATE tessera_platform)
  target_link_options(${front} PRIVATE ${driver_link_options})
  set_target_properties(${front} PROPERTIES SOVERSION 0 INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
endforeach()

configure_file(fronts/egl_vendor.json ${PROJECT_BINARY_DIR}/${TESSERA_MANIFEST} COPYONLY)

# libOSMesa.so.8 is the front that programs load themselves, so it exports the GL functions too.
set(osmesa_header ${CMAKE_CURRENT_SOURCE_DIR}/osmesa/GL/osmesa.h)
set(gl_generator ${PROJECT_SOURCE_DIR}/src/gl/generator)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_command(
  OUTPUT osmesa_exports.cpp
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${gl_generator} ${Python3_EXECUTABLE} -B
          ${CMAKE_CURRENT_SOURCE_DIR}/fronts/generate_osmesa.py ${TESSERA_GL_XML} ${osmesa_header} osmesa_exports.cpp
  DEPENDS fronts/generate_osmesa.py ${gl_generator}/registry.py ${TESSERA_GL_XML} ${osmesa_header}
  COMMENT "Generating the exports of libOSMesa")
add_library(OSMesa SHARED osmesa_exports.cpp)
target_link_libraries(OSMesa PRIVATE tessera_platform)
target_include_directories(OSMesa INTERFACE ${PROJECT_BINARY_DIR}/include)
target_link_options(OSMesa PRIVATE ${driver_link_options})
set_target_properties(OSMesa PROPERTIES SOVERSION 8 INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
configure_file(${osmesa_header} ${PROJECT_BINARY_DIR}/include/GL/osmesa.h COPYONLY)
configure_file(fronts/osmesa.pc ${PROJECT_BINARY_DIR}/lib/pkgconfig/osmesa.pc COPYONLY)
install(TARGETS OSMesa LIBRARY DESTINATION lib)
install(FILES ${osmesa_header} DESTINATION include/GL)
install(FILES fronts/osmesa.pc DESTINATION lib/pkgconfig)

# An empty library that answers to "libOSMesa.so", and needs the libOSMesa.so.8 beside it. Once it is loaded, both names
# lead to Tessera, whatever the program's own search path holds.
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_library(OSMesa_tessera SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
target_link_libraries(OSMesa_tessera PRIVATE OSMesa)
target_link_options(OSMesa_tessera PRIVATE LINKER:--no-as-needed,-soname,libOSMesa.so)
set_target_properties(OSMesa_tessera PROPERTIES NO_SONAME ON INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS OSMesa_tessera LIBRARY DESTINATION lib)

# Everything that a program needs at run time.
add_custom_target(driver)
add_dependencies(driver EGL_tessera GLX_tessera OSMesa OSMesa_tessera)
if(TARGET tessera-jit)
  add_dependencies(driver tessera-jit)
endif()

install(TARGETS tessera_platform EGL_tessera GLX_tessera LIBRARY DESTINATION lib NAMELINK_SKIP)
cmake_path(GET TESSERA_MANIFEST PARENT_PATH manifest_folder)
install(FILES ${PROJECT_BINARY_DIR}/${TESSERA_MANIFEST} DESTINATION ${manifest_folder})
