// An entry point's execution modes, as the layout of its stage.

#include <algorithm>

#include "shader/spirv/entry_point.h"

namespace tessera::shader::spirv {
namespace {

void apply_mode(const Instruction& instruction, Stage stage, StageLayout& layout) {
  using enum spv::ExecutionMode;
  switch (static_cast<spv::ExecutionMode>(instruction[1])) {
    case Invocations: layout.invocations = instruction[2]; break;
    case SpacingEqual: layout.spacing = ir::TessellationSpacing::equal; break;
    case SpacingFractionalEven: layout.spacing = ir::TessellationSpacing::fractional_even; break;
    case SpacingFractionalOdd: layout.spacing = ir::TessellationSpacing::fractional_odd; break;
    case VertexOrderCw: layout.clockwise = true; break;
    case VertexOrderCcw: layout.clockwise = false; break;
    case PixelCenterInteger: layout.pixel_center_integer = true; break;
    case OriginUpperLeft: layout.origin_upper_left = true; break;
    case EarlyFragmentTests: layout.early_fragment_tests = true; break;
    case PostDepthCoverage: layout.post_depth_coverage = true; break;
    case PointMode: layout.point_mode = true; break;
    case Xfb: layout.has_xfb_qualifiers = true; break;
    case LocalSize: layout.local_size = {instruction[2], instruction[3], instruction[4]}; break;
    case InputPoints: layout.input_primitive = InputPrimitive::points; break;
    case InputLines: layout.input_primitive = InputPrimitive::lines; break;
    case InputLinesAdjacency: layout.input_primitive = InputPrimitive::lines_adjacency; break;
    case InputTrianglesAdjacency: layout.input_primitive = InputPrimitive::triangles_adjacency; break;
    case Triangles:
      if (stage == Stage::geometry) {
        layout.input_primitive = InputPrimitive::triangles;
      } else {
        layout.domain = ir::TessellationDomain::triangles;
      }
      break;
    case Quads: layout.domain = ir::TessellationDomain::quads; break;
    case Isolines: layout.domain = ir::TessellationDomain::isolines; break;
    case OutputVertices:
      (stage == Stage::geometry ? layout.max_vertices : layout.patch_vertices) = instruction[2];
      break;
    case OutputPoints: layout.output_primitive = OutputPrimitive::points; break;
    case OutputLineStrip: layout.output_primitive = OutputPrimitive::line_strip; break;
    case OutputTriangleStrip: layout.output_primitive = OutputPrimitive::triangle_strip; break;
    default: break;  // The rest are defaults or hints.
  }
}

}  // namespace

void read_execution_modes(const Declarations& declarations, Stage stage, EntryPoint& entry) {
  for (const Instruction& instruction : declarations.binary().instructions()) {
    if (instruction.op == Op::OpExecutionMode && instruction[0] == entry.main)
      apply_mode(instruction, stage, entry.layout);
    // A constant with this decoration, which comes after every mode, overrides LocalSize.
    if (stage == Stage::compute && declarations.is_constant(instruction.result) &&
        declarations.binary().find({instruction.result}, Decoration::BuiltIn) ==
            static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
      const std::vector<uint64_t>& size = declarations.constant(instruction.result);
      if (size.size() != 3) fail("WorkgroupSize must have three components");
      std::ranges::copy(size, entry.layout.local_size.emplace().begin());
    }
  }
}

}  // namespace tessera::shader::spirv
