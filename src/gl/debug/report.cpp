#include "gl/debug/report.h"

#include <atomic>

#include "base/problems.h"
#include "base/text.h"
#include "base/trace.h"
#include "base/usable_cores.h"
#include "gl/context.h"
#include "gl/debug/debug_state.h"
#include "gl/name_table.h"
#include "gl/pixels/client_pixels.h"
#include "gl/pixels/stored_image.h"
#include "render/frame_capture.h"
#include "render/recorder.h"

namespace tessera::gl {
namespace {

// From the outermost, as "frame > shadows".
std::string open_groups(Context& context) {
  std::string names;
  for (const DebugGroup& group : context.state<DebugState>().groups) {
    names.append(names.empty() ? "" : " > ").append(group.message.text);
  }
  return names;
}

// Waiting for a whole frame is just the time that it takes to draw.
bool is_small_part(const StoredImage& image, const Box& box) {
  constexpr int64_t parts_in_a_frame = 64;
  return parts_in_a_frame * box.size.width * box.size.height <= int64_t{image.size.width} * image.size.height;
}

// A single row or pixel of a larger image is a probe, and integers are not colours.
bool is_frame(const StoredImage& image, const Box& box, const ClientFormat& format) {
  const bool is_sliver =
      (box.size.width == 1 && image.size.width > 1) || (box.size.height == 1 && image.size.height > 1);
  return !format.is_integer_color && !is_sliver && !image.rows_are_layers;
}

}  // namespace

std::string describe(const char* noun, const Object& object, std::string_view label) {
  return fmt::format("{} {}{}", noun, object.name(), label.empty() ? "" : " " + in_quotes(label));
}

void report_error(Context& context, std::string_view rule, std::string_view message) {
  if (!reports_problems()) return;
  const std::string groups = open_groups(context);
  report_problem(fmt::format("{} {}", context.command(), rule),
                 fmt::format("{}{}", message, groups.empty() ? "" : ", in " + in_quotes(groups)));
}

void report_slow_settings() {
  static std::atomic<bool> has_reported{false};
  if (!reports_problems() || has_reported.exchange(true)) return;
  if (settings().executor == Executor::interpreter) {
    report_problem("slow path: TESSERA_EXECUTOR=interpreter keeps every shader in the interpreter");
  }
  if (settings().isa < best_isa()) {
    report_problem(fmt::format("slow path: TESSERA_ISA holds this CPU to {}, though it has {}",
                               isa_name(settings().isa), isa_name(best_isa())));
  }
#ifdef __x86_64__
  if (best_isa() == Isa::baseline) report_problem("slow path: this CPU lacks AVX2, so shaders are emulated");
#endif
  if (const uint32_t cores = usable_cores(); settings().threads > cores) {
    report_problem(fmt::format("slow path: TESSERA_THREADS={} is more threads than the process has cores ({})",
                               settings().threads, cores));
  }
}

void trace_group(Context& context, std::string_view name, bool is_pushed) {
  if (!trace::is_on()) return;
  (is_pushed ? trace::begin_group : trace::end_group)(&context, name);
  context.recorder().name_groups(open_groups(context));
}

void trace_framebuffer(Context& context, const Object& framebuffer) {
  if (!trace::is_on()) return;
  const std::string label = context.names(NameSpace::framebuffer).label(framebuffer);
  context.recorder().name_framebuffer(describe("framebuffer", framebuffer, label));
}

void note_read_back(Context& context, const StoredImage& image, Aspect aspect, const Box& box, const ClientPixels& to) {
  const render::Image* storage = image.storage[aspect];
  if (!storage || box.size.is_empty()) return;
  if (reports_problems() && !to.place.buffer && is_small_part(image, box) &&
      context.recorder().is_busy(*storage, render::Access::read)) {
    report_slow_call("stalls until the whole image is drawn, to read a small part; read once, when the frame is done");
  }
  if (!render::captures_frames() || aspect != Aspect::color || !is_frame(image, box, to.format)) return;
  for (GLsizei layer = 0; layer < box.size.depth; ++layer) {
    const Box frame{box.x, box.y, box.z + layer, {box.size.width, box.size.height, 1}};
    render::capture_frame(context.recorder(), image.locate(Aspect::color, frame),
                          /*keeps_alpha=*/to.format.layout(Aspect::color).has(3));
  }
}

}  // namespace tessera::gl
