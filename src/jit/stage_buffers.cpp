#include "jit/stage_buffers.h"

#include <llvm/ADT/MapVector.h>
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

struct Buffer {
  llvm::AllocaInst* memory = nullptr;
  size_t last_reader = 0;  // A stage.
};

class StageBuffers {
 public:
  StageBuffers(llvm::Function& function, uint32_t batches_in_group)
      : function_(function), batches_in_group_(batches_in_group) {
    for (llvm::BasicBlock& block : function) {
      for (llvm::PHINode& phi : block.phis()) {
        if (phi.hasMetadata(Writer::stage_counter_tag)) stages_.push_back({.batch_number = &phi});
      }
      if (stages_.empty()) continue;
      stage_of_[&block] = stages_.size() - 1;
      for (llvm::Instruction& instruction : block) stages_.back().instructions.push_back(&instruction);
    }
  }

  void insert() {
    for (size_t stage = 0; stage < stages_.size(); ++stage) {
      for (llvm::Instruction* value : stages_[stage].instructions) buffer(*value, stage);
    }
  }

 private:
  // A phi uses its operand at the end of the block that it comes from.
  static llvm::Instruction* place_of(const llvm::Use& use) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
    return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
  }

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
      last_reader = std::max(last_reader, stage_of(place));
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
  llvm::DenseMap<const llvm::BasicBlock*, size_t> stage_of_;
  std::map<uint64_t, std::vector<Buffer>> buffers_;  // By the size of an element.
};

}  // namespace

void buffer_values_between_stages(llvm::Function& function, uint32_t batches_in_group) {
  StageBuffers(function, batches_in_group).insert();
}

}  // namespace tessera::jit
