#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/enum_array.h"
#include "base/profile.h"
#include "exec/kernel.h"
#include "kernels/fragment_kernel.h"
#include "kernels/geometry_kernels.h"
#include "kernels/merge_kernel.h"
#include "kernels/program_layout.h"
#include "render/recorder.h"

// A kernel set is the kernels that one combination of state may need. The calling thread only finds the set; each
// kernel is built by the worker that first runs it.
namespace tessera::render {

class LazyKernel {
 public:
  const exec::Kernel& get(FunctionRef<Ref<exec::Kernel>()> make) const {
    const exec::Kernel* kernel = ready_.load(std::memory_order_acquire);
    return kernel ? *kernel : make_once(make);
  }

 private:
  const exec::Kernel& make_once(FunctionRef<Ref<exec::Kernel>()> make) const;

  mutable std::atomic<const exec::Kernel*> ready_{nullptr};
  mutable std::mutex mutex_;
  mutable Ref<exec::Kernel> kernel_;
};

// Forgets every second set when it is full, which is sooner if kernels are taking much memory. Sets that are in use
// live on, and those that stay in use come back.
template <class Set>
class KernelSetCache {
 public:
  Ref<Set> find(std::span<const std::byte> key, FunctionRef<Ref<Set>()> make) {
    const std::string_view text(reinterpret_cast<const char*>(key.data()), key.size());
    const std::lock_guard lock(mutex_);
    if (const auto found = sets_.find(text); found != sets_.end()) return found->second;
    if (sets_.size() >= (exec::is_kernel_memory_tight() ? tight_capacity : capacity)) {
      std::erase_if(sets_, [forgets = false](const auto&) mutable { return forgets = !forgets; });
    }
    return sets_.emplace(text, make()).first->second;
  }

 private:
  static constexpr size_t capacity = 4096;
  static constexpr size_t tight_capacity = 64;
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Ref<Set>, Hash, std::equal_to<>> sets_;
};

struct SharedLayout final : RefCounted, kernels::ProgramLayout {
  using ProgramLayout::ProgramLayout;

  profile::ProgramCost* cost = nullptr;
};

class GeometryKernels final : public RefCounted {
 public:
  GeometryKernels(Ref<const SharedLayout> layout, const kernels::AttributeKeys& attributes,
                  std::span<const kernels::SamplerKey> samplers);

  const exec::Kernel& vertex() const;
  const exec::Kernel& control() const;
  const exec::Kernel& evaluation(bool has_one_patch) const;
  const exec::Kernel& geometry() const;
  const exec::Kernel& projection() const;
  profile::ProgramCost* cost() const { return layout_->cost; }

 private:
  Ref<const SharedLayout> layout_;
  kernels::AttributeKeys attributes_;
  std::vector<kernels::SamplerKey> samplers_;
  LazyKernel vertex_;
  LazyKernel control_;
  std::array<LazyKernel, 2> evaluation_;
  LazyKernel geometry_;
  LazyKernel projection_;
};

class FragmentKernels final : public RefCounted {
 public:
  FragmentKernels(Ref<const SharedLayout> layout, std::span<const kernels::SamplerKey> samplers);

  const exec::Kernel& get(const kernels::FragmentKey& key) const;
  bool uses_quads() const { return uses_quads_; }
  profile::ProgramCost* cost() const { return layout_->cost; }

  mutable std::atomic<bool> has_lost_a_bet{false};  // That its pixels would be opaque. No more are made.

 private:
  using ByPacking = EnumArray<kernels::Packing, LazyKernel>;

  Ref<const SharedLayout> layout_;
  std::vector<kernels::SamplerKey> samplers_;
  bool uses_quads_;
  // By primitive kind; then plain, with centroids, or smooth. The last two need opposite multisample states.
  using ByKind = std::array<std::array<ByPacking, 3>, 3>;
  std::array<ByKind, 3> kernels_;  // With colours that hide NaNs, with colours that show them, and without colours.
};

class MergeKernels final : public RefCounted {
 public:
  explicit MergeKernels(const kernels::MergeKey& key) : key_(key) {}

  // The key's kind of item is ignored.
  static Ref<MergeKernels> find(const kernels::MergeKey& key);

  const kernels::MergeKey& key() const { return key_; }
  const exec::Kernel& get(kernels::MergeItem item) const;

 private:
  kernels::MergeKey key_;
  EnumArray<kernels::MergeItem, LazyKernel> kernels_;
};

class ComputeKernel;

class ProgramKernels final : public Program {
 public:
  explicit ProgramKernels(Ref<const ir::Program> linked);
  ~ProgramKernels() override;

  void set_name(std::string_view name) override { layout_->cost = profile::cost_of_program(name); }
  const kernels::ProgramLayout& layout() const { return *layout_; }

  // `samplers` has a key for each of the program's samplers and images.
  Ref<GeometryKernels> find_geometry(const kernels::AttributeKeys& attributes,
                                     std::span<const kernels::SamplerKey> samplers);
  Ref<FragmentKernels> find_fragment(std::span<const kernels::SamplerKey> samplers);
  Ref<ComputeKernel> find_compute(std::span<const kernels::SamplerKey> samplers,
                                  const std::array<uint32_t, 3>& group_size);

 private:
  Ref<SharedLayout> layout_;
  KernelSetCache<GeometryKernels> geometry_;
  KernelSetCache<FragmentKernels> fragment_;
  KernelSetCache<ComputeKernel> compute_;
};

}  // namespace tessera::render
