// An entry point's variables, in the linker's terms.
#include <utility>

#include "shader/interface.h"
#include "shader/spirv/entry_point.h"
#include "shader/stage_masks.h"
#include "shader/type_parts.h"

namespace tessera::shader::spirv {
namespace {

using spv::StorageClass;
using namespace stage_masks;

constexpr BasicType ivec3 = vector_type(Scalar::int32, 3);
constexpr BasicType ivec4 = vector_type(Scalar::int32, 4);
constexpr BasicType vec2 = vector_type(Scalar::float32, 2);
constexpr BasicType vec3 = vector_type(Scalar::float32, 3);
constexpr BasicType vec4 = vector_type(Scalar::float32, 4);

// The validator checks none of this for OpenGL.
struct BuiltInRow {
  spv::BuiltIn decoration;
  BuiltIn built_in;
  BasicType type;  // An integer may also be unsigned.
  StageMask input_of;
  StageMask output_of = 0;
  uint32_t longest_array = 0;
};

// clang-format off
constexpr BuiltInRow built_in_rows[] = {
    {spv::BuiltIn::VertexId,     BuiltIn::vertex_id,     int_type, vertex},
    {spv::BuiltIn::InstanceId,   BuiltIn::instance_id,   int_type, vertex},
    {spv::BuiltIn::BaseVertex,   BuiltIn::base_vertex,   int_type, vertex},
    {spv::BuiltIn::BaseInstance, BuiltIn::base_instance, int_type, vertex},
    {spv::BuiltIn::DrawIndex,    BuiltIn::draw_id,       int_type, vertex},

    {spv::BuiltIn::Position,      BuiltIn::position,        vec4,       read_vertices,                   write_vertices},
    {spv::BuiltIn::PointSize,     BuiltIn::point_size,      float_type, read_vertices,                   write_vertices},
    {spv::BuiltIn::ClipDistance,  BuiltIn::clip_distance,   float_type, read_vertices | fragment,        write_vertices, ir::max_clip_distances},
    {spv::BuiltIn::CullDistance,  BuiltIn::cull_distance,   float_type, read_vertices | fragment,        write_vertices, ir::max_cull_distances},
    {spv::BuiltIn::PrimitiveId,   BuiltIn::primitive_id_in, int_type,   geometry},
    {spv::BuiltIn::PrimitiveId,   BuiltIn::primitive_id,    int_type,   control | evaluation | fragment, geometry},
    {spv::BuiltIn::Layer,         BuiltIn::layer,           int_type,   fragment,                        vertex | evaluation | geometry},
    {spv::BuiltIn::ViewportIndex, BuiltIn::viewport_index,  int_type,   fragment,                        vertex | evaluation | geometry},

    {spv::BuiltIn::InvocationId,   BuiltIn::invocation_id,     int_type,   control | geometry},
    {spv::BuiltIn::PatchVertices,  BuiltIn::patch_vertices_in, int_type,   control | evaluation},
    {spv::BuiltIn::TessLevelOuter, BuiltIn::tess_level_outer,  float_type, evaluation, control, 4},
    {spv::BuiltIn::TessLevelInner, BuiltIn::tess_level_inner,  float_type, evaluation, control, 2},
    {spv::BuiltIn::TessCoord,      BuiltIn::tess_coord,        vec3,       evaluation},

    {spv::BuiltIn::FragCoord,         BuiltIn::frag_coord,        vec4,       fragment},
    {spv::BuiltIn::FrontFacing,       BuiltIn::front_facing,      bool_type,  fragment},
    {spv::BuiltIn::PointCoord,        BuiltIn::point_coord,       vec2,       fragment},
    {spv::BuiltIn::SampleId,          BuiltIn::sample_id,         int_type,   fragment},
    {spv::BuiltIn::SamplePosition,    BuiltIn::sample_position,   vec2,       fragment},
    {spv::BuiltIn::HelperInvocation,  BuiltIn::helper_invocation, bool_type,  fragment},
    {spv::BuiltIn::SampleMask,        BuiltIn::sample_mask_in,    int_type,   fragment, 0, 1},
    {spv::BuiltIn::SampleMask,        BuiltIn::sample_mask,       int_type,   0, fragment, 1},
    {spv::BuiltIn::FragDepth,         BuiltIn::frag_depth,        float_type, 0, fragment},
    {spv::BuiltIn::FragStencilRefEXT, BuiltIn::frag_stencil_ref,  int_type,   0, fragment},

    {spv::BuiltIn::NumWorkgroups,        BuiltIn::num_work_groups,        ivec3,    compute},
    {spv::BuiltIn::WorkgroupId,          BuiltIn::work_group_id,          ivec3,    compute},
    {spv::BuiltIn::LocalInvocationId,    BuiltIn::local_invocation_id,    ivec3,    compute},
    {spv::BuiltIn::GlobalInvocationId,   BuiltIn::global_invocation_id,   ivec3,    compute},
    {spv::BuiltIn::LocalInvocationIndex, BuiltIn::local_invocation_index, int_type, compute},
    {spv::BuiltIn::WorkgroupSize,        BuiltIn::local_group_size,       ivec3,    compute},

    {spv::BuiltIn::SubgroupSize,              BuiltIn::subgroup_size,       int_type, every_stage},
    {spv::BuiltIn::SubgroupLocalInvocationId, BuiltIn::subgroup_invocation, int_type, every_stage},
    {spv::BuiltIn::SubgroupEqMask,            BuiltIn::subgroup_eq_mask,    ivec4,    every_stage},
    {spv::BuiltIn::SubgroupGeMask,            BuiltIn::subgroup_ge_mask,    ivec4,    every_stage},
    {spv::BuiltIn::SubgroupGtMask,            BuiltIn::subgroup_gt_mask,    ivec4,    every_stage},
    {spv::BuiltIn::SubgroupLeMask,            BuiltIn::subgroup_le_mask,    ivec4,    every_stage},
    {spv::BuiltIn::SubgroupLtMask,            BuiltIn::subgroup_lt_mask,    ivec4,    every_stage},
};
// clang-format on

bool fits(const BuiltInRow& row, const Type& type) {
  if (type.is_array() != (row.longest_array > 0) || (type.is_array() && type.length() > row.longest_array))
    return false;
  BasicType basic = type.is_array() ? type.element().basic() : type.basic();
  if (basic.scalar == Scalar::uint32) basic.scalar = Scalar::int32;
  return basic == row.type;
}

// Rebuilds the arrays of `type` around another innermost element.
Type with_element(const Type& type, const Type& element) {
  if (!type.is_array()) return element;
  return Type::array_of(with_element(type.element(), element), type.length(), type.explicit_stride());
}

class VariableReader {
 public:
  VariableReader(const Declarations& declarations, const Instruction& declaration, Stage stage, StageLayout& layout)
      : declarations_(declarations),
        binary_(declarations.binary()),
        declaration_(declaration),
        storage_class_(static_cast<StorageClass>(declaration[0])),
        stage_(stage),
        layout_(layout),
        element_type_(&binary_.definition(binary_.definition(declaration.type)[1])) {
    declarations.type(declaration.type);  // This refuses a type that refers to itself.
    while (element_type_->op == Op::OpTypeArray) element_type_ = &binary_.definition((*element_type_)[0]);
  }

