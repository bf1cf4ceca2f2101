#include "gl/api.h"

#include <iterator>

namespace tessera::gl {
namespace {

// `es_constants` and `es1_constants`: a bit for each value.
#include "gl/generated/es_constants.inc"

}  // namespace

bool is_es_constant(Api api, uint32_t value) {
  const auto& words = api == Api::es1 ? es1_constants : es_constants;
  return value / 64 >= std::size(words) || (words[value / 64] >> value % 64 & 1) != 0;
}

}  // namespace tessera::gl
