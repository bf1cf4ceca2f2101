#include "gl/legacy/selectors/selector_api.h"

#include <optional>
#include <utility>

#include "base/scoped_value.h"
#include "gl/buffer/buffer_state.h"
#include "gl/checks.h"
#include "gl/legacy/arrays/array_state.h"
#include "gl/legacy/assembly/assembly_state.h"
#include "gl/legacy/attribute_stack/attribute_stack_api.h"
#include "gl/legacy/fixed_function/transform_state.h"
#include "gl/names.h"
#include "gl/pixels/pixel_state.h"
#include "gl/texture/lookup.h"
#include "gl/texture/texture_state.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {

void with_matrix_mode(Context& context, GLenum mode, SelectedCommand command) {
  if (mode - GL_TEXTURE0 < shader::limits::max_texture_coordinates)
    return with_texture_unit(context, mode, call<with_matrix_mode>(GL_TEXTURE, command));
  GLenum& current = context.state<TransformState>().matrix_mode;
  const ScopedValue restore(current, GL_NONE);
  matrix_mode(context, mode);
  if (current != GL_NONE) command(context);
}

void with_texture_unit(Context& context, GLenum name, SelectedCommand command) {
  const std::optional<uint32_t> unit = parse_texture_unit(context, name);
  if (!unit) return;
  const ScopedValue selected(context.state<TextureState>().active_unit, *unit);
  command(context);
}

void with_client_texture_unit(Context& context, GLenum unit, SelectedCommand command) {
  if (!check_index(context, "the set of texture coordinates", unit - GL_TEXTURE0,
                   shader::limits::max_texture_coordinates))
    return;
  const ScopedValue selected(context.state<LegacyArrayState>().client_texture_unit, unit - GL_TEXTURE0);
  command(context);
}

void with_assembly_program(Context& context, GLuint name, GLenum target, SelectedCommand command) {
  if (!check_enum(context, "target", target, {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB})) return;
  AssemblyState& state = context.state<AssemblyState>();
  Ref<AssemblyProgram>& bound = (target == GL_VERTEX_PROGRAM_ARB ? state.vertex : state.fragment).program;
  const ScopedValue restore(bound, bound);
  bind_program_arb(context, target, name);
  if (bound->name() == name) command(context);
}

void get_named_programiv_ext(Context& context, GLuint name, GLenum target, GLenum parameter, GLint* value) {
  if (parameter == GL_PROGRAM_BINDING_ARB) return get_assembly_program_property(context, target, parameter, value);
  with_assembly_program(context, name, target, call<get_assembly_program_property>(target, parameter, value));
}

void with_vertex_array(Context& context, GLuint name, SelectedCommand command) {
  if (name == 0) return raise_unknown_name(context, NameSpace::vertex_array, name);
  Ref<VertexArray> array = find_or_create_object<VertexArray>(context, name, UnusedName::rejected);
  if (!array) return;
  const ScopedValue selected(context.state<VertexState>().array, std::move(array));
  command(context);
}

void with_array_and_buffer(Context& context, GLuint array, GLuint name, GLintptr offset, SelectedCommand command) {
  Ref<Buffer> buffer =
      name == 0 ? nullptr : find_or_create_object<Buffer>(context, name, UnusedName::allowed_outside_core);
  if (name != 0 && (!buffer || !check_not_negative(context, "offset", offset))) return;
  const ScopedValue selected(context.state<BufferState>().bound[BufferTarget::array], std::move(buffer));
  with_vertex_array(context, array, command);
}

void set_indexed_client_state(Context& context, GLenum array, GLuint index, bool enabled) {
  if (check_enum(context, "array", array, {GL_TEXTURE_COORD_ARRAY}))
    with_client_texture_unit(context, GL_TEXTURE0 + index, call<set_client_state>(array, enabled));
}

void get_indexed_pointer(Context& context, GLenum name, GLuint index, void** pointer) {
  if (check_enum(context, "pname", name, {GL_TEXTURE_COORD_ARRAY_POINTER}))
    get_indexed_array_pointer(context, index, name, pointer);
}

void reset_client_attributes(Context& context, GLbitfield mask, bool pushes_first) {
  if (pushes_first) push_client_attrib(context, mask);
  auto& buffers = context.state<BufferState>().bound;
  if (mask & GL_CLIENT_PIXEL_STORE_BIT) {
    context.state<PixelState>().pack = context.state<PixelState>().unpack = {};
    buffers[BufferTarget::pixel_pack] = buffers[BufferTarget::pixel_unpack] = nullptr;
  }
  if (mask & GL_CLIENT_VERTEX_ARRAY_BIT) {
    VertexState& vertices = context.state<VertexState>();
    static_cast<ArraySet&>(*vertices.array) = {};
    vertices.primitive_restart = vertices.restarts_at_fixed_index = false;
    vertices.restart_index = 0;
    buffers[BufferTarget::array] = nullptr;
    context.state<LegacyArrayState>().client_texture_unit = 0;
    context.mark_dirty(Dirty::vertex_array);
  }
}

}  // namespace tessera::gl
