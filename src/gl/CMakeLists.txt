tessera_add_layer(gl)
target_compile_definitions(tessera_gl PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(TESSERA_GL_XML gl.xml PATHS /usr/share/khronos-api REQUIRED DOC "The Khronos registry of OpenGL")
file(GLOB_RECURSE generator_inputs CONFIGURE_DEPENDS *_api.h generator/*.py)

set(generated_root ${CMAKE_CURRENT_BINARY_DIR}/include)
set(generated registry.h enum_names.inc extension_names.inc es_constants.inc command_names.inc entry_point.inc)
foreach(input IN LISTS generator_inputs)
  if(input MATCHES "/src/gl/([a-z_]+)/[a-z_0-9/]+_api.h$")
    list(APPEND generated ${CMAKE_MATCH_1}_entry_points.cpp)
  endif()
endforeach()
list(REMOVE_DUPLICATES generated)
list(TRANSFORM generated PREPEND ${generated_root}/gl/generated/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND Python3::Interpreter -B generator/generate.py ${TESSERA_GL_XML} ${CMAKE_CURRENT_SOURCE_DIR}
          ${generated_root}/gl/generated
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${TESSERA_GL_XML} ${generator_inputs} extensions.txt
  COMMENT "Generating the GL entry points")
target_sources(tessera_gl PRIVATE ${generated})
target_include_directories(tessera_gl PUBLIC ${generated_root})

# A thread without a seat looks up its context for every command, and a TLS descriptor makes that a few instructions.
# It is arm64's default.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set_source_files_properties(dispatch/current_context.cpp PROPERTIES COMPILE_OPTIONS -mtls-dialect=gnu2)
endif()
