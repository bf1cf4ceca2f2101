#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "base/enum_array.h"
#include "base/ref.h"
#include "gl/chapter.h"
#include "gl/command_mode.h"
#include "gl/context_config.h"
#include "gl/drawable.h"
#include "gl/object.h"

namespace tessera::render {
class Device;
class Recorder;
}  // namespace tessera::render

namespace tessera::gl {

class NameTable;
class StateTables;

// Formats as the name of the constant, or in hexadecimal if it has none.
struct EnumName {
  GLenum value;
};

// What has changed since the last draw, and so must be validated and given to the recorder again. A command marks only
// its own context: another one sees a change to a shared object once it binds the object again (GL 4.6 core, 5.3.3).
enum class Dirty : uint32_t {
  none = 0,
  program = 1 << 0,          // The current executable.
  uniforms = 1 << 1,         // Values in its default block.
  uniform_buffers = 1 << 2,  // Block bindings, or the storage of any buffer.
  textures = 1 << 3,         // Units, sampler uniforms, or the parameters or storage of any texture or sampler.
  // The draw framebuffer: its binding, attachments, their storage, or the drawable. A clear brings the images up to
  // date, but not the state that is derived from them.
  framebuffer_images = 1 << 4,
  framebuffer = framebuffer_images | 1 << 12,
  vertex_array = 1 << 5,  // Arrays and current attributes.
  viewport = 1 << 6,      // Viewports, depth ranges and scissors.
  raster = 1 << 7,
  depth_stencil = 1 << 8,
  blend = 1 << 9,
  fixed_function = 1 << 10,  // Legacy state that changes the code of a stage.
  shader_buffers = 1 << 11,  // Bindings of storage blocks and atomic counters, or the storage of any buffer.
  all = ~0u,
};
constexpr Dirty operator|(Dirty a, Dirty b) { return Dirty{static_cast<uint32_t>(a) | static_cast<uint32_t>(b)}; }

// Holds the state of each chapter, and what all chapters need. The commands themselves are free functions, declared in
// the `*_api.h` headers; generator/bindings.py tells how they become entry points.
class Context {
 public:
  Context(const ContextConfig& config, Context* share);
  ~Context();

  const ContextConfig& config() const { return config_; }
  Api api() const { return config_.api; }
  int version() const { return config_.reports_version_3_1 ? 31 : version_of(api()); }
  bool is_in(ApiSet apis) const { return (apis & api_bit_) != 0; }
  bool is_core_profile() const { return api() == Api::core; }
  bool is_compatibility_profile() const { return api() == Api::compatibility; }
  bool is_es() const { return is_in(es_apis); }
  bool is_es1() const { return is_in(es1_only); }
  bool has_fixed_function() const { return is_in(fixed_function_apis); }
  // False for a constant that the context's OpenGL ES lacks, so that one list of choices serves every API.
  bool admits(GLenum value) const { return constants_.has(value); }

  template <class State>
  State& state() const {
    return static_cast<State&>(*chapters_[State::chapter]);
  }
  // Those that this kind of context lacks are null.
  std::span<const std::unique_ptr<ChapterState>> chapters() const { return chapters_; }
  const StateTables& state_tables() const { return *state_tables_; }
  NameTable& names(NameSpace name_space) const { return *names_[name_space]; }
  // The device and the shared name tables are what a share group has in common.
  render::Device& device() const { return device_; }
  render::Recorder& recorder() const { return *recorder_; }

  // Null when the context is current without a surface.
  Drawable* draw_drawable() const { return draw_drawable_.get(); }
  Drawable* read_drawable() const { return read_drawable_.get(); }
  void set_drawables(Drawable* draw, Drawable* read);

  void mark_dirty(Dirty bits) { dirty_ = dirty_ | bits; }
  // Whether any of `bits` is set.
  bool is_dirty(Dirty bits) const { return (static_cast<uint32_t>(dirty_) & static_cast<uint32_t>(bits)) != 0; }
  void clear_dirty(Dirty bits) { dirty_ = Dirty{static_cast<uint32_t>(dirty_) & ~static_cast<uint32_t>(bits)}; }

  // Sets the error and sends a debug message, headed with the running command's name. The sentence names the argument
  // and the rule that it broke.
  template <class... Arguments>
  [[gnu::cold]] void raise(GLenum error, fmt::format_string<Arguments...> sentence, Arguments&&... arguments) {
    raise_formatted(error, sentence, fmt::make_format_args(arguments...));
  }
  // The same, and returns false: for checks.
  template <class... Arguments>
  [[gnu::cold]] bool reject(GLenum error, fmt::format_string<Arguments...> sentence, Arguments&&... arguments) {
    raise_formatted(error, sentence, fmt::make_format_args(arguments...));
    return false;
  }
  GLenum take_error() { return std::exchange(error_, GL_NO_ERROR); }
  void begin_command(const char* name) { command_ = name; }
  const char* const& command() const { return command_; }
  CommandMode& mode() { return mode_; }

 private:
  void raise_formatted(GLenum error, fmt::string_view sentence, fmt::format_args arguments);

  ContextConfig config_;
  ApiSet api_bit_ = api_bit(config_.api);
  ConstantSet constants_{config_.api};
  const char* command_ = "";
  GLenum error_ = GL_NO_ERROR;
  Dirty dirty_ = Dirty::all;
  CommandMode mode_;
  bool has_been_current_ = false;
  std::unique_ptr<render::Recorder> recorder_;
  render::Device& device_;
  const StateTables* state_tables_;
  EnumArray<NameSpace, std::shared_ptr<NameTable>> names_;
  Ref<Drawable> draw_drawable_;
  Ref<Drawable> read_drawable_;
  EnumArray<Chapter, std::unique_ptr<ChapterState>> chapters_;
};

}  // namespace tessera::gl

template <>
struct fmt::formatter<tessera::gl::EnumName> {
  constexpr auto parse(format_parse_context& context) { return context.begin(); }
  format_context::iterator format(tessera::gl::EnumName name, format_context& context) const;
};
