#pragma once

#include <unordered_map>
#include <vector>

#include "jit/addressing.h"
#include "jit/gather_plan.h"
#include "jit/run_strides.h"

namespace tessera::jit {

class Loads {
 public:
  Loads(Writer& writer, Batch& batch, Addressing& addressing)
      : writer_(writer), batch_(batch), addressing_(addressing), function_(batch.function()) {}

  void write(ir::ValueId id);  // An instruction of OpClass::load.
  const Forms& word(ir::ValueId load, uint32_t index) const { return words_.at(load)[index]; }

 private:
  Load kind_of(ir::ValueId id) const { return function_[id].has(ir::Flags::constant) ? Load::constant : Load::plain; }
  Values quad_addresses(ir::ValueId id);
  Values gather_words(uint32_t word_count, const Values& addresses, Load kind);

  void load_uniform(ir::ValueId id);
  void load_per_quad(ir::ValueId id);
  void prefetch_above(ir::ValueId id, const Values& offsets);
  Value pick_words(Value windows, Value distances);
  Values load_runs(ir::ValueId id, FunctionRef<Value(Value address)> load_run);
  Values load_repeated(ir::ValueId id, ir::Type type, int64_t displacement);
  Values load_windows(ir::ValueId id);
  bool load_by_stride(ir::ValueId id);
  void load_clustered(ir::ValueId id);
  Values addresses_of(const Gather& gather, uint32_t part, const Values& offsets);
  std::vector<std::vector<Forms>> run_gathers(std::span<const Gather> gathers);

  void load_per_lane(ir::ValueId id);
  void load_quad(ir::ValueId id);
  void load_item(ir::ValueId id);
  void load_quad_item(ir::ValueId id);

  Writer& writer_;
  Batch& batch_;
  Addressing& addressing_;
  const ir::Function& function_;
  const RunStrides strides_{function_, batch_.analysis()};
  // Of gathers, and of the loads whose words Op::result picks.
  std::unordered_map<ir::ValueId, std::vector<Forms>> words_;
  Value zeros_ = nullptr;
};

}  // namespace tessera::jit
