#pragma once

#include "base/ref.h"
#include "gl/drawable.h"
#include "platform/config.h"
#include "platform/thread_claim.h"

namespace tessera::platform {

// The largest width and height of a surface.
extern const int max_surface_size;

// The storage of a default framebuffer. Nothing displays it, so it has a back buffer alone.
class Surface : public gl::Drawable {
 public:
  // With `srgb`, the config's colour layout must have an sRGB form. Throws std::bad_alloc.
  Surface(const Config& config, int width, int height, bool srgb);
  ~Surface() override;

  render::Image* image(gl::DrawableBuffer buffer) override;
  int width() const override { return width_; }
  int height() const override { return height_; }
  const Config& config() const { return config_; }
  bool is_srgb() const { return is_srgb_; }
  ThreadClaim& claim() { return claim_; }

 private:
  Ref<render::Image> make_image(Format format) const;

  const Config& config_;
  int width_;
  int height_;
  bool is_srgb_;
  Ref<render::Image> colour_;
  Ref<render::Image> depth_;
  Ref<render::Image> stencil_;
  ThreadClaim claim_;
};

}  // namespace tessera::platform
