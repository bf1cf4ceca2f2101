#pragma once

#include "ir/shader_ops.h"
#include "shader/builtins/call.h"

// The functions across a subgroup that are more than one of the IR's.
namespace tessera::shader::builtins {

inline ir::Mask votes_agree(ir::Mask vote) {
  const ir::Mask are_all_true = ir::vote_all(vote);
  return are_all_true | !ir::vote_any(vote);
}

// As a 64-bit integer, or a vector of words.
inline Values ballot(const Call& call) {
  const ir::UInt votes = ir::ballot(call.at<ir::Mask>(0, 0));
  if (call.result.is_wide()) return {ir::convert<ir::UInt64>(votes)};
  return call.map([&](uint32_t i) { return i == 0 ? votes : ir::UInt(0); });
}

}  // namespace tessera::shader::builtins
