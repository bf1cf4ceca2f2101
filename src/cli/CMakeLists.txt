find_package(CLI11 REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_library(TESSERA_STATIC_PNG libpng.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS kit/*.cpp)
add_library(tessera_kit STATIC ${sources})
target_link_libraries(tessera_kit PUBLIC tessera_base OpenGL::OpenGL OpenGL::EGL glm::glm
                                  PRIVATE ${TESSERA_STATIC_PNG} ZLIB::ZLIB)

file(GLOB sources CONFIGURE_DEPENDS demo/*.cpp)
add_executable(tessera-demo ${sources})
set_target_properties(tessera-demo PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tessera)
target_link_libraries(tessera-demo PRIVATE tessera_kit tessera_private_runtime)
install(TARGETS tessera-demo DESTINATION libexec/tessera)

file(GLOB sources CONFIGURE_DEPENDS *.cpp info/*.cpp)
add_executable(tessera_cli ${sources})
set_target_properties(tessera_cli PROPERTIES OUTPUT_NAME tessera)
target_include_directories(tessera_cli PRIVATE ${PROJECT_BINARY_DIR}/include) # For GL/osmesa.h.
target_link_libraries(tessera_cli PRIVATE tessera_base tessera_private_runtime CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(tessera_cli PRIVATE -O0) # It needs no speed, and those two libraries are slow to optimise.
file(READ_SYMLINK ${ASTCENC_LIBRARY} astcenc_soname)
target_compile_definitions(tessera_cli PRIVATE TESSERA_VERSION="${PROJECT_VERSION}" TESSERA_MANIFEST="${TESSERA_MANIFEST}"
                                               TESSERA_ASTCENC_SONAME="${astcenc_soname}")
add_dependencies(tessera_cli driver tessera-demo)
install(TARGETS tessera_cli RUNTIME DESTINATION bin)

# The command writes its own man page, so that the two cannot differ.
if(NOT CMAKE_CROSSCOMPILING)
  set(manual ${PROJECT_BINARY_DIR}/share/man/man1/tessera.1)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
  add_custom_command(TARGET tessera_cli POST_BUILD COMMAND tessera_cli manual > ${manual} BYPRODUCTS ${manual})
  install(FILES ${manual} DESTINATION share/man/man1)
endif()
