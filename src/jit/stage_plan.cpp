#include "jit/stage_plan.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace tessera::jit {
namespace {

using ir::Op;
using ir::ValueId;

// A rough model of a recent processor, fitted to the benchmark's kernels. Costs are in cycles.
constexpr float instructions_per_cycle = 3;
constexpr float instructions_that_can_wait = 26;
constexpr float cost_of_stage = 4;
constexpr float cost_of_saving_vector = 1.5f;
constexpr float cost_of_restoring_vector = 0.3f;

// In instructions. This bounds the time that planning takes.
constexpr uint32_t longest_stage = 400;

float latency(Op op) {
  switch (op) {
    case Op::fadd:
    case Op::fsub: return 3;
    case Op::fdiv: return 11;
    case Op::sqrt: return 15;
    case Op::fmul:
    case Op::fma:
    case Op::floor:
    case Op::ceil:
    case Op::trunc:
    case Op::round_even:
    case Op::sint_to_float:
    case Op::truncate_in_range:
    case Op::round_in_range:
    case Op::mul:
    case Op::mul_16x2:
    case Op::umul_high_16x2:
    case Op::mul_high_round_16x2:
    case Op::dot_16x2:
    case Op::dot_8x2: return 4;
    case Op::load:
    case Op::load_record: return 24;
    default: return ir::info(op).cost;
  }
}

// Finds the cuts that cost least. The best route to a cut is the best route to an earlier one, and one more stage.
class CutFinder {
 public:
  CutFinder(const ir::Function& function, const ir::Analysis& analysis, const SharedWork& shared, uint32_t part_count)
      : function_(function),
        analysis_(analysis),
        shared_(shared),
        values_(function.size()),
        routes_(function.size() + 1) {
    for (ValueId id = analysis.prologue_size(); id < function.size(); ++id) describe(id, part_count);
    find_places_to_cut();
    find_cuts_at_shared_control();
  }

  std::vector<ValueId> find_ends() {
    const ValueId first = analysis_.prologue_size();
    routes_[first].cost = 0;
    for (ValueId start = first; start < function_.size(); ++start) {
      if (start == first || routes_[start].can_cut) try_stages_from(start);
    }
    std::vector<ValueId> ends{function_.size()};
    while (routes_[ends.back()].last_start > first) ends.push_back(routes_[ends.back()].last_start);
    std::ranges::reverse(ends);
    return ends;
  }

 private:
  struct ValueCosts {
    float instructions = 0;
    float result_vectors = 0;
    float latency = 0;
    ValueId last_use = 0;
    // For the stage that is being tried:
    float ready = 0;
    ValueId restored_in = ir::no_value;  // The start of the last stage to have paid for restoring it.
  };
  struct Route {
    bool can_cut = true;  // Before this instruction.
    bool must_cut = false;
    float cost = std::numeric_limits<float>::infinity();
    ValueId last_start = 0;
  };
  struct Stage {
    ValueId start = 0;
    float instructions = 0;
    float waiting = 0;  // Summed over the instructions.
    float overhead = cost_of_stage;

    float cost() const {
      return overhead + std::max(instructions / instructions_per_cycle, waiting / instructions_that_can_wait);
    }
  };

  void describe(ValueId id, uint32_t part_count) {
    if (shared_.is_shared(id)) return;
    const ir::Instruction& instruction = function_[id];
    const ir::Shape shape = analysis_.shape(id);
    const bool has_result = instruction.type != ir::Type::none;
    const uint32_t vectors = shape == ir::Shape::quad ? 1 : shape == ir::Shape::uniform && has_result ? 0 : part_count;
    const Op op = instruction.op == Op::load && shape == ir::Shape::varying ? Op::load_record : instruction.op;
    const bool is_one_instruction = op == Op::fdiv || op == Op::sqrt;
    values_[id] = {.instructions = static_cast<float>(vectors * (is_one_instruction ? 1 : ir::info(op).cost)),
                   .result_vectors = static_cast<float>(has_result ? vectors : 0),
                   .latency = latency(op)};
    for (const ValueId operand : function_.operands(id)) values_[operand].last_use = id;
  }

  // Only values are kept between stages: a variable stays with its writes, and an array with all its uses.
  void find_places_to_cut() {
    std::vector<ValueId> tied_until(function_.size());
    for (ValueId id = 0; id < function_.size(); ++id) {
      const Op op = function_[id].op;
      const bool uses_storage = op == Op::write || op == Op::carry || op == Op::read_element || op == Op::write_element;
      if ((!uses_storage && op != Op::result) || shared_.is_shared(id)) continue;
      if (!shared_.outlives_stage(function_.operand(id, 0))) tied_until[function_.operand(id, 0)] = id;
    }
    ValueId last_tied = 0;
    for (ValueId id = 0; id < function_.size(); ++id) {
      const ValueId parent = analysis_.parent(id);
      routes_[id].can_cut = (parent == ir::no_value || shared_.is_shared(parent)) && id > last_tied;
      last_tied = std::max(last_tied, tied_until[id]);
    }
  }