  InterfaceVariable read() {
    variable_.qualifiers = declarations_.qualifiers({declaration_.result});
    switch (storage_class_) {
      case StorageClass::Input: read_varying(Storage::input); break;
      case StorageClass::Output: read_varying(Storage::output); break;
      case StorageClass::UniformConstant: read_uniform(); break;
      case StorageClass::AtomicCounter: read_counter(); break;
      case StorageClass::Uniform:
      case StorageClass::StorageBuffer: read_buffer(); break;
      case StorageClass::Workgroup: read_shared(); break;
      default: fail("OpenGL has no variables of storage class {}", declaration_[0]);
    }
    return std::move(variable_);
  }

 private:
  bool element_has(Decoration decoration) const { return binary_.has({element_type_->result}, decoration); }
  Type plain_type() const {
    const Type& type = declarations_.value_type(declaration_.type);
    if (type.is_void() || has_part<&Type::is_opaque>(type)) refuse_type();
    return type;
  }
  [[noreturn]] void refuse_type() const { fail("the type of the variable %{} does not suit it", declaration_.result); }

  void read_uniform() {
    variable_.type = declarations_.value_type(declaration_.type);
    if (variable_.type.is_void()) refuse_type();
    if (element_type_->op == Op::OpTypeImage && (*element_type_)[6] < static_cast<uint32_t>(ImageFormat::count)) {
      variable_.qualifiers.format = static_cast<ImageFormat>((*element_type_)[6]);
    }
    if (declaration_.operands.size() > 1) variable_.initializer = declarations_.constant(declaration_[1]);
  }

