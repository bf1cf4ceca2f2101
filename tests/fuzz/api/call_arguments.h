#pragma once

// Turns a fuzzer's bytes into the arguments of GL commands. Any value may be wild, but every pointer is valid.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tessera::fuzz {

// What one parameter may get.
struct Kind {
  enum class Form : uint8_t {
    number,       // One of `values`, or now and then a wild one.
    tame_number,  // Never wild: the command's work, or the memory that it reads, would grow with it.
    store_mode,   // A number that stays in force for later transfers of pixels.
    quarters,     // A float: one of `values` divided by four, or now and then a wild one.
    memory,       // Client memory, with room for any tame size. Null after a wild size.
    output,       // The same, to be written. It is never read, so that one input does not change the next.
    pixels,       // One of those two, or an offset if the buffer binding `values[0]` is set.
    list,         // Points at some of `values`.
    float_list,   // Points at floats that are made as `quarters` are.
    offset,       // One of `values`, as a pointer.
  };
  std::vector<int64_t> values;
  Form form = Form::number;
};

class Arguments {
 public:
  static constexpr size_t list_length = 16;

  Arguments(const uint8_t* data, size_t size) : input_(data, size) {}

  bool is_used_up() const { return input_.empty(); }
  size_t pick(size_t count) {
    if (input_.empty()) return 0;
    return std::exchange(input_, input_.subspan(1)).front() % count;
  }
  void begin_call() { has_wild_size_ = false; }

  template <class T>
  T take(const Kind& kind) {
    if constexpr (std::is_pointer_v<T>) {
      return static_cast<T>(pointer(kind));
    } else if constexpr (std::is_floating_point_v<T>) {
      return real(kind);
    } else {
      return static_cast<T>(number(kind));
    }
  }

 private:
  int64_t number(const Kind& kind) {
    constexpr int64_t wild[] = {-1,        INT32_MIN, INT32_MAX, INT32_MAX - 1, UINT32_MAX,
                                INT64_MAX, 2048,      16384,     16385,         1 << 30};
    if (kind.form == Kind::Form::tame_number || pick(24) != 1) return kind.values[pick(kind.values.size())];
    (kind.form == Kind::Form::store_mode ? has_wild_mode_ : has_wild_size_) = true;
    return wild[pick(std::size(wild))];
  }

  float real(const Kind& kind) {
    constexpr float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e-40f, 0x1p31f, -0x1p31f, 0x1p23f, 1e-20f};
    if (pick(12) == 1) return wild[pick(std::size(wild))];
    return static_cast<float>(kind.values[pick(kind.values.size())]) / 4;
  }

  void* pointer(const Kind& kind) {
    if (kind.form == Kind::Form::offset) return reinterpret_cast<void*>(number(kind));
    if (kind.form == Kind::Form::list) {
      list_.resize(list_length);
      for (GLuint& item : list_) item = static_cast<GLuint>(kind.values[pick(kind.values.size())]);
      return list_.data();
    }
    if (kind.form == Kind::Form::float_list) {
      floats_.resize(list_length);
      for (GLfloat& item : floats_) item = real(kind);
      return floats_.data();
    }
    GLint buffer = 0;
    if (kind.form == Kind::Form::pixels) glGetIntegerv(static_cast<GLenum>(kind.values[0]), &buffer);
    if (buffer != 0) return reinterpret_cast<void*>(number({{0, 4, 4096}}));
    if (has_wild_size_ || has_wild_mode_) return nullptr;
    static std::vector<uint32_t> read = noise(), written = noise();
    const bool packs = kind.form == Kind::Form::pixels && kind.values[0] == GL_PIXEL_PACK_BUFFER_BINDING;
    return (packs || kind.form == Kind::Form::output ? written : read).data();
  }

  // Tame sizes and pixel-store modes are at most 70, and a pixel has at most 16 bytes.
  static std::vector<uint32_t> noise() {
    std::vector<uint32_t> words(142 * 71 * 71 * 4);
    for (size_t index = 0; index < words.size(); ++index) words[index] = static_cast<uint32_t>(index) * 2654435761u;
    return words;
  }

  std::span<const uint8_t> input_;
  std::vector<GLuint> list_;
  std::vector<GLfloat> floats_;
  bool has_wild_size_ = false;
  bool has_wild_mode_ = false;
};

using Command = std::function<void(Arguments&)>;
using Commands = std::vector<Command>;

// Calls `function` with an argument of each kind.
template <class Result, class... Parameters, class... Kinds>
Command command(Result (*function)(Parameters...), const Kinds&... kinds) {
  return [=](Arguments& arguments) {
    arguments.begin_call();
    // Braces take the arguments from left to right.
    std::apply(function, std::tuple<Parameters...>{arguments.take<Parameters>(kinds)...});
  };
}

}  // namespace tessera::fuzz
