#pragma once

#include "format/format.h"
#include "ir/shader.h"
#include "kernels/blend.h"
#include "kernels/fragment_lanes.h"

namespace tessera::kernels {

struct MergeKey {
  Format format = Format::none;
  BlendState blend;  // Normalised.
  MergeItem item = MergeItem::quad;
  bool reads_kept = false;  // Lanes that the shader discarded are left out.

  bool operator==(const MergeKey&) const = default;
};

// Blends shaded colours into one attachment of a tile. Its arguments are MergeArguments. Being apart from the fragment
// kernel, it serves every program, and a program's kernel serves every format and blend mode.
ir::Function build_merge_kernel(const MergeKey& key);

// For shaders that read the framebuffer. Its arguments are FetchArguments.
ir::Function build_fetch_kernel(Format format);

}  // namespace tessera::kernels