  void read_counter() {
    if (plain_type().without_arrays() != uint_type) refuse_type();
    variable_.type = with_element(plain_type(), atomic_counter_type);
    variable_.qualifiers.binding = variable_.qualifiers.binding.value_or(0);
    variable_.qualifiers.offset = variable_.qualifiers.offset.value_or(0);
  }

  void read_shared() {
    if (stage_ != Stage::compute) fail("only a compute shader has Workgroup variables");
    variable_.storage = Storage::shared;
    variable_.type = plain_type();
  }

  void read_buffer() {
    const Type& type = declarations_.type(declaration_.type);
    const Type& element = type.without_arrays();
    const bool is_storage = storage_class_ == StorageClass::StorageBuffer || element_has(Decoration::BufferBlock);
    if (!element.is_record() || type.is_unsized_array()) refuse_type();
    std::vector<Member> members = element.members();
    for (Member& member : members) {
      const bool may_be_unsized = is_storage && &member == &members.back() && member.type.is_array();
      const Type& sized = may_be_unsized ? member.type.element() : member.type;
      if (sized.contains([](const Type& part) { return part.is_opaque() || part.is_unsized_array(); })) refuse_type();
      member.qualifiers.memory |= variable_.qualifiers.memory;
    }
    variable_.storage = is_storage ? Storage::buffer : Storage::uniform;
    variable_.qualifiers.packing = is_storage ? BlockPacking::std430 : BlockPacking::std140;
    variable_.type = with_element(type, Type::block("", std::move(members)));
  }

  void read_varying(Storage storage) {
    variable_.storage = storage;
    variable_.type = plain_type();
    const Type element = variable_.type.without_arrays();
    if (element.is_record() &&
        (element_has(Decoration::Block) || binary_.has({element_type_->result, 0}, Decoration::BuiltIn))) {
      read_varying_block(element.members());
    } else {
      read_plain_varying();
    }
    if (!has_fitting_shape()) refuse_type();
  }

  void read_plain_varying() {
    const bool is_per_vertex = variable_.type.is_array() && is_arrayed_built_in();
    finish_varying({declaration_.result}, is_per_vertex ? variable_.type.element() : variable_.type,
                   variable_.qualifiers);
    if (variable_.qualifiers.built_in == BuiltIn::none && !variable_.qualifiers.location) {
      fail("the input or output %{} has no Location", declaration_.result);
    }
  }

  bool has_several_vertices() const {
    return variable_.storage == Storage::input ? stage_bit(stage_) & read_vertices : stage_ == Stage::tess_control;
  }

  // What GLSL's grammar and rules would have ensured, and the linker counts on.
  bool has_fitting_shape() const {
    const Type& type = variable_.type;
    const Type& element = type.without_arrays();
    const bool is_input = variable_.storage == Storage::input;
    if (variable_.qualifiers.built_in != BuiltIn::none) return !is_arrayed_built_in() || type.is_array();
    if (stage_ == Stage::compute) return false;
    if (stage_ == Stage::vertex && is_input) return element.is_numeric();
    if (stage_ == Stage::fragment && !is_input)
      return element.is_numeric() && !element.is_matrix() && !element.is_wide();
    if (variable_.qualifiers.patch) return stage_ == (is_input ? Stage::tess_evaluation : Stage::tess_control);
    if (has_several_vertices() && !type.is_array()) return false;
    const bool is_built_in_block = element.is_block() && !element.record_name().empty();
    return !is_built_in_block || (has_several_vertices() ? type.element() : type).is_block();
  }

