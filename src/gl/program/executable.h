#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/ref.h"
#include "shader/linked_program.h"

namespace tessera::render {
class Program;
}

namespace tessera::gl {

// What a sampler or an image uniform, or one element of it, reads.
struct SamplerBinding {
  ir::TextureTarget target = ir::TextureTarget::texture_2d;
  uint32_t unit = 0;
  bool is_sampled = false;  // If not, a draw needs no texture for it.
};

// A number above zero that no other program or stage in the process has had.
uint64_t next_code_serial();

// What one successful link makes: the code, and the state that the next link resets.
class Executable final : public RefCounted {
 public:
  explicit Executable(std::unique_ptr<const shader::LinkedProgram> linked);
  ~Executable() override;
  // One that shares the code, and has values of its own.
  Ref<Executable> duplicate() const;

  const shader::LinkedProgram& linked() const { return *linked_; }
  uint64_t serial() const { return serial_; }
  render::Program& code() const { return *code_; }

  // What the profile calls it.
  const std::string& name() const { return name_; }
  void set_name(std::string name);

  // Why the executable cannot run as its samplers are set now. Empty if it can.
  std::string find_sampler_conflict() const;

  // For an executable that was made from others, whose values lie at its start, one after another.
  void take_bindings(std::span<const Ref<Executable>> sources);
  // Returns the end of their words.
  uint32_t* take_words(std::span<const Ref<Executable>> sources);

  std::vector<uint32_t> uniform_words;     // With room for LinkedProgram::state at the end.
  std::vector<SamplerBinding> samplers;    // By slot.
  std::vector<SamplerBinding> images;      // Likewise.
  std::vector<uint32_t> block_bindings;    // By the index of a uniform block.
  std::vector<uint32_t> storage_bindings;  // By that of a storage block.
  uint64_t revision = 0;                   // Counts changes to all of the above, which other contexts must notice.

 private:
  Executable(std::shared_ptr<const shader::LinkedProgram> linked, Ref<render::Program> code);

  uint64_t serial_ = next_code_serial();
  std::shared_ptr<const shader::LinkedProgram> linked_;
  Ref<render::Program> code_;
  std::string name_;
};

}  // namespace tessera::gl
