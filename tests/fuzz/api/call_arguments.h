#pragma once

// Turns a fuzzer's bytes into the arguments of GL commands. Any value may be wild, but every pointer is valid.
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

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
    memory,       // Client memory, with room for any tame size. Null after a wild size.
    pixels,       // The same, or an offset if the buffer binding `values[0]` is set.
    list,         // Points at some of `values`.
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

  void* pointer(const Kind& kind) {
    if (kind.form == Kind::Form::offset) return reinterpret_cast<void*>(number(kind));
    if (kind.form == Kind::Form::list) {
      list_.resize(list_length);
      for (GLuint& item : list_) item = static_cast<GLuint>(kind.values[pick(kind.values.size())]);
      return list_.data();
    }
    GLint buffer = 0;
    if (kind.form == Kind::Form::pixels) glGetIntegerv(static_cast<GLenum>(kind.values[0]), &buffer);
    if (buffer != 0) return reinterpret_cast<void*>(number({{0, 4, 4096}}));
    return has_wild_size_ || has_wild_mode_ ? nullptr : memory();
  }

  // Tame sizes and pixel-store modes are at most 70, and a pixel has at most 16 bytes.
  static void* memory() {
    static std::vector<uint32_t> words = [] {
      std::vector<uint32_t> noise(142 * 71 * 71 * 4);
      for (size_t index = 0; index < noise.size(); ++index) noise[index] = static_cast<uint32_t>(index) * 2654435761u;
      return noise;
    }();
    return words.data();
  }

  std::span<const uint8_t> input_;
  std::vector<GLuint> list_;
  bool has_wild_size_ = false;
  bool has_wild_mode_ = false;
};

using Command = std::function<void(Arguments&)>;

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
