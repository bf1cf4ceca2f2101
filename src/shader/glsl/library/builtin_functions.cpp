#include "shader/glsl/library/builtin_functions.h"

#include "base/check.h"
#include "shader/glsl/library/function_families.h"

namespace tessera::shader::glsl {

Overloads find_built_in_functions(std::string_view name, const Language& language, Stage stage) {
  Overloads overloads;
  for (const auto find :
       {find_arithmetic_functions, find_texture_functions, find_image_functions, find_pipeline_functions}) {
    if (overloads.empty()) find(name, language, stage, overloads);
  }
  return overloads;
}

Values emit_built_in_function(const CallSite& site) {
  switch (site.function.family) {
    case Family::arithmetic: return emit_arithmetic_function(site);
    case Family::texture: return emit_texture_function(site);
    case Family::image: return emit_image_function(site);
    case Family::pipeline: return emit_pipeline_function(site);
  }
  unreachable();
}

}  // namespace tessera::shader::glsl
