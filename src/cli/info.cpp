#include <EGL/egl.h>
#include <fmt/core.h>

#include <sstream>

#include "cli/commands.h"
#include "cli/kit/headless_context.h"
#include "cli/kit/opengl.h"

namespace tessera::cli {
namespace {

void print_row(const char* title, const std::string& value) { fmt::print("{:<17}{}\n", title, value); }

// The renderer's name ends with "(avx2, 4 threads)".
void print_machine(const std::string& renderer) {
  std::istringstream details(renderer.substr(renderer.find('(') + 1));
  std::string instruction_set, threads;
  std::getline(details, instruction_set, ',') >> threads;
  print_row("Instruction set:", instruction_set);
  print_row("Threads:", threads);
}

void print_egl_extensions(const kit::HeadlessContext& context) {
  fmt::print("\nEGL extensions:\n");
  std::istringstream names(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS) + (" " + context.egl_string(EGL_EXTENSIONS)));
  for (std::string name; names >> name;) fmt::print("  {}\n", name);
}

void print_gl_extensions() {
  fmt::print("\nOpenGL extensions:\n");
  GLint count = 0;
  glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; ++i) fmt::print("  {}\n", reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)));
}

}  // namespace

void print_info() {
  const std::string es_version = kit::HeadlessContext(kit::Profile::es).gl_string(GL_VERSION);
  const kit::HeadlessContext context;
  print_row("Vendor:", context.gl_string(GL_VENDOR));
  print_row("Renderer:", context.gl_string(GL_RENDERER));
  print_row("OpenGL:", context.gl_string(GL_VERSION));
  print_row("GLSL:", context.gl_string(GL_SHADING_LANGUAGE_VERSION));
  print_row("OpenGL ES:", es_version.substr(sizeof "OpenGL ES"));
  print_row("EGL:", context.egl_string(EGL_VERSION));
  print_machine(context.gl_string(GL_RENDERER));
  print_egl_extensions(context);
  print_gl_extensions();
}

}  // namespace tessera::cli
