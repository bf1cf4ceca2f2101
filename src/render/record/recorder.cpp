#include "render/recorder.h"

#include <algorithm>
#include <new>
#include <utility>

#include "base/problems.h"
#include "base/profile.h"
#include "render/decoded_texels.h"
#include "render/image.h"
#include "render/record/recorder_state.h"

namespace tessera::render {
namespace {

using Part = DrawStateTracker::Part;

class WriteTimestamp final : public Command {
 public:
  explicit WriteTimestamp(Ref<Query> query) : query_(*query) { use(std::move(query), Access::write); }
  void execute() override { query_.value = current_time(); }

 private:
  Query& query_;
};

}  // namespace

Recorder::Recorder(Ref<Device> device) : state_(std::make_unique<State>(std::move(device))) {}

Recorder::~Recorder() {
  try {
    flush();
  } catch (const std::bad_alloc&) {
    // Nobody is left to tell that the last draws were lost.
  }
}

Device& Recorder::device() const { return state_->pass.device(); }

void Recorder::set_framebuffer(const Framebuffer& framebuffer) {
  if (framebuffer == state_->tracker.fixed.framebuffer) return;
  state_->pass.close();
  state_->tracker.fixed.framebuffer = framebuffer;
}

void Recorder::set_raster_state(const RasterState& state) {
  state_->tracker.fixed.raster = state;
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_polygon_stipple(std::span<const uint32_t, 32> rows) {
  std::ranges::copy(rows, state_->tracker.fixed.polygon_stipple.begin());
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_viewport(const Viewport& viewport, uint32_t index) {
  state_->tracker.fixed.viewports[index] = viewport;
  state_->tracker.used_viewports = index + 1;
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_patch_state(const PatchState& state) {
  state_->tracker.fixed.patches = state;
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_depth_stencil_state(const DepthStencilState& state) {
  state_->tracker.fixed.depth_stencil = state;
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_color_state(const ColorState& state) {
  state_->tracker.fixed.color = state;
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_vertex_attribute(uint32_t location, const VertexAttribute& attribute) {
  state_->tracker.vertex_attributes[location] = attribute;
  state_->tracker.touch(Part::attributes);
}

void Recorder::set_program(Ref<Program> program) {
  if (program.get() == state_->tracker.program.get()) return;
  state_->tracker.program = static_cast<ProgramKernels*>(program.get());
  state_->tracker.touch(Part::everything);
  state_->tracker.resources.note_new_program();
}

void Recorder::name_framebuffer(std::string_view name) { state_->pass.name_framebuffer(name); }
void Recorder::name_groups(std::string_view names) { state_->pass.name_groups(names); }

bool Recorder::program_reads_primitive_ids() const {
  return state_->tracker.program && state_->tracker.program->layout().any_stage_reads_primitive_id;
}

void Recorder::set_default_uniforms(std::span<const std::byte> values) {
  state_->tracker.resources.set_default_uniforms(values);
}

void Recorder::set_uniform_buffer(uint32_t slot, const BufferRange& range) {
  state_->tracker.resources.set_uniform_buffer(slot, range);
}

void Recorder::set_texture(uint32_t slot, const TextureView& view, const kernels::SamplerState& sampler) {
  state_->tracker.resources.set_texture(slot, view, sampler);
}

void Recorder::set_storage_buffer(uint32_t slot, const BufferRange& range) {
  state_->tracker.resources.set_storage_buffer(slot, range);
}

void Recorder::set_image(uint32_t slot, const TextureView& view) { state_->tracker.resources.set_image(slot, view); }

void Recorder::set_feedback_target(Ref<FeedbackTarget> target) {
  state_->tracker.feedback_target = std::move(target);
  state_->tracker.touch(Part::feedback);
}

void Recorder::set_primitive_log(Ref<PrimitiveLog> log) {
  state_->tracker.fixed.log = std::move(log);
  state_->tracker.touch(Part::pipeline);
}

void Recorder::set_query(Counter counter, Ref<Query> query) {
  state_->tracker.fixed.queries[counter] = std::move(query);
  state_->tracker.touch(Part::pipeline);
}

void Recorder::clear(const Clear& clear) {
  state_->clears.record(clear, state_->tracker.fixed.framebuffer, state_->pass);
}

// A store that follows a load is a hazard, which has been seen to already.
void Recorder::memory_barrier() {
  if (state_->pass.has_stores()) state_->pass.close();
}

void Recorder::texture_barrier() { state_->pass.close(); }

void Recorder::write_timestamp(Ref<Query> query) {
  state_->pass.close();
  if (device().is_idle()) {
    query->value = current_time();
  } else {
    submit(std::make_unique<WriteTimestamp>(std::move(query)));
  }
}

void Recorder::note_dropped(const Image& image) {
  if (!state_->pass.conflicts_with(image, Access::write)) return;
  const LevelLayout& largest = (image.decoded() ? image.decoded()->seen_as(image.format()) : image).level(0);
  state_->pass.hold_bytes(size_t{largest.layer_pitch} * largest.layers * image.shape().samples);
}

// A command that does not conflict with the open pass goes ahead of it, rather than cutting it in two.
void Recorder::submit(std::unique_ptr<Command> command) {
  const auto conflicts = [&](const ResourceUse& use) { return state_->pass.conflicts_with(*use.resource, use.access); };
  if (std::ranges::any_of(command->uses, conflicts)) {
    state_->pass.cut_short(
        "keeps touching an image or a buffer that draws are using, which ends their pass each time; "
        "make such changes before the draws");
  }
  device().submit(std::move(command));
}

bool Recorder::is_busy(const Resource& resource, Access access) const {
  return state_->pass.conflicts_with(resource, access) || Device::is_busy(resource, access);
}

bool Recorder::poll_idle(const Resource& resource, Access access) {
  if (state_->pass.conflicts_with(resource, access)) state_->pass.close();
  return Device::poll_idle(resource, access);
}

void report_stall() {
  report_slow_call(
      "stalls until earlier rendering is done, because that uses the same buffer or query; "
      "take turns with several, or ask a frame later");
}

// To wait for an image is how every frame that is read back ends.
void Recorder::wait_until_idle(const Resource& resource, Access access) {
  if (reports_problems() && is_busy(resource, access) && !dynamic_cast<const Image*>(&resource)) report_stall();
  if (state_->pass.conflicts_with(resource, access)) state_->pass.close();
  Device::wait_until_idle(resource, access);
}

Serial Recorder::flush() {
  state_->pass.close();
  const Serial serial = device().last_submitted();
  device().flush();
  return serial;
}

void Recorder::finish() {
  state_->pass.close();
  device().wait(device().last_submitted());
}

uint64_t current_time() { return profile::now(); }

}  // namespace tessera::render
