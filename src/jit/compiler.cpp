#include "jit/compiler.h"

#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "ir/function.h"
#include "jit/flat_image.h"
#include "jit/stage_buffers.h"
#include "jit/translate.h"
#include "jit/writer.h"

namespace tessera::jit {
namespace {

// In instructions. A larger kernel would hold up the others for half a minute or more.
constexpr uint32_t largest_kernel = 60'000;

// Our own passes have done the optimising. These would spend time to move values away from where we put them.
constexpr const char* llvm_options[] = {
    "tessera-jit",
    "-disable-lsr",
    "-disable-machine-licm",
    "-disable-postra-machine-licm",
    "-disable-constant-hoisting",
};

std::string take_message(char* message) {
  std::string text = message;
  LLVMDisposeMessage(message);
  return text;
}

LLVMTargetMachineRef machine_for(Isa isa) {
  static std::map<Isa, LLVMTargetMachineRef> machines;
  LLVMTargetMachineRef& machine = machines[isa];
  if (machine) return machine;
  const std::string triple = take_message(LLVMGetDefaultTargetTriple());
  return machine = LLVMCreateTargetMachine(LLVMGetFirstTarget(), triple.c_str(), target_for(isa).processor, "",
                                           LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
}

// Turns locals into registers, and drops the forms of values that nothing used.
void tidy(llvm::Function& function) {
  llvm::EliminateUnreachableBlocks(function);
  std::vector<llvm::AllocaInst*> locals;
  for (llvm::Instruction& instruction : function.getEntryBlock()) {
    auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (local && llvm::isAllocaPromotable(local)) locals.push_back(local);
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(locals, dominators);

  llvm::SmallVector<llvm::WeakTrackingVH> unused;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isInstructionTriviallyDead(&instruction)) unused.emplace_back(&instruction);
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructions(unused);
}

// One kernel on its way through LLVM.
class Compilation {
 public:
  Compilation(const ir::Function& kernel, ir::CompileOptions options)
      : machine_(machine_for(options.isa)), module_("", context_) {
    context_.setDiscardValueNames(true);
    LLVMContextSetDiagnosticHandler(llvm::wrap(&context_), &note_diagnostic, this);
    LLVMSetTarget(llvm::wrap(&module_), take_message(LLVMGetTargetMachineTriple(machine_)).c_str());
    const Translation translation =
        translate(kernel, target_for(options.isa), options.vectors_per_batch, llvm::wrap(&module_));
    llvm::Function& function = *module_.getFunction(Writer::entry_name);
    function.setDoesNotThrow();
    function.addFnAttr("no-jump-tables", "true");
    function.addFnAttr("no-builtins");
    // Left alone, LLVM spills vectors across cache lines.
    function.addFnAttr(
        llvm::Attribute::getWithStackAlignment(context_, llvm::Align(4 * target_for(options.isa).width)));
    function.addFnAttr("prefer-vector-width", "512");
    function.addFnAttr("warn-stack-size", "0");  // The warning is how LLVM tells the size of the frame.
    tidy(function);
    buffer_values_between_stages(function, translation.batches_in_group);
    for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) llvm::MergeBlockIntoPredecessor(&block);
    scratch_size_ = translation.scratch_size;
  }

  std::string llvm_text() { return take_message(LLVMPrintModuleToString(llvm::wrap(&module_))); }

  std::string emit(LLVMCodeGenFileType type) {
    char* error = nullptr;
    LLVMMemoryBufferRef buffer = nullptr;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine_, llvm::wrap(&module_), type, &error, &buffer)) {
      llvm::report_fatal_error(error);
    }
    std::string bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return bytes;
  }

  uint64_t scratch_size() const { return scratch_size_; }
  uint64_t stack_size() const { return stack_size_; }

 private:
  static void note_diagnostic(LLVMDiagnosticInfoRef info, void* self) {
    if (const auto* frame = llvm::dyn_cast<llvm::DiagnosticInfoStackSize>(llvm::unwrap(info))) {
      static_cast<Compilation*>(self)->stack_size_ = frame->getStackSize();
    } else if (LLVMGetDiagInfoSeverity(info) == LLVMDSError) {
      llvm::report_fatal_error(LLVMGetDiagInfoDescription(info));
    }
  }

  LLVMTargetMachineRef machine_;
  llvm::LLVMContext context_;
  llvm::Module module_;
  uint64_t scratch_size_ = 0;
  uint64_t stack_size_ = 0;
};

// Without the instruction, an exact fused multiply-add of doubles is a call to the C library.
bool needs_library(const ir::Function& kernel, Isa isa) {
  return target_for(isa).is_sse2 && llvm::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
           return instruction.op == ir::Op::fma && instruction.type == ir::Type::f64;
         });
}

}  // namespace

void start_llvm(void (*on_fatal_error)(const char* reason)) {
  LLVMInstallFatalErrorHandler(on_fatal_error);
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  LLVMParseCommandLineOptions(std::size(llvm_options), llvm_options, "");
}

ir::CompileResult compile(const ir::Function& kernel, ir::CompileOptions options) {
  if (kernel.size() > largest_kernel || needs_library(kernel, options.isa)) {
    return {.header = {.status = ir::CompileStatus::declined}};
  }
  Compilation compilation(kernel, options);
  ir::CompileResult result = link_flat_image(compilation.emit(LLVMObjectFile), Writer::entry_name);
  result.header.scratch_size = compilation.scratch_size();
  result.header.stack_size = compilation.stack_size();
  return result;
}

std::string list(const ir::Function& kernel, ir::CompileOptions options, Listing listing) {
  Compilation compilation(kernel, options);
  return listing == Listing::llvm ? compilation.llvm_text() : compilation.emit(LLVMAssemblyFile);
}

}  // namespace tessera::jit
