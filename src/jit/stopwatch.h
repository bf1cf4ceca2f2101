#pragma once

#include "jit/writer.h"

namespace tessera::jit {

// Op::is_overdue, as ir/time_limit.h describes it.
class Stopwatch {
 public:
  explicit Stopwatch(Writer& writer) : writer_(writer) {}

  void restart();  // For each batch.
  Value is_overdue(Value limit);

 private:
  void look_at_clock(Value limit);

  Writer& writer_;
  Value polls_left_ = writer_.local(writer_.integer_type(32));
  Value start_ = writer_.local(writer_.integer_type(64));  // Zero before the first look.
};

}  // namespace tessera::jit
