#include "shader/glsl/features.h"

namespace tessera::shader::glsl {

void require(const Language& language, const Feature& feature, const Location& location) {
  if (language.has(feature.availability)) return;
  fail(location, "{} needs {}", feature.description, describe(feature.availability, language));
}

std::string describe(const Availability& availability, const Language& language) {
  const bool is_es = language.is_es;
  if (!is_es && availability.extensions.intersects(Extension::arb_compatibility)) return "the compatibility profile";
  const uint16_t first = is_es ? availability.es_since : availability.since;
  const uint16_t removed = is_es ? availability.es_removed : availability.removed;
  std::string text;
  if (first < removed) {
    text = language.version < first ? fmt::format("#version {}{}", first, is_es ? " es" : "")
                                    : fmt::format("a #version below {}", removed);
  }
  for (const ExtensionInfo& info : known_extensions()) {
    if (!availability.extensions.intersects(info.extension) || (is_es ? info.es_since : info.since) == never) continue;
    text.append(text.empty() ? "" : " or ").append(info.name);
  }
  return !text.empty() ? text : is_es ? "desktop GLSL" : "GLSL ES";
}

}  // namespace tessera::shader::glsl
