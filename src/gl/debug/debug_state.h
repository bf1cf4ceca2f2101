#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "gl/chapter.h"
#include "gl/debug/callback_queue.h"

namespace tessera::gl {

inline constexpr size_t max_debug_logged_messages = 64;
inline constexpr size_t max_debug_group_depth = 64;
inline constexpr size_t max_label_length = 256;

// The calls to glDebugMessageControl that still matter. The latest that matches a message decides.
class DebugFilter {
 public:
  // Source, type and severity may be GL_DONT_CARE.
  struct Rule {
    DebugMessageKind kind;
    bool any_id;
    bool enabled;
  };

  void add(const Rule& rule);
  bool passes(const DebugMessageKind& kind) const;

 private:
  std::vector<Rule> rules_;
};

struct DebugGroup {
  DebugMessage message;
  DebugFilter filter;
};

struct DebugState : ChapterState {
  static constexpr Chapter chapter = Chapter::debug;
  explicit DebugState(bool is_debug_context) : output(is_debug_context) {}
  std::span<const StateVariable> variables() const override;
  std::span<const Capability> capabilities() const override;

  // Hands a message to the callback or the log, if it is enabled. Text past the limit is cut off.
  void send(const DebugMessageKind& kind, std::string_view text);

  bool output;
  bool has_reported_reset = false;
  bool synchronous = false;  // Only remembered: messages always come from inside the call that causes them.
  GLDEBUGPROC callback = nullptr;
  const void* callback_argument = nullptr;
  CallbackQueue for_callback;
  std::vector<DebugMessage> log;
  std::vector<DebugGroup> groups{1};
};

}  // namespace tessera::gl
