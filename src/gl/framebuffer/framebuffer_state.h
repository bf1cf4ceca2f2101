#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "base/ref.h"
#include "format/texel_layout.h"
#include "gl/chapter.h"
#include "gl/framebuffer/framebuffer_choice.h"
#include "render/rect.h"

namespace tessera::gl {

class Drawable;
class Framebuffer;
class Object;
class Renderbuffer;
struct FramebufferSummary;
struct ImplicitSamples;
struct InternalFormat;

struct FramebufferState : ChapterState {
  static constexpr Chapter chapter = Chapter::framebuffers;

  explicit FramebufferState(Api api);
  ~FramebufferState() override;
  std::span<const StateVariable> variables() const override;
  void describe_attributes(Context& context, SavedAttributes& saved) override;

  void set_drawables(Drawable* draw_drawable, Drawable* read_drawable);

  // A context may draw to one surface and read from another.
  const Ref<Framebuffer> default_draw;
  const Ref<Framebuffer> default_read;

  Ref<Framebuffer> draw;  // These two are never null.
  Ref<Framebuffer> read;
  Ref<Renderbuffer> renderbuffer;

  std::array<uint32_t, 4> clear_color{};  // The bits of floats, or of integers after glClearColorIiEXT.
  double clear_depth = 1;
  GLint clear_stencil = 0;
  float clear_index = 0;  // No surface has colour indices, so these two are only stored.
  GLuint index_write_mask = ~0u;

  uint32_t flushed_samples = 1;
  std::unique_ptr<ImplicitSamples> implicit_samples;  // Null until a framebuffer needs them.
};

const Framebuffer& draw_framebuffer(Context& context);
// The pixels of the draw framebuffer that pass the scissor test.
render::Rect writable_area(Context& context);
// False while the render mode, rasteriser discard or conditional rendering turns clears and pixel operations away.
bool changes_pixels(Context& context);

// Gives the recorder the draw framebuffer, if it may have changed. Raises an error and returns false if it is not
// complete.
bool flush_framebuffer_state(Context& context);

// One unless it is a multisample framebuffer. Valid after flush_framebuffer_state.
uint32_t draw_framebuffer_samples(Context& context);

// Counts the draw buffers up to the last that is not GL_NONE.
uint32_t draw_buffer_count(Context& context);

// Null if the first draw buffer has no image.
const InternalFormat* first_drawn_format(Context& context);
// Whether no colour buffer of the draw framebuffer holds floats or integers.
bool draws_fixed_point(Context& context);
// Whether each of them also holds only values from 0 to 1.
bool draws_unsigned_normalized(Context& context);
// Whether the first draw buffer holds integers.
bool draws_integers(Context& context);

// Null after an error. A choice with no target has the `implied` one; for the name zero, that says which default it is.
Framebuffer* find_framebuffer(Context& context, const FramebufferChoice& choice, GLenum implied = GL_DRAW_FRAMEBUFFER);

// The state that glGet* and glGetFramebufferParameteriv both give. Returns false if `pname` is not part of it.
bool query_framebuffer_property(Context& context, const Framebuffer& framebuffer, GLenum pname, OutputValues out);

// Raises GL_INVALID_FRAMEBUFFER_OPERATION, with the reason, unless the status is complete. `role` is "draw" or "read".
bool check_complete(Context& context, const FramebufferSummary& status, const char* role);

// Raises GL_INVALID_VALUE for a `mask` of glClear or glBlitFramebuffer that has an unknown bit.
bool check_buffer_mask(Context& context, GLbitfield mask);

// For a texture or renderbuffer that is being deleted.
void detach_from_bound_framebuffers(Context& context, const Object& object);

}  // namespace tessera::gl
