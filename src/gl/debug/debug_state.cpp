#include "gl/debug/debug_state.h"

#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

bool matches(const DebugFilter::Rule& rule, const DebugMessageKind& kind) {
  const auto same = [](GLenum pattern, GLenum value) { return pattern == GL_DONT_CARE || pattern == value; };
  return same(rule.kind.source, kind.source) && same(rule.kind.type, kind.type) &&
         same(rule.kind.severity, kind.severity) && (rule.any_id || rule.kind.id == kind.id);
}

constexpr StateVariable debug_variables[] = {
    constant_row<max_debug_message_length>(GL_MAX_DEBUG_MESSAGE_LENGTH),
    constant_row<max_debug_logged_messages>(GL_MAX_DEBUG_LOGGED_MESSAGES),
    constant_row<max_debug_group_depth>(GL_MAX_DEBUG_GROUP_STACK_DEPTH),
    constant_row<max_label_length>(GL_MAX_LABEL_LENGTH),
    {GL_DEBUG_LOGGED_MESSAGES,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<DebugState>().log.size()); }},
    {GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH,
     [](Context& context, GLuint, OutputValues out) {
       const std::vector<DebugMessage>& log = context.state<DebugState>().log;
       out.put(log.empty() ? 0 : log.front().text.size() + 1);
     }},
    {GL_DEBUG_GROUP_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<DebugState>().groups.size()); }},
};

constexpr Capability debug_capabilities[] = {
    flag_row<&DebugState::output, Dirty::none>(GL_DEBUG_OUTPUT),
    flag_row<&DebugState::synchronous, Dirty::none>(GL_DEBUG_OUTPUT_SYNCHRONOUS),
};

}  // namespace

void DebugFilter::add(const Rule& rule) {
  // Dropping the rules that the new one overrides keeps the list short for a program that toggles one every frame.
  std::erase_if(rules_, [&](const Rule& old) { return matches(rule, old.kind) && (rule.any_id || !old.any_id); });
  rules_.push_back(rule);
}

bool DebugFilter::passes(const DebugMessageKind& kind) const {
  bool enabled = kind.severity != GL_DEBUG_SEVERITY_LOW;
  for (const Rule& rule : rules_) {
    if (matches(rule, kind)) enabled = rule.enabled;
  }
  return enabled;
}

void DebugState::send(const DebugMessageKind& kind, std::string_view text) {
  if (!output || !groups.back().filter.passes(kind)) return;
  DebugMessage message = {kind, std::string(text.substr(0, max_debug_message_length - 1))};
  if (callback) {
    for_callback.add(std::move(message));
  } else if (log.size() < max_debug_logged_messages) {
    log.push_back(std::move(message));
  }
}

std::span<const StateVariable> DebugState::variables() const { return debug_variables; }
std::span<const Capability> DebugState::capabilities() const { return debug_capabilities; }

}  // namespace tessera::gl
