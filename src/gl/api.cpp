#include "gl/api.h"

namespace tessera::gl {
namespace {

// `es_constants` and `es1_constants`: a bit for each value.
#include "gl/generated/es_constants.inc"

}  // namespace

ConstantSet::ConstantSet(Api api) {
  if (api == Api::es) words_ = es_constants;
  if (api == Api::es1) words_ = es1_constants;
}

}  // namespace tessera::gl
