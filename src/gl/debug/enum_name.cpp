#include <algorithm>

#include "gl/context.h"

namespace {

struct NamedEnum {
  GLenum value;
  uint32_t name_offset;
};

// `named_enums`, sorted by value, and their names.
#include "gl/generated/enum_names.inc"

}  // namespace

fmt::format_context::iterator fmt::formatter<tessera::gl::EnumName>::format(tessera::gl::EnumName name,
                                                                            format_context& context) const {
  const NamedEnum* found = std::ranges::lower_bound(named_enums, name.value, {}, &NamedEnum::value);
  if (found == std::end(named_enums) || found->value != name.value) {
    return fmt::format_to(context.out(), "{:#06x}", name.value);
  }
  return fmt::format_to(context.out(), "{}", enum_name_pool + found->name_offset);
}
