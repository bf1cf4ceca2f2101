#include "jit/stopwatch.h"

#include <cstddef>

#include "ir/time_limit.h"

namespace tessera::jit {

using ir::TimeLimit;

void Stopwatch::restart() {
  writer_.write(polls_left_, writer_.i32(TimeLimit::polls_between_looks));
  writer_.write(start_, writer_.i64(0));
}

Value Stopwatch::is_overdue(Value limit) {
  Writer& w = writer_;
  const Value left = w.binary(LLVMSub, w.read(polls_left_), 1);
  w.write(polls_left_, left);
  w.if_else(w.is_not_zero(left), Odds::likely, [] {}, [&] { look_at_clock(limit); });
  return w.is_not_zero(w.load(w.integer_type(32), w.offset(limit, offsetof(TimeLimit, has_passed)), Load::pinned));
}

void Stopwatch::look_at_clock(Value limit) {
  Writer& w = writer_;
  w.write(polls_left_, w.i32(TimeLimit::polls_between_looks));
  const Value now = w.thread_nanoseconds();
  const Value start = w.choose(w.is_not_zero(w.read(start_)), w.read(start_), now);
  w.write(start_, start);
  const Value seconds = w.load(w.integer_type(32), w.offset(limit, offsetof(TimeLimit, seconds)));
  const Value allowed = w.binary(LLVMMul, w.cast(LLVMZExt, seconds, w.integer_type(64)), 1'000'000'000);
  w.if_then(w.compare(LLVMIntSGT, w.binary(LLVMSub, now, start), allowed),
            [&] { w.store_pinned(w.offset(limit, offsetof(TimeLimit, has_passed)), w.i32(1)); });
}

}  // namespace tessera::jit
