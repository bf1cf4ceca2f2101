#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "shader/glsl/token.h"

namespace tessera::shader::glsl {

// Cuts text into preprocessing tokens, which point into the lexer's own copy of it.
class Lexer {
 public:
  explicit Lexer(std::string_view source);
  Lexer(const Lexer&) = delete;
  Lexer& operator=(const Lexer&) = delete;

  // Every line, the last included, closes with an `end_of_line`.
  Token next();

  // Called at the start of a line, gives it these numbers.
  void renumber(uint32_t source, uint32_t line);

 private:
  bool skip_space_and_comments();
  void skip_block_comment();
  void start_line(size_t offset);
  Location location();
  size_t end_of_word() const;
  size_t end_of_number() const;

  std::string text_;             // With one kind of line end, and continued lines joined.
  std::vector<uint32_t> joins_;  // The offsets where a continued line resumes.
  size_t next_join_ = 0;
  size_t position_ = 0;
  size_t line_start_ = 0;
  uint32_t source_ = 0;
  uint32_t line_ = 1;
};

}  // namespace tessera::shader::glsl
