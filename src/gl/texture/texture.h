#pragma once

#include <cstdint>
#include <vector>

#include "gl/buffer/buffer.h"
#include "gl/object.h"
#include "gl/pixels/stored_image.h"
#include "gl/texture/sampler.h"
#include "gl/texture/target.h"
#include "render/texture_view.h"

namespace tessera::gl {

// The parameters that choose what shaders see of a texture's images.
struct ViewParameters {
  GLint base_level = 0;
  GLint max_level = 1000;
  kernels::Swizzles swizzles = kernels::identity_swizzles;
  bool samples_stencil = false;  // Of a depth-stencil texture.
  GLenum depth_mode = GL_RED;    // The base format as which depth is seen.

  bool operator==(const ViewParameters&) const = default;
};

// Those of the compatibility profile that do not concern shaders.
struct LegacyTextureParameters {
  float priority = 1;
  bool generates_mipmaps = false;
};

// A sampler needs all the levels that it may use in one render::Image, but applications define them one at a time and
// in any order. So an image goes into the storage of another level if it fits there, and otherwise begins a new chain
// with room for all the levels after it. Once the levels are complete, any strays move into the base level's chain.
//
// Each command that changes the texture leaves the view up to date, so draws only read it, from any context.
class Texture : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::texture;

  // A proxy describes images but has no storage.
  Texture(GLuint name, Api api, TextureTarget target, bool is_proxy = false);

  TextureTarget target() const { return view_.target; }
  const TargetInfo& info() const { return target_info(target()); }
  bool is_proxy() const { return is_proxy_; }
  uint32_t immutable_levels() const { return immutable_levels_; }  // Zero for a mutable texture.

  // Null for an image that is not defined. Faces that agree in size and format are layers of the same storage.
  const StoredImage* image(uint32_t face, uint32_t level) const;
  // What level queries report: also for an image that is not defined, and for a buffer texture.
  ImageSpec spec(uint32_t face, uint32_t level) const;
  bool is_cube_complete(uint32_t level) const;
  // GL_TEXTURE_BASE_LEVEL, brought into the levels of an immutable texture.
  uint32_t base_level() const;

  // The contents are undefined. These throw std::bad_alloc.
  const StoredImage& define_image(render::Recorder& recorder, uint32_t face, uint32_t level, const ImageSpec& spec);
  void define_immutable(render::Recorder& recorder, const ImageSpec& spec, uint32_t levels);
  // The image becomes level 0, and the only one.
  void import_image(render::Recorder& recorder, const StoredImage& image);
  // Needs a base level that is not empty, and cube complete.
  void generate_mipmaps(render::Recorder& recorder);

  const ViewParameters& view_parameters() const { return parameters_; }
  void set_view_parameters(render::Recorder& recorder, const ViewParameters& parameters);

  // For any target but the buffer. GL 4.6 core, 8.17.
  bool has_complete_levels(const SamplerParameters& sampling) const {
    return view_.image && (has_all_mipmaps_ || sampling.mip_filter == kernels::MipFilter::none);
  }
  bool is_complete(const SamplerParameters& sampling) const {
    return has_complete_levels(sampling) && (!is_integer_ || sampling.is_nearest()) &&
           (target() != TextureTarget::rectangle || sampling.suits_rectangle());
  }
  const render::TextureView& view() const { return view_; }
  render::TextureView buffer_view() const;
  // Of a complete texture: that of its base level, or for depth its depth mode.
  GLenum sampled_base_format() const { return sampled_base_format_; }

  SamplerParameters sampler;
  LegacyTextureParameters legacy;
  Sharing sharing = Sharing::none;

  // Of a buffer texture.
  BufferBinding buffer;
  const InternalFormat* buffer_format = &internal_format_of(Format::r8);

 private:
  StoredImage& slot(uint32_t face, uint32_t level);
  render::ImageShape chain_shape(const ImageSpec& spec) const;
  StoredImage unstored_image(uint32_t face, const ImageSpec& spec) const;
  bool find_room(uint32_t level, StoredImage& image) const;
  void stop_sharing(render::Recorder& recorder);
  void move_level(render::Recorder& recorder, uint32_t level, const ImageStorage& storage, uint32_t storage_level);
  void define_levels(const StoredImage& first, uint32_t first_level, uint32_t last_level);
  uint32_t last_level() const;
  bool has_mipmaps_up_to(uint32_t last) const;
  void update_view(render::Recorder& recorder);
  void derive_view(render::Recorder& recorder);

  render::TextureView view_;  // Has no image unless the base level is complete.
  GLenum sampled_base_format_ = GL_NONE;
  bool has_all_mipmaps_ = false;
  bool is_integer_ = false;
  bool is_proxy_;
  uint32_t immutable_levels_ = 0;
  ViewParameters parameters_;
  std::vector<StoredImage> images_;  // By level, then face.
};

}  // namespace tessera::gl
