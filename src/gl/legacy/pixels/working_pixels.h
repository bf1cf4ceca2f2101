#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gl/pixels/client_pixels.h"

namespace tessera::gl {

struct PixelTransferState;

// One aspect of a box of pixels on its way through pixel transfer (GL 3.3 compatibility, 3.7.5). It is worked on by the
// calling thread, in full precision, so pixels come this way only when they must.
class WorkingPixels {
 public:
  // Whether they must, to be unpacked or to be returned by glReadPixels.
  static bool are_needed(const PixelTransferState* modes, const ClientFormat& format, Aspect aspect,
                         Direction direction);

  // Both of these apply the modes.
  WorkingPixels(render::Recorder& recorder, const PixelTransferState& modes, Aspect aspect, const ClientPixels& from,
                const render::Extent& size);
  WorkingPixels(render::Recorder& recorder, const PixelTransferState& modes, const render::ImageBox& from);

  void store(const render::ImageBox& to) const;
  void pack(const ClientPixels& to, bool clamps);

 private:
  using Color = std::array<float, 4>;

  WorkingPixels(render::Recorder& recorder, Aspect aspect, const render::Extent& size);
  render::Pixels as_pixels(Aspect aspect) const;
  void unpack(const ClientPixels& from, Aspect into);
  void apply(const PixelTransferState& modes);

  render::Recorder& recorder_;
  Aspect aspect_;
  render::Extent size_;
  std::vector<Color> colors_;
  std::vector<float> depths_;
  std::vector<uint32_t> indices_;  // Stencil, or colour indices until they are looked up.
};

}  // namespace tessera::gl
