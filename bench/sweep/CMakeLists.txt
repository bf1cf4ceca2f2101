find_package(OpenGL REQUIRED COMPONENTS GLX)
find_package(X11 REQUIRED)

# The time goes to the driver, and the tables of cases are slow to optimise further.
add_compile_options(-O1)

# Only formats.cpp sees the driver, to read its table of formats.
file(GLOB sources CONFIGURE_DEPENDS *.cpp cases/*.cpp)
add_library(sweep_cases OBJECT ${sources} ../picture_difference.cpp)
target_include_directories(sweep_cases PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(sweep_cases PUBLIC tessera_kit PRIVATE tessera_gl)

# A program for each interface, linked as its users link. OSMesa has the gl* functions itself, so it must come first,
# and the runner chooses whose it is.
set(egl_libraries OpenGL::EGL)
set(glx_libraries OpenGL::GLX X11::X11)
set(osmesa_libraries OSMesa)
add_custom_target(tessera-sweep)
foreach(interface egl glx osmesa)
  add_executable(tessera-sweep-${interface} interfaces/${interface}.cpp)
  target_link_libraries(tessera-sweep-${interface} PRIVATE ${${interface}_libraries} sweep_cases)
  target_link_options(tessera-sweep-${interface} PRIVATE LINKER:--as-needed)
  set_target_properties(tessera-sweep-${interface} PROPERTIES SKIP_BUILD_RPATH ON)
  add_dependencies(tessera-sweep tessera-sweep-${interface})
endforeach()
