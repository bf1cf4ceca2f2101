#pragma once

#include <memory>
#include <mutex>

#include "base/function_ref.h"
#include "shader/glsl/includes.h"

namespace tessera::gl {

// The named strings of a share group. A compilation reads a snapshot, so that it holds no lock.
class SharedStrings {
 public:
  using Strings = shader::glsl::NamedStrings;

  std::shared_ptr<const Strings> snapshot() {
    const std::lock_guard lock(mutex_);
    return strings_;
  }

  std::optional<std::string> find(const std::string& location) {
    const std::shared_ptr<const Strings> strings = snapshot();
    const auto found = strings->find(location);
    return found == strings->end() ? std::nullopt : std::optional(found->second);
  }

  void change(FunctionRef<void(Strings&)> edit) {
    const std::lock_guard lock(mutex_);
    const auto edited = std::make_shared<Strings>(*strings_);
    edit(*edited);
    strings_ = edited;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const Strings> strings_ = std::make_shared<Strings>();
};

}  // namespace tessera::gl
