#include "jit/stage_buffers.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>
#include <map>

#include "jit/writer.h"

namespace tessera::jit {
namespace {

struct Stage {
  llvm::Instruction* batch_number = nullptr;
  std::vector<llvm::Instruction*> instructions;
};

// The stages inside a loop that the whole group runs.
struct Loop {
  size_t first;
  size_t end;
};

struct Buffer {
  llvm::AllocaInst* memory = nullptr;
  size_t last_reader = 0;  // A stage.
};

class StageBuffers {
 public:
  StageBuffers(llvm::Function& function, uint32_t batches_in_group)
      : function_(function), batches_in_group_(batches_in_group) {
    const llvm::BasicBlock* last_of_stage = nullptr;
    llvm::DenseMap<const llvm::BasicBlock*, size_t> stages_before;
    for (llvm::BasicBlock& block : function) {
      for (llvm::PHINode& phi : block.phis()) {
        if (!phi.hasMetadata(Writer::stage_counter_tag)) continue;
        stages_.push_back({.batch_number = &phi});
        last_of_stage = phi.getIncomingBlock(1);
      }
      if (last_of_stage) {
        add_to_last_stage(block);
        if (&block == last_of_stage) last_of_stage = nullptr;
        continue;
      }
      stages_before[&block] = stages_.size();
      for (const llvm::BasicBlock* next : llvm::successors(&block)) {
        if (stages_before.contains(next)) loops_.push_back({stages_before[next], stages_.size()});
      }
    }
  }

  void insert() {
    for (size_t stage = 0; stage < stages_.size(); ++stage) {
      for (llvm::Instruction* value : stages_[stage].instructions) buffer(*value, stage);
    }
  }

 private:
  void add_to_last_stage(llvm::BasicBlock& block) {
    stage_of_[&block] = stages_.size() - 1;
    for (llvm::Instruction& instruction : block) stages_.back().instructions.push_back(&instruction);
  }

  // What comes from before a loop is read again in its next turn.
  size_t needed_until(size_t writer, size_t reader) const {
    size_t last = reader;
    for (const Loop& loop : loops_) {
      if (writer < loop.first && loop.first <= reader) last = std::max(last, loop.end - 1);
    }
    return last;
  }

  // A phi uses its operand at the end of the block that it comes from.
  static llvm::Instruction* place_of(const llvm::Use& use) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
    return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
  }

  // Zero between the stages, where nothing needs a value of one batch.
  size_t stage_of(const llvm::Instruction* instruction) const { return stage_of_.lookup(instruction->getParent()); }

  // Reusing buffers keeps them all in the nearest cache.
  llvm::AllocaInst* find_buffer(llvm::Type* type, size_t writer, size_t last_reader) {
    std::vector<Buffer>& buffers = buffers_[function_.getDataLayout().getTypeAllocSize(type)];
    auto free = llvm::find_if(buffers, [&](const Buffer& buffer) { return buffer.last_reader < writer; });
    if (free == buffers.end()) {
      auto* memory =
          new llvm::AllocaInst(llvm::ArrayType::get(type, batches_in_group_), 0, "", function_.getEntryBlock().begin());
      free = buffers.insert(free, {.memory = memory});
    }
    free->last_reader = last_reader;
    return free->memory;
  }

  llvm::Value* element(llvm::AllocaInst* memory, llvm::Type* type, llvm::Instruction* before) {
    return llvm::GetElementPtrInst::Create(type, memory, {stages_[stage_of(before)].batch_number}, "",
                                           before->getIterator());
  }

  void buffer(llvm::Instruction& value, size_t stage) {
    llvm::SmallVector<llvm::Use*> later_uses;
    llvm::SmallMapVector<llvm::BasicBlock*, llvm::Instruction*, 4> first_uses;
    size_t last_reader = stage;
    for (llvm::Use& use : value.uses()) {
      llvm::Instruction* place = place_of(use);
      if (stage_of(place) <= stage) continue;
      later_uses.push_back(&use);
      last_reader = std::max(last_reader, needed_until(stage, stage_of(place)));
      llvm::Instruction*& first = first_uses[place->getParent()];
      if (!first || place->comesBefore(first)) first = place;
    }
    if (later_uses.empty()) return;

    llvm::Type* type = value.getType();
    llvm::AllocaInst* memory = find_buffer(type, stage, last_reader);
    llvm::Instruction* after_value = &**value.getInsertionPointAfterDef();
    // Unless it is volatile, LLVM may store a vector in halves, which a load of the whole must wait for.
    new llvm::StoreInst(&value, element(memory, type, after_value), /*isVolatile=*/true, after_value->getIterator());
    for (auto& [block, first] : first_uses)
      first = new llvm::LoadInst(type, element(memory, type, first), "", first->getIterator());
    for (llvm::Use* use : later_uses) use->set(first_uses[place_of(*use)->getParent()]);
  }

  llvm::Function& function_;
  uint32_t batches_in_group_;
  std::vector<Stage> stages_;
  std::vector<Loop> loops_;
  llvm::DenseMap<const llvm::BasicBlock*, size_t> stage_of_;
  std::map<uint64_t, std::vector<Buffer>> buffers_;  // By the size of an element.
};

}  // namespace

void buffer_values_between_stages(llvm::Function& function, uint32_t batches_in_group) {
  StageBuffers(function, batches_in_group).insert();
}

}  // namespace tessera::jit
