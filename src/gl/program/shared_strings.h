#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/function_ref.h"
#include "shader/glsl/includes.h"

namespace tessera::gl {

// The named strings of a share group. A compilation reads a snapshot, so that it holds no lock.
class SharedStrings {
 public:
  using Strings = shader::glsl::NamedStrings;

  std::shared_ptr<const Strings> snapshot() {
    const std::lock_guard lock(mutex_);
    is_lent_ = true;
    return strings_;
  }

  std::optional<std::string> find(const std::string& location) {
    const std::lock_guard lock(mutex_);
    const auto found = strings_->find(location);
    return found == strings_->end() ? std::nullopt : std::optional(found->second);
  }

  void change(FunctionRef<void(Strings&)> edit) {
    const std::lock_guard lock(mutex_);
    if (is_lent_) strings_ = std::make_shared<Strings>(*strings_);
    is_lent_ = false;
    edit(*strings_);
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<Strings> strings_ = std::make_shared<Strings>();
  bool is_lent_ = false;  // A snapshot may still be reading them.
};

}  // namespace tessera::gl
