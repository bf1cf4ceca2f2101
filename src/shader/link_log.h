#pragma once

#include <fmt/core.h>

#include <string>
#include <utility>

namespace tessera::shader {

// What linking has to say. Any error fails the link.
class LinkLog {
 public:
  template <class... Arguments>
  void error(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += "error: " + fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  }

  bool failed() const { return !text_.empty(); }
  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace tessera::shader