  // Position and its like may stand outside a block.
  bool is_arrayed_built_in() const {
    const std::optional<uint32_t> decoration = binary_.find({declaration_.result}, Decoration::BuiltIn);
    return has_several_vertices() && decoration && *decoration <= static_cast<uint32_t>(spv::BuiltIn::CullDistance);
  }

  void read_varying_block(std::vector<Member> members) {
    for (uint32_t i = 0; i < members.size(); ++i) {
      const Target target = {element_type_->result, i};
      members[i].qualifiers = declarations_.qualifiers(target, variable_.qualifiers);
      finish_varying(target, members[i].type, members[i].qualifiers);
    }
    const bool is_built_in = members.front().qualifiers.built_in != BuiltIn::none;
    finish_varying({declaration_.result}, variable_.type, variable_.qualifiers);
    variable_.qualifiers.patch |= members.front().qualifiers.patch;
    variable_.type = with_element(variable_.type, Type::block(is_built_in ? "gl_PerVertex" : "", std::move(members)));
  }

  void finish_varying(Target target, const Type& type, Qualifiers& qualifiers) {
    if (qualifiers.component > 3U) fail("the Component of %{} is above 3", declaration_.result);
    const std::optional<uint32_t> offset = std::exchange(qualifiers.offset, std::nullopt);
    if (variable_.storage == Storage::output && layout_.has_xfb_qualifiers) {
      if (qualifiers.xfb_buffer >= layout_.xfb_strides.size())
        fail("XfbBuffer {} is past the limit", qualifiers.xfb_buffer);
      qualifiers.xfb_offset = offset;
      if (const auto stride = binary_.find(target, Decoration::XfbStride))
        layout_.xfb_strides[qualifiers.xfb_buffer] = stride;
    }
    if (const std::optional<uint32_t> decoration = binary_.find(target, Decoration::BuiltIn)) {
      qualifiers.built_in = built_in_of(*decoration, type);
      qualifiers.patch = is_per_patch(qualifiers.built_in);
    } else if (target.member != Target().member || !type.without_arrays().is_record()) {
      if (has_part<&Type::is_boolean>(type)) refuse_type();
    }
  }

  BuiltIn built_in_of(uint32_t decoration, const Type& type) const {
    for (const BuiltInRow& row : built_in_rows) {
      const StageMask stages = variable_.storage == Storage::input ? row.input_of : row.output_of;
      if (static_cast<uint32_t>(row.decoration) != decoration || !(stages & stage_bit(stage_))) continue;
      if (!fits(row, type)) refuse_type();
      return row.built_in;
    }
    fail("an OpenGL {} shader has no {} with BuiltIn {}", stage_name(stage_),
         variable_.storage == Storage::input ? "input" : "output", decoration);
  }

  const Declarations& declarations_;
  const Binary& binary_;
  const Instruction& declaration_;
  StorageClass storage_class_;
  Stage stage_;
  StageLayout& layout_;
  const Instruction* element_type_;  // Inside any arrays.
  InterfaceVariable variable_;
};

}  // namespace

void declare_global(const Declarations& declarations, const Instruction& declaration, Stage stage, EntryPoint& entry) {
  Global& global = entry.globals[declaration.result];
  global = {.declaration = &declaration, .first_variable = static_cast<uint32_t>(entry.variables.size())};
  if (static_cast<StorageClass>(declaration[0]) == StorageClass::Private) return;
  InterfaceVariable variable = VariableReader(declarations, declaration, stage, entry.layout).read();
  variable.used = variable.storage == Storage::output && declaration.operands.size() > 1;
  global.is_split = variable.type.is_block() && !variable.interface_name().empty();
  if (global.is_split) {
    for (const Member& member : variable.type.members()) {
      entry.variables.push_back({"", member.type, variable.storage, member.qualifiers, variable.used});
    }
  } else {
    entry.variables.push_back(std::move(variable));
  }
  global.variable_count = static_cast<uint32_t>(entry.variables.size()) - global.first_variable;
}

}  // namespace tessera::shader::spirv
