#include "render/kernel_sets.h"

#include <cstring>
#include <utility>

#include "base/arithmetic.h"
#include "base/trace.h"
#include "ir/function.h"
#include "kernels/tessellation_kernels.h"
#include "render/compute.h"

namespace tessera::render {
namespace {

using ir::Stage;
using kernels::SamplerKey;

// The state that a program's stages really read, as bytes.
class SetKey {
 public:
  template <class Part>
  void add(const Part& part) {
    const std::span<const std::byte> bytes = exec::key_bytes(part);
    std::memcpy(bytes_.data() + size_, bytes.data(), bytes.size());
    size_ += bytes.size();
  }
  void add_samplers(const kernels::ProgramLayout& layout, Stage stage, std::span<const SamplerKey> samplers) {
    for (const uint32_t entry : layout.texture_entries[stage]) add(samplers[entry]);
  }
  std::span<const std::byte> bytes() const { return std::span(bytes_).first(size_); }

 private:
  std::array<std::byte,
             sizeof(kernels::AttributeKeys) + 4 * sizeof(SamplerKey) * (ir::max_sampler_slots + ir::max_image_slots)>
      bytes_;
  size_t size_ = 0;
};

}  // namespace

const exec::Kernel& LazyKernel::make_once(FunctionRef<Ref<exec::Kernel>()> make) const {
  const trace::Span span("build kernel");
  const profile::Timer timer(profile::Stage::building);
  const std::lock_guard lock(mutex_);
  if (!kernel_) kernel_ = make();
  ready_.store(kernel_.get(), std::memory_order_release);
  return *kernel_;
}

GeometryKernels::GeometryKernels(Ref<const SharedLayout> layout, const kernels::AttributeKeys& attributes,
                                 std::span<const SamplerKey> samplers)
    : layout_(std::move(layout)), attributes_(attributes), samplers_(samplers.begin(), samplers.end()) {}

const exec::Kernel& GeometryKernels::vertex() const {
  return vertex_.get(
      [this] { return exec::share_kernel("vertex", kernels::build_vertex_kernel(*layout_, attributes_, samplers_)); });
}

const exec::Kernel& GeometryKernels::control() const {
  return control_.get(
      [this] { return exec::share_kernel("control", kernels::build_control_kernel(*layout_, samplers_)); });
}

const exec::Kernel& GeometryKernels::evaluation(bool has_one_patch) const {
  return evaluation_[has_one_patch].get([&] {
    return exec::share_kernel("evaluation", kernels::build_evaluation_kernel(*layout_, has_one_patch, samplers_));
  });
}

const exec::Kernel& GeometryKernels::geometry() const {
  return geometry_.get(
      [this] { return exec::share_kernel("geometry", kernels::build_geometry_kernel(*layout_, samplers_)); });
}

const exec::Kernel& GeometryKernels::projection() const {
  return projection_.get([this] {
    const kernels::ProjectionKey key{layout_->raster_inputs.stride(), layout_->raster_inputs.clip_distance_count()};
    return exec::find_kernel(exec::key_bytes(key), "projection", [&] { return kernels::build_projection_kernel(key); });
  });
}

FragmentKernels::FragmentKernels(Ref<const SharedLayout> layout, std::span<const SamplerKey> samplers)
    : layout_(std::move(layout)), samplers_(samplers.begin(), samplers.end()) {
  const auto minds_level_of_detail = [&](uint32_t sampler) { return samplers[sampler].minds_level_of_detail(); };
  const auto& shader = layout_->program->stages[ir::Stage::fragment];
  uses_quads_ = shader && ir::uses_quads(*shader, minds_level_of_detail);
}

const exec::Kernel& FragmentKernels::get(const kernels::FragmentKey& key) const {
  const ByKind& by_kind = kernels_[key.has_colors ? key.shows_nans : 2];
  const ByPacking& kernels = by_kind[static_cast<size_t>(key.kind)][key.is_smooth ? 2 : key.has_centroids];
  return kernels[key.packing].get([&] {
    constexpr EnumArray<kernels::Packing, const char*> names = {"fragment_quads", "fragment_one_primitive",
                                                                "fragment_pixels"};
    return exec::share_kernel(names[key.packing], kernels::build_fragment_kernel(*layout_, key, samplers_));
  });
}

Ref<MergeKernels> MergeKernels::find(const kernels::MergeKey& key) {
  static auto* const cache = new KernelSetCache<MergeKernels>;
  return cache->find(exec::key_bytes(key), [&] { return make_ref<MergeKernels>(key); });
}

const exec::Kernel& MergeKernels::get(kernels::MergeItem item) const {
  return kernels_[item].get([&] {
    constexpr EnumArray<kernels::MergeItem, const char*> names = {"merge_quads", "merge_whole_quads", "merge_pixels",
                                                                  "merge_samples"};
    kernels::MergeKey key = key_;
    key.item = item;
    return exec::share_kernel(names[item], kernels::build_merge_kernel(key));
  });
}

Ref<Program> Program::create(Ref<const ir::Program> linked) { return make_ref<ProgramKernels>(std::move(linked)); }

ProgramKernels::ProgramKernels(Ref<const ir::Program> linked) : layout_(make_ref<SharedLayout>(std::move(linked))) {}

ProgramKernels::~ProgramKernels() = default;

Ref<GeometryKernels> ProgramKernels::find_geometry(const kernels::AttributeKeys& attributes,
                                                   std::span<const SamplerKey> samplers) {
  SetKey key;
  for_each_bit(layout_->attributes, [&](unsigned location) { key.add(attributes[location]); });
  for (const Stage stage : {Stage::vertex, Stage::tess_control, Stage::tess_evaluation, Stage::geometry}) {
    key.add_samplers(*layout_, stage, samplers);
  }
  return geometry_.find(key.bytes(), [&] { return make_ref<GeometryKernels>(layout_, attributes, samplers); });
}

Ref<FragmentKernels> ProgramKernels::find_fragment(std::span<const SamplerKey> samplers) {
  SetKey key;
  key.add_samplers(*layout_, Stage::fragment, samplers);
  return fragment_.find(key.bytes(), [&] { return make_ref<FragmentKernels>(layout_, samplers); });
}

Ref<ComputeKernel> ProgramKernels::find_compute(std::span<const SamplerKey> samplers,
                                                const std::array<uint32_t, 3>& group_size) {
  SetKey key;
  key.add(group_size);
  for (const SamplerKey& sampler : samplers) key.add(sampler);
  return compute_.find(key.bytes(), [&] { return make_ref<ComputeKernel>(layout_, samplers, group_size); });
}

}  // namespace tessera::render
