#include "gl/debug/callback_queue.h"

#include <utility>

namespace tessera::gl {
namespace {

// Only a call of display lists can cause so many.
constexpr size_t max_messages = 1024;

}  // namespace

CallbackQueue::~CallbackQueue() {
  if (is_waiting_) --waiting_queues_;
}

void CallbackQueue::add(DebugMessage message) {
  if (!std::exchange(is_waiting_, true)) {
    ++waiting_queues_;
    messages_.clear();  // With any that a callback left by throwing.
    taken_ = 0;
  }
  if (messages_.size() < max_messages) messages_.push_back(std::move(message));
}

bool CallbackQueue::open() {
  if (is_held || !std::exchange(is_waiting_, false)) return false;
  --waiting_queues_;
  return true;
}

bool CallbackQueue::take(Message& message) {
  if (taken_ == messages_.size()) return false;
  const DebugMessage& next = messages_[taken_++];
  message.kind = next.kind;
  message.length = static_cast<GLsizei>(next.text.copy(message.text, max_debug_message_length - 1));
  message.text[message.length] = '\0';
  return true;
}

}  // namespace tessera::gl
