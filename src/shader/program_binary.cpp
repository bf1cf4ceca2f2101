#include "shader/program_binary.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <cstring>

#include "shader/limits.h"

namespace tessera::shader {
namespace {

using Checksum = uint64_t;

Checksum checksum_of(std::span<const uint8_t> bytes, std::string_view build) {
  return XXH64(bytes.data(), bytes.size(), XXH64(build.data(), build.size(), 0));
}

// The writer and the reader have the same calls, so that the transfer functions state the format once.
class Writer {
 public:
  template <class T>
  void number(const T& value, uint32_t /*largest*/ = UINT32_MAX) {
    const auto word = static_cast<uint32_t>(value);
    append(&word, sizeof(word));
  }
  template <class List, class Element>
  void list(const List& items, const Element& element) {
    number(items.size());
    for (const auto& item : items) element(item);
  }
  void text(const std::string& value) {
    number(value.size());
    append(value.data(), value.size());
  }

  std::vector<uint8_t> finish(std::string_view build) {
    const Checksum checksum = checksum_of(bytes_, build);
    append(&checksum, sizeof(checksum));
    return std::move(bytes_);
  }

 private:
  void append(const void* data, size_t size) {
    bytes_.insert(bytes_.end(), static_cast<const uint8_t*>(data), static_cast<const uint8_t*>(data) + size);
  }

  std::vector<uint8_t> bytes_;
};

class Reader {
 public:
  explicit Reader(std::span<const uint8_t> bytes) : rest_(bytes) {}

  template <class T>
  void number(T& value, uint32_t largest = UINT32_MAX) {
    uint32_t word = 0;
    if (const uint8_t* bytes = take(sizeof(word))) std::memcpy(&word, bytes, sizeof(word));
    is_damaged_ |= word > largest;
    value = static_cast<T>(is_damaged_ ? 0 : word);
  }
  template <class Item, class Element>
  void list(std::vector<Item>& items, const Element& element) {
    for (uint32_t left = count(); left > 0 && !is_damaged_; --left) element(items.emplace_back());
  }
  template <class Key, class Item, class Element>
  void list(std::map<Key, Item>& items, const Element& element) {
    std::vector<std::pair<Key, Item>> entries;
    list(entries, element);
    items = {entries.begin(), entries.end()};
  }
  void text(std::string& value) {
    const uint32_t size = count();
    if (const uint8_t* bytes = take(size)) value.assign(bytes, bytes + size);
  }

  bool has_read_all() const { return !is_damaged_ && rest_.empty(); }

 private:
  uint32_t count() {
    uint32_t value = 0;
    number(value);
    return value;
  }
  const uint8_t* take(size_t size) {
    is_damaged_ |= size > rest_.size();
    return is_damaged_ ? nullptr : std::exchange(rest_, rest_.subspan(size)).data();
  }

  std::span<const uint8_t> rest_;
  bool is_damaged_ = false;
};

template <class Stream, class Code>
void transfer_code(Stream& stream, Code& code) {
  stream.number(code.stage, static_cast<uint32_t>(Stage::count) - 1);
  stream.number(code.profile, static_cast<uint32_t>(glsl::Profile::es));
  stream.text(code.text);
  stream.list(code.search_paths, [&](auto& path) { stream.text(path); });
  stream.list(code.included, [&](auto& named) {
    stream.text(named.first);
    stream.text(named.second);
  });
  stream.list(code.spirv, [&](auto& word) { stream.number(word); });
  stream.list(code.specialization, [&](auto& constant) {
    stream.number(constant.first);
    stream.number(constant.second);
  });
}

template <class Stream, class Options>
void transfer_options(Stream& stream, Options& options) {
  for (auto* bindings : {&options.attribute_bindings, &options.output_bindings}) {
    stream.list(*bindings, [&](auto& binding) {
      stream.text(binding.first);
      stream.number(binding.second.location, limits::max_vertex_attributes - 1);
      stream.number(binding.second.index, 1);
    });
  }
  stream.list(options.captured_varyings, [&](auto& name) { stream.text(name); });
  stream.number(options.captures_interleaved, 1);
  stream.number(options.separable, 1);
}

}  // namespace

std::vector<uint8_t> write_program_binary(const ProgramRecipe& recipe, std::string_view build) {
  Writer writer;
  transfer_options(writer, recipe.options);
  writer.list(recipe.shaders, [&](const Ref<const ShaderCode>& code) { transfer_code(writer, *code); });
  return writer.finish(build);
}

std::optional<ProgramRecipe> read_program_binary(std::span<const uint8_t> binary, std::string_view build) {
  if (binary.size() < sizeof(Checksum)) return std::nullopt;
  const std::span body = binary.first(binary.size() - sizeof(Checksum));
  const Checksum checksum = checksum_of(body, build);
  if (std::memcmp(&checksum, body.data() + body.size(), sizeof(checksum)) != 0) return std::nullopt;
  return read_program_recipe(body);
}

std::optional<ProgramRecipe> read_program_recipe(std::span<const uint8_t> body) {
  ProgramRecipe recipe;
  Reader reader(body);
  transfer_options(reader, recipe.options);
  reader.list(recipe.shaders, [&](Ref<const ShaderCode>& shader) {
    const Ref<ShaderCode> code = make_ref<ShaderCode>();
    transfer_code(reader, *code);
    shader = code;
  });
  const bool fits_buffers =
      recipe.options.captures_interleaved || recipe.options.captured_varyings.size() <= limits::max_feedback_buffers;
  return reader.has_read_all() && fits_buffers ? std::optional(std::move(recipe)) : std::nullopt;
}

}  // namespace tessera::shader
