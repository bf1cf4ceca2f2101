#include "jit/flat_image.h"

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Object/ObjectFile.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/arithmetic.h"

namespace tessera::jit {
namespace {

// Lays the sections end to end, and links them as if the block were at address zero.
class FlatMemory : public llvm::RuntimeDyld::MemoryManager {
 public:
  bool needsToReserveAllocationSpace() override { return true; }
  void reserveAllocationSpace(uintptr_t code, llvm::Align code_alignment, uintptr_t constants,
                              llvm::Align constants_alignment, uintptr_t data, llvm::Align data_alignment) override {
    bytes_.reserve(code + code_alignment.value() + constants + constants_alignment.value() + data +
                   data_alignment.value());
  }
  uint8_t* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned, llvm::StringRef) override {
    return allocate(size, alignment);
  }
  uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned, llvm::StringRef, bool) override {
    return allocate(size, alignment);
  }
  void registerEHFrames(uint8_t*, uint64_t, size_t) override {}
  void deregisterEHFrames() override {}
  bool finalizeMemory(std::string*) override { return false; }

  void place_sections(llvm::RuntimeDyld& linker) const {
    for (const size_t start : starts_) linker.mapSectionAddress(bytes_.data() + start, start);
  }
  std::vector<uint8_t> take_bytes() { return std::move(bytes_); }

 private:
  uint8_t* allocate(size_t size, size_t alignment) {
    const size_t start = round_up(bytes_.size(), std::max<size_t>(alignment, 1));
    if (start + size > bytes_.capacity()) return nullptr;
    bytes_.resize(start + size);
    starts_.push_back(start);
    return bytes_.data() + start;
  }

  std::vector<uint8_t> bytes_;
  std::vector<size_t> starts_;
};

class NoImports : public llvm::LegacyJITSymbolResolver {
 public:
  llvm::JITSymbol findSymbol(const std::string&) override { return nullptr; }
  llvm::JITSymbol findSymbolInLogicalDylib(const std::string&) override { return nullptr; }
};

}  // namespace

ir::CompileResult link_flat_image(std::string_view object_file, std::string_view entry_name) {
  const auto object = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({object_file, "kernel"}));
  FlatMemory memory;
  NoImports imports;
  llvm::RuntimeDyld linker(memory, imports);
  linker.loadObject(*object);
  if (!linker.hasError()) {
    memory.place_sections(linker);
    linker.resolveRelocations();
  }
  if (linker.hasError()) return ir::CompileResult::failure(linker.getErrorString().str());
  return {.header = {.status = ir::CompileStatus::compiled, .entry = linker.getSymbol(entry_name).getAddress()},
          .bytes = memory.take_bytes()};
}

}  // namespace tessera::jit