  // The few copies that come before an exit do not deserve a stage: they are done on each path after it.
  void find_cuts_at_shared_control() {
    bool has_work = false;
    for (ValueId id = 0; id < function_.size(); ++id) {
      const Op op = function_[id].op;
      if (!shared_.is_shared(id)) {
        has_work |= op != Op::read && op != Op::write;
      } else if (ir::info(op).op_class == ir::OpClass::control && (op != Op::exit || has_work)) {
        routes_[id].must_cut = true;
        has_work = false;
      }
    }
  }

  void try_stages_from(ValueId start) {
    Stage stage{.start = start};
    for (ValueId end = start + 1; end <= function_.size(); ++end) {
      extend(stage, end - 1);
      if (!routes_[end].can_cut) continue;
      const float cost = routes_[start].cost + stage.cost();
      if (cost < routes_[end].cost) {
        routes_[end].cost = cost;
        routes_[end].last_start = start;
      }
      if (routes_[end].must_cut || end - start > longest_stage) return;
    }
  }

  // A result is charged as saved for a later stage until its last use turns up in this one.
  void extend(Stage& stage, ValueId id) {
    const float arrival = stage.instructions / instructions_per_cycle;
    const std::span<const ValueId> operands = function_.operands(id);
    float issue = arrival;
    for (const ValueId operand : operands) {
      ValueCosts& used = values_[operand];
      if (operand < stage.start) {
        if (std::exchange(used.restored_in, stage.start) != stage.start)
          stage.overhead += cost_of_restoring_vector * used.result_vectors;
        continue;
      }
      issue = std::max(issue, used.ready);
      if (used.last_use != id) continue;
      stage.overhead -=
          cost_of_saving_vector * used.result_vectors / static_cast<float>(std::ranges::count(operands, operand));
    }
    ValueCosts& value = values_[id];
    value.ready = issue + value.latency;
    stage.instructions += value.instructions;
    stage.waiting += value.instructions * (issue - arrival);
    if (value.last_use > id) stage.overhead += cost_of_saving_vector * value.result_vectors;
  }

  const ir::Function& function_;
  const ir::Analysis& analysis_;
  const SharedWork& shared_;
  std::vector<ValueCosts> values_;
  std::vector<Route> routes_;
};

struct LoopWork {
  uint32_t instructions = 0;
  uint32_t lane_cost = 0;  // Of the arithmetic and loads that each part has to do.
  uint32_t carried = 0;    // The values that each part hands from turn to turn.
};

LoopWork work_in_loops(const ir::Function& function, const ir::Analysis& analysis) {
  LoopWork work;
  ValueId end_of_loop = 0;
  for (ValueId id = 0; id < function.size(); ++id) {
    const Op op = function[id].op;
    if (op == Op::begin_loop) end_of_loop = std::max(end_of_loop, analysis.end_of(id));
    if (id >= end_of_loop) continue;
    ++work.instructions;
    if (op == Op::carry) {
      work.carried += analysis.shape(function.operand(id, 0)) != ir::Shape::uniform;
    } else if (op == Op::write) {
      work.carried += analysis.is_divergent(id);
    } else if (op != Op::read && analysis.shape(id) == ir::Shape::varying) {
      work.lane_cost += ir::info(op).cost;
    }
  }
  return work;
}

// More parts share broadcasts and the work of quads, but spill more, and multiply the time to compile. Inside a loop
// they are also the cheapest way to hide latency, which is worth waiting for the slowest of more lanes, unless the
// loop would then do little but spill.
uint32_t choose_part_count(const ir::Function& function, const ir::Analysis& analysis, const Target& target) {
  const uint32_t size = function.size() - analysis.prologue_size();
  const LoopWork loops = work_in_loops(function, analysis);
  if (target.is_sse2 || size > 4000) return 1;
  if (loops.instructions == 0) return size <= 600 ? 2 : 1;
  const bool spills_most = 4 * loops.carried >= target.registers && loops.lane_cost <= 2 * loops.carried;
  return size <= 1000 && loops.instructions <= 300 && !spills_most ? 4 : 2;
}

// Other stores must keep the order that the widest batch would give them.
bool stores_only_items(const ir::Function& function) {
  return std::ranges::all_of(function.instructions, [](const ir::Instruction& instruction) {
    const ir::OpClass op_class = ir::info(instruction.op).op_class;
    return instruction.op == Op::store_item || instruction.op == Op::may_stop ||
           (op_class != ir::OpClass::store && op_class != ir::OpClass::synchronisation);
  });
}

}  // namespace

StagePlan plan_stages(const ir::Function& function, const ir::Analysis& analysis, const Target& target,
                      uint32_t part_count) {
  if (part_count == 0) part_count = choose_part_count(function, analysis, target);
  const uint32_t lanes = part_count * target.width;
  const uint32_t batches = std::max(ir::max_lanes / lanes, stores_only_items(function) && lanes <= 32 ? 4U : 1U);
  if (batches == 1) {
    return {.part_count = part_count, .ends = {function.size()}};
  }
  SharedWork shared = part_count < 4 ? SharedWork(function) : SharedWork();
  std::vector<ValueId> ends = CutFinder(function, analysis, shared, part_count).find_ends();
  return {.part_count = part_count,
          .batches_in_group = ends.size() > 1 ? batches : 1,
          .shared = std::move(shared),
          .ends = std::move(ends)};
}

}  // namespace tessera::jit
