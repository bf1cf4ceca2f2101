#pragma once

#include <array>
#include <cstdint>

#include "render/record/open_pass.h"

namespace tessera::render {

// Turns clears into the items of a pass. Those of one area that follow each other, as for colour and then for depth,
// become one.
class ClearRecorder {
 public:
  void record(const Clear& clear, const Framebuffer& framebuffer, OpenPass& pass);

 private:
  // Packing runs a kernel, and a program nearly always clears to what it did before.
  struct PackedValue {
    Format format = Format::none;
    ColorClear given;
    AttachmentClear packed;
  };

  const AttachmentClear& pack(uint32_t attachment, Format format, const ColorClear& given);
  void add_attachments(ClearItem& item, uint32_t attachments, const Clear& clear, const Framebuffer& framebuffer);

  std::array<PackedValue, attachment_count> last_values_;
  ClearItem* last_item_ = nullptr;
};

}  // namespace tessera::render
