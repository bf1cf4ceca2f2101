#include "gl/framebuffer/implicit_samples.h"

#include <algorithm>
#include <memory>

#include "base/float_environment.h"
#include "gl/context.h"
#include "gl/framebuffer/framebuffer_state.h"

namespace tessera::gl {
namespace {

void copy_point(Context& context, uint32_t point, const StoredImage& to, const StoredImage& from) {
  const Aspect aspect = aspect_at(point);
  render::copy_image(context.recorder(), to.locate(aspect, to.texels()), from.locate(aspect, from.texels()));
}

void resolve_point(Context& context, uint32_t point, ImplicitSamples::Point& hidden) {
  if (!hidden.texels) return;
  const DefaultFloatEnvironment environment;  // Not every caller has come through an entry point that sets it.
  copy_point(context, point, hidden.texels, hidden.samples);
  hidden.texels = {};
  context.mark_dirty(Dirty::framebuffer);
}

void load_point(Context& context, uint32_t point, ImplicitSamples::Point& hidden, const StoredImage& texels,
                uint32_t sample_count) {
  const render::ImageShape shape{
      .width = static_cast<uint32_t>(texels.size.width), .height = texels.height(), .samples = sample_count};
  const ImageStorage& old = hidden.samples.storage;
  hidden.samples = {{texels.format, texels.size, sample_count},
                    old.can_hold(0, *texels.format, shape) ? old : ImageStorage(*texels.format, shape)};
  copy_point(context, point, hidden.samples, texels);
  hidden.texels = texels;
}

bool is_same_place(const StoredImage& a, const StoredImage& b) {
  return a.format == b.format && a.storage == b.storage && a.level == b.level && a.first_layer == b.first_layer;
}

}  // namespace

void draw_to_implicit_samples(Context& context, FramebufferStatus& status) {
  std::unique_ptr<ImplicitSamples>& implicit = context.state<FramebufferState>().implicit_samples;
  if (!status.resolves_implicitly) return resolve_implicit_samples(context);
  if (!implicit) implicit = std::make_unique<ImplicitSamples>();
  for (uint32_t point = 0; point < point_count; ++point) {
    ImplicitSamples::Point& hidden = implicit->points[point];
    StoredImage& image = status.images[point];
    if (!is_same_place(hidden.texels, image) || hidden.samples.samples != status.samples)
      resolve_point(context, point, hidden);
    if (!image || image.samples != 0) continue;
    if (!hidden.texels) load_point(context, point, hidden, image, status.samples);
    image = hidden.samples;
  }
}

void resolve_implicit_samples(Context& context) {
  ImplicitSamples* implicit = context.state<FramebufferState>().implicit_samples.get();
  for (uint32_t point = 0; implicit && point < point_count; ++point)
    resolve_point(context, point, implicit->points[point]);
}

void resolve_implicit_samples(Context& context, const Texture& texture) {
  const FramebufferState& state = context.state<FramebufferState>();
  const auto has_texture = [&](const Attachment& attachment) { return attachment.texture == &texture; };
  if (std::ranges::any_of(state.draw->attachments, has_texture)) resolve_implicit_samples(context);
}

}  // namespace tessera::gl
