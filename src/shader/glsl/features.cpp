#include "shader/glsl/features.h"

namespace tessera::shader::glsl {

void require(const Language& language, const Feature& feature, const Location& location) {
  if (language.has(feature.availability)) return;
  fail(location, "{} needs {}", feature.description, describe(feature.availability));
}

std::string describe(const Availability& availability) {
  if (availability.extensions.intersects(Extension::arb_compatibility)) return "the compatibility profile";
  std::string text = availability.removed == never ? fmt::format("#version {}", availability.since)
                                                   : fmt::format("a #version below {}", availability.removed);
  for (const ExtensionInfo& info : known_extensions()) {
    if (availability.extensions.intersects(info.extension)) text.append(" or ").append(info.name);
  }
  return text;
}

}  // namespace tessera::shader::glsl
