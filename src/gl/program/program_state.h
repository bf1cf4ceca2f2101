#pragma once

#include "gl/chapter.h"
#include "gl/name_table.h"
#include "gl/program/executable.h"

namespace tessera::gl {

class ProgramState final : public ChapterState {
 public:
  static constexpr Chapter chapter = Chapter::programs;
  std::span<const StateVariable> variables() const override;

  // Both are null with no program in use. The executable outlives a failed link of its program.
  Object* program() const { return program_.get(); }
  Executable* executable() const { return executable_.get(); }
  // What draws run, once flushed. In a compatibility context it may be a variant, or fixed function.
  Executable& drawn() const { return *recorded_; }

  void use(Context& context, Object* program, Executable* executable);
  bool flush(Context& context);

 private:
  Ref<Object> program_;
  NameHold hold_;
  Ref<Executable> executable_;
  Ref<Executable> recorded_;  // The recorder points into its uniforms.
  uint64_t recorded_revision_ = 0;
};

// Gives the recorder the program, its uniforms and its uniform buffers. False if the draw must be skipped: with an
// error, or silently because the core profile has no program in use.
bool flush_program_state(Context& context);

}  // namespace tessera::gl
