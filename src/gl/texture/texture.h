#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include "base/brief_mutex.h"
#include "gl/buffer/buffer.h"
#include "gl/object.h"
#include "gl/pixels/stored_image.h"
#include "gl/texture/sampler.h"
#include "gl/texture/target.h"
#include "gl/texture/texture_choice.h"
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

// Those of fixed function, which do not concern shaders.
struct LegacyTextureParameters {
  float priority = 1;
  std::array<float, 4> crop{};  // Of OES_draw_texture: x, y, width and height.
  bool generates_mipmaps = false;
};

// What a buffer texture reads.
struct TextureBuffer {
  BufferBinding binding;
  const InternalFormat* format = &internal_format_of(Format::r8);
};

// A sampler needs all the levels that it may use in one render::Image, but applications define them one at a time and
// in any order. So an image goes into the storage of another level if it fits there, and otherwise begins a new chain
// with room for all the levels after it. Once the levels are complete, any strays move into the base level's chain.
//
// Each command that changes the texture leaves the view up to date, so draws only read it, from any context.
//
// One thread may redefine a texture while another draws with it. So each function takes a lock, and returns copies that
// keep their storage alive. Plain parameters need no lock: every value of them is safe.
class Texture : public Object {
 public:
  static constexpr NameSpace name_space = NameSpace::texture;

  // A proxy describes images but has no storage.
  Texture(GLuint name, Api api, TextureTarget target, bool is_proxy = false);

  TextureTarget target() const { return target_; }
  const TargetInfo& info() const { return target_info(target()); }
  bool is_proxy() const { return is_proxy_; }
  uint32_t immutable_levels() const { return immutable_levels_; }  // Zero for a mutable texture.
  ViewRange view_range() const;                                    // All zero for a mutable texture.

  // These give an undefined image if there is none.
  StoredImage image(uint32_t face, uint32_t level) const;
  // With the faces of a cube map as its layers, which needs them to agree in size and format.
  StoredImage level(uint32_t level) const;
  // The same, if it is the base level, or one of a complete set of mipmaps.
  StoredImage usable_level(uint32_t level) const;
  // What level queries report: also for a buffer texture.
  ImageSpec spec(uint32_t face, uint32_t level) const;
  // GL_TEXTURE_BASE_LEVEL, brought into the levels of an immutable texture.
  uint32_t base_level() const;

  // The contents are undefined. These throw std::bad_alloc.
  StoredImage define_image(render::Recorder& recorder, uint32_t face, uint32_t level, const ImageSpec& spec);
  void define_immutable(render::Recorder& recorder, const ImageSpec& spec, uint32_t levels);
  // `range` lies inside the original, which is immutable.
  void define_view(render::Recorder& recorder, const Texture& original, const InternalFormat& format,
                   const ViewRange& range);
  // The image becomes level 0, and the only one.
  void import_image(render::Recorder& recorder, const StoredImage& image, bool is_immutable);
  void generate_mipmaps(render::Recorder& recorder);
  void note_dropped(render::Recorder& recorder) const;

  ViewParameters view_parameters() const;
  void set_view_parameters(render::Recorder& recorder, const ViewParameters& parameters);

  TextureBuffer buffer() const;
  void set_buffer(TextureBuffer buffer);

  // For any target but the buffer. GL 4.6 core, 8.17.
  bool has_complete_levels(const SamplerParameters& sampling) const;
  // What shaders see. It has no image if the texture is incomplete.
  render::TextureView view(const SamplerParameters& sampling) const;
  // Of a complete texture: that of its base level, or for depth its depth mode.
  GLenum sampled_base_format() const { return sampled_base_format_; }

  SamplerParameters sampler;
  LegacyTextureParameters legacy;
  std::atomic<Sharing> sharing = Sharing::none;

 private:
  using Lock = std::lock_guard<BriefMutex>;

  const StoredImage* find(uint32_t face, uint32_t level) const;
  StoredImage& slot(uint32_t face, uint32_t level);
  bool is_cube_complete(uint32_t level) const;
  render::ImageShape chain_shape(const ImageSpec& spec) const;
  StoredImage unstored_image(uint32_t face, const ImageSpec& spec) const;
  bool find_room(uint32_t level, StoredImage& image) const;
  void stop_sharing(render::Recorder& recorder);
  void move_level(render::Recorder& recorder, uint32_t level, const ImageStorage& storage, uint32_t storage_level);
  void define_levels(const StoredImage& first, uint32_t first_level, uint32_t last_level);
  void set_immutable_levels(render::Recorder& recorder, const StoredImage& first, const ViewRange& range);
  uint32_t last_level() const;
  bool has_mipmaps_up_to(uint32_t last) const;
  void update_view(render::Recorder& recorder);
  void derive_view(render::Recorder& recorder);

  const TextureTarget target_;
  const bool is_proxy_;
  const bool is_es_;
  std::atomic<uint32_t> immutable_levels_ = 0;  // For a view, those of the original.
  std::atomic<GLenum> sampled_base_format_ = GL_RGBA;

  mutable BriefMutex mutex_;  // Guards all that follows.
  render::TextureView view_;  // Has no image unless the base level is complete.
  bool has_all_mipmaps_ = false;
  bool needs_nearest_ = false;
  bool needs_nearest_or_comparison_ = false;
  ViewRange range_;
  ViewParameters parameters_;
  TextureBuffer buffer_;
  std::vector<StoredImage> images_;  // By level, then face. Faces that agree are layers of the same storage.
};

}  // namespace tessera::gl
