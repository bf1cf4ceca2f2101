#include "gl/legacy/arrays/array_state.h"

#include "gl/buffer/buffer_state.h"
#include "gl/legacy/arrays/legacy_arrays.h"
#include "gl/legacy/attribute_stack/saved_attributes.h"
#include "gl/names.h"
#include "gl/state_rows.h"
#include "gl/vertex/vertex_state.h"

namespace tessera::gl {
namespace {

using namespace legacy_attribute;

template <uint32_t array>
const VertexAttribute& attribute_of(Context& context) {
  return context.state<VertexState>().array->attributes[legacy_array_index(context, array)];
}

template <uint32_t array>
void put_size(Context& context, GLuint, OutputValues out) {
  const kernels::VertexFormat& format = attribute_of<array>(context).format;
  out.put(format.is_bgra ? GL_BGRA : format.components);
}

template <uint32_t array>
void put_type(Context& context, GLuint, OutputValues out) {
  out.put(attribute_of<array>(context).type);
}

template <uint32_t array>
void put_stride(Context& context, GLuint, OutputValues out) {
  out.put(attribute_of<array>(context).stride);
}

template <uint32_t array>
void put_buffer(Context& context, GLuint, OutputValues out) {
  out.put(name_of(context.state<VertexState>().array->bindings[attribute_of<array>(context).binding].buffer));
}

constexpr StateVariable array_variables[] = {
    {GL_CLIENT_ACTIVE_TEXTURE,
     [](Context& context, GLuint, OutputValues out) {
       out.put(GL_TEXTURE0 + context.state<LegacyArrayState>().client_texture_unit);
     }},
    member_row<&LegacyArrayState::locked_first>(GL_ARRAY_ELEMENT_LOCK_FIRST_EXT),
    member_row<&LegacyArrayState::locked_count>(GL_ARRAY_ELEMENT_LOCK_COUNT_EXT),
    // EXT_vertex_array: how many elements of each array count as unchanging.
    constant_row<0>(GL_VERTEX_ARRAY_COUNT_EXT),
    constant_row<0>(GL_NORMAL_ARRAY_COUNT_EXT),
    constant_row<0>(GL_COLOR_ARRAY_COUNT_EXT),
    constant_row<0>(GL_INDEX_ARRAY_COUNT_EXT),
    constant_row<0>(GL_TEXTURE_COORD_ARRAY_COUNT_EXT),
    constant_row<0>(GL_EDGE_FLAG_ARRAY_COUNT_EXT),
    {GL_VERTEX_ARRAY_SIZE, put_size<position_array>},
    {GL_VERTEX_ARRAY_TYPE, put_type<position_array>},
    {GL_VERTEX_ARRAY_STRIDE, put_stride<position_array>},
    {GL_VERTEX_ARRAY_BUFFER_BINDING, put_buffer<position_array>},
    only(es1_only, StateVariable{GL_POINT_SIZE_ARRAY_TYPE_OES, put_type<point_size>}),
    only(es1_only, StateVariable{GL_POINT_SIZE_ARRAY_STRIDE_OES, put_stride<point_size>}),
    only(es1_only, StateVariable{GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES, put_buffer<point_size>}),
    {GL_NORMAL_ARRAY_TYPE, put_type<normal>},
    {GL_NORMAL_ARRAY_STRIDE, put_stride<normal>},
    {GL_NORMAL_ARRAY_BUFFER_BINDING, put_buffer<normal>},
    {GL_COLOR_ARRAY_SIZE, put_size<color>},
    {GL_COLOR_ARRAY_TYPE, put_type<color>},
    {GL_COLOR_ARRAY_STRIDE, put_stride<color>},
    {GL_COLOR_ARRAY_BUFFER_BINDING, put_buffer<color>},
    {GL_SECONDARY_COLOR_ARRAY_SIZE, put_size<secondary_color>},
    {GL_SECONDARY_COLOR_ARRAY_TYPE, put_type<secondary_color>},
    {GL_SECONDARY_COLOR_ARRAY_STRIDE, put_stride<secondary_color>},
    {GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING, put_buffer<secondary_color>},
    {GL_FOG_COORD_ARRAY_TYPE, put_type<fog_coordinate>},
    {GL_FOG_COORD_ARRAY_STRIDE, put_stride<fog_coordinate>},
    {GL_FOG_COORD_ARRAY_BUFFER_BINDING, put_buffer<fog_coordinate>},
    {GL_INDEX_ARRAY_TYPE, put_type<color_index>},
    {GL_INDEX_ARRAY_STRIDE, put_stride<color_index>},
    {GL_INDEX_ARRAY_BUFFER_BINDING, put_buffer<color_index>},
    {GL_EDGE_FLAG_ARRAY_STRIDE, put_stride<edge_flag>},
    {GL_EDGE_FLAG_ARRAY_BUFFER_BINDING, put_buffer<edge_flag>},
    {GL_TEXTURE_COORD_ARRAY_SIZE, put_size<texture_coordinate>},
    {GL_TEXTURE_COORD_ARRAY_TYPE, put_type<texture_coordinate>},
    {GL_TEXTURE_COORD_ARRAY_STRIDE, put_stride<texture_coordinate>},
    {GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING, put_buffer<texture_coordinate>},
};

// glIsEnabled reads these. That glEnable writes them is a remnant of GL_EXT_vertex_array, which programs rely on.
template <uint32_t array>
constexpr Capability array_row(GLenum name) {
  return {name,
          [](Context& context, GLuint) {
            return (context.state<VertexState>().array->enabled >> legacy_array_index(context, array) & 1) != 0;
          },
          [](Context& context, GLuint, bool enabled) {
            enable_array(context, legacy_array_index(context, array), enabled);
          }};
}

constexpr Capability array_capabilities[] = {
    array_row<position_array>(GL_VERTEX_ARRAY),
    only(es1_only, array_row<point_size>(GL_POINT_SIZE_ARRAY_OES)),
    array_row<normal>(GL_NORMAL_ARRAY),
    array_row<color>(GL_COLOR_ARRAY),
    array_row<secondary_color>(GL_SECONDARY_COLOR_ARRAY),
    array_row<fog_coordinate>(GL_FOG_COORD_ARRAY),
    array_row<color_index>(GL_INDEX_ARRAY),
    array_row<edge_flag>(GL_EDGE_FLAG_ARRAY),
    array_row<texture_coordinate>(GL_TEXTURE_COORD_ARRAY),
};

auto save_arrays(Context& context) {
  VertexState& vertices = context.state<VertexState>();
  Ref<Buffer>& bound = context.state<BufferState>().bound[BufferTarget::array];
  return [&vertices, &bound, buffer = bound, array = vertices.array,
          arrays = ArraySet(*vertices.array)](Context& context) {
    bound = unless_deleted(context, buffer);
    if (array != vertices.default_array && !unless_deleted(context, array)) return;
    context.mark_dirty(Dirty::vertex_array);
    vertices.array = array;
    static_cast<ArraySet&>(*array) = arrays;
    array->index_buffer = unless_deleted(context, array->index_buffer);
  };
}

}  // namespace

std::span<const StateVariable> LegacyArrayState::variables() const { return array_variables; }
std::span<const Capability> LegacyArrayState::capabilities() const { return array_capabilities; }

void LegacyArrayState::describe_client_attributes(Context& context, SavedAttributes& saved) {
  if (!saved.has(GL_CLIENT_VERTEX_ARRAY_BIT)) return;
  VertexState& vertices = context.state<VertexState>();
  saved.keep(Dirty::vertex_array, client_texture_unit, locked_first, locked_count, vertices.primitive_restart,
             vertices.restarts_at_fixed_index, vertices.restart_index);
  saved.on_push(save_arrays);
}

}  // namespace tessera::gl
