#pragma once

// The commands of EXT_direct_state_access that the extension defines as an older command, run while a selector such as
// the matrix mode has another value.
#include "base/function_ref.h"
#include "gl/legacy/arrays/array_api.h"
#include "gl/legacy/assembly/assembly_api.h"
#include "gl/legacy/fixed_function/texturing_api.h"
#include "gl/legacy/fixed_function/transform_api.h"
#include "gl/legacy/selectors/array_variants.h"
#include "gl/state/get_api.h"
#include "gl/vertex/vertex_api.h"

namespace tessera::gl {

using SelectedCommand = FunctionRef<void(Context&)>;

// `command` with its arguments, less the context.
template <auto command, class... Arguments>
auto call(Arguments... arguments) {
  return [=](Context& context) { command(context, arguments...); };
}

inline const void* as_pointer(GLintptr offset) { return reinterpret_cast<const void*>(offset); }

// clang-format off
// GL: MatrixLoad[fd]EXT -> $0, call<load_matrix>($1, false)
// GL: MatrixLoadTranspose[fd]EXT -> $0, call<load_matrix>($1, true)
// GL: MatrixMult[fd]EXT -> $0, call<multiply_matrix>($1, false)
// GL: MatrixMultTranspose[fd]EXT -> $0, call<multiply_matrix>($1, true)
// GL: MatrixLoadIdentityEXT -> $0, call<load_identity>()
// GL: MatrixRotate[fd]EXT -> $0, call<rotate>($1, $2, $3, $4)
// GL: MatrixScale[fd]EXT -> $0, call<scale>($1, $2, $3)
// GL: MatrixTranslate[fd]EXT -> $0, call<translate>($1, $2, $3)
// GL: MatrixFrustumEXT -> $0, call<frustum>($1, $2, $3, $4, $5, $6)
// GL: MatrixOrthoEXT -> $0, call<ortho>($1, $2, $3, $4, $5, $6)
// GL: MatrixPushEXT -> $0, call<push_matrix>()
// GL: MatrixPopEXT -> $0, call<pop_matrix>()
void with_matrix_mode(Context&, GLenum mode, SelectedCommand command);

// GL: MultiTexEnv[fi]EXT -> $0, call<set_environment>(Arity::single, $1, $2, $3...)
// GL: MultiTexEnv[fi]vEXT -> $0, call<set_environment>(Arity::array, $1, $2, $3)
// GL: GetMultiTexEnv[fi]vEXT -> $0, call<get_environment>($1, $2, $3)
// GL: MultiTexGen[fid]EXT -> $0, call<set_generator>(Arity::single, $1, $2, $3...)
// GL: MultiTexGen[fid]vEXT -> $0, call<set_generator>(Arity::array, $1, $2, $3)
// GL: GetMultiTexGen[fid]vEXT -> $0, call<get_generator>($1, $2, $3)
void with_texture_unit(Context&, GLenum unit, SelectedCommand command);

// GL: MultiTexCoordPointerEXT -> $0, call<legacy_pointer>(GL_TEXTURE_COORD_ARRAY, $1, $2, $3, $4)
void with_client_texture_unit(Context&, GLenum unit, SelectedCommand command);

// GL: NamedProgramStringEXT -> $0, $1, call<program_string_arb>($1, $2, $3, $4)
// GL: NamedProgramLocalParameter4[fd]EXT -> $0, $1, call<set_program_parameters>(ParameterSet::Local, $1, $2, 1, $3...)
// GL: NamedProgramLocalParameter4[fd]vEXT -> $0, $1, call<set_program_parameters>(ParameterSet::Local, $1, $2, 1, $3)
// GL: NamedProgramLocalParameters4fvEXT -> $0, $1, call<set_program_parameters>(ParameterSet::Local, $1, $2, $3, $4)
// GL: GetNamedProgramLocalParameter[fd]vEXT -> $0, $1, call<get_program_parameter_vector>(ParameterSet::Local, $1, $2, $3)
// GL: GetNamedProgramStringEXT -> $0, $1, call<get_program_string_arb>($1, $2, $3)
void with_assembly_program(Context&, GLuint name, GLenum target, SelectedCommand command);
void get_named_programiv_ext(Context&, GLuint name, GLenum target, GLenum parameter, GLint* value);

// GL: VertexArrayVertexOffsetEXT -> $0, $1, $5, call<legacy_pointer>(GL_VERTEX_ARRAY, $2, $3, $4, as_pointer($5))
// GL: VertexArrayColorOffsetEXT -> $0, $1, $5, call<legacy_pointer>(GL_COLOR_ARRAY, $2, $3, $4, as_pointer($5))
// GL: VertexArraySecondaryColorOffsetEXT -> $0, $1, $5, call<legacy_pointer>(GL_SECONDARY_COLOR_ARRAY, $2, $3, $4, as_pointer($5))
// GL: VertexArrayTexCoordOffsetEXT -> $0, $1, $5, call<legacy_pointer>(GL_TEXTURE_COORD_ARRAY, $2, $3, $4, as_pointer($5))
// GL: VertexArrayNormalOffsetEXT -> $0, $1, $4, call<legacy_pointer>(GL_NORMAL_ARRAY, 3, $2, $3, as_pointer($4))
// GL: VertexArrayIndexOffsetEXT -> $0, $1, $4, call<legacy_pointer>(GL_INDEX_ARRAY, 1, $2, $3, as_pointer($4))
// GL: VertexArrayFogCoordOffsetEXT -> $0, $1, $4, call<legacy_pointer>(GL_FOG_COORD_ARRAY, 1, $2, $3, as_pointer($4))
// GL: VertexArrayEdgeFlagOffsetEXT -> $0, $1, $3, call<legacy_pointer>(GL_EDGE_FLAG_ARRAY, 1, GL_UNSIGNED_BYTE, $2, as_pointer($3))
// GL: VertexArrayMultiTexCoordOffsetEXT -> $0, $1, $6, call<coordinate_pointer_of_unit>($2, $3, $4, $5, as_pointer($6))
// GL: VertexArrayVertexAttribOffsetEXT -> $0, $1, $7, call<vertex_attrib_pointer>($2, $3, $4, normalized_if($5), $6, as_pointer($7))
// GL: VertexArrayVertexAttribIOffsetEXT -> $0, $1, $6, call<vertex_attrib_pointer>($2, $3, $4, Conversion::integer, $5, as_pointer($6))
// GL: VertexArrayVertexAttribLOffsetEXT -> $0, $1, $6, call<vertex_attrib_pointer>($2, $3, $4, Conversion::wide, $5, as_pointer($6))
void with_array_and_buffer(Context&, GLuint array, GLuint buffer, GLintptr offset, SelectedCommand command);

// GL: EnableVertexArrayEXT -> $0, call<set_array_or_unit_state>($1, true)
// GL: DisableVertexArrayEXT -> $0, call<set_array_or_unit_state>($1, false)
// GL: EnableVertexArrayAttribEXT -> $0, call<set_named_array_enabled>($0, $1, true)
// GL: DisableVertexArrayAttribEXT -> $0, call<set_named_array_enabled>($0, $1, false)
// GL: VertexArrayBindVertexBufferEXT -> $0, call<bind_vertex_buffer>($0, $1, $2, $3, $4)
// GL: VertexArrayVertexAttribFormatEXT -> $0, call<vertex_attrib_format>($0, $1, $2, $3, normalized_if($4), $5)
// GL: VertexArrayVertexAttribIFormatEXT -> $0, call<vertex_attrib_format>($0, $1, $2, $3, Conversion::integer, $4)
// GL: VertexArrayVertexAttribLFormatEXT -> $0, call<vertex_attrib_format>($0, $1, $2, $3, Conversion::wide, $4)
// GL: VertexArrayVertexAttribBindingEXT -> $0, call<vertex_attrib_binding>($0, $1, $2)
// GL: VertexArrayVertexBindingDivisorEXT -> $0, call<vertex_binding_divisor>($0, $1, $2)
// GL: VertexArrayVertexAttribDivisorEXT -> $0, call<vertex_attrib_divisor>($1, $2)
// GL: GetVertexArrayIntegervEXT -> $0, call<get_array_state>($1, $2)
// GL: GetVertexArrayIntegeri_vEXT -> $0, call<get_indexed_array_state>($1, $2, $3)
// GL: GetVertexArrayPointervEXT -> $0, call<get_pointerv>($1, $2)
// GL: GetVertexArrayPointeri_vEXT -> $0, call<get_indexed_array_pointer>($1, $2, $3)
void with_vertex_array(Context&, GLuint array, SelectedCommand command);
// clang-format on

// GL: EnableClientState(i|Indexed)EXT -> $0, $1, true
// GL: DisableClientState(i|Indexed)EXT -> $0, $1, false
void set_indexed_client_state(Context&, GLenum array, GLuint index, bool enabled);
// GL: GetPointer(i_|Indexed)vEXT
void get_indexed_pointer(Context&, GLenum name, GLuint index, void** pointer);

// GL: ClientAttribDefaultEXT -> $0, false
// GL: PushClientAttribDefaultEXT -> $0, true
void reset_client_attributes(Context&, GLbitfield mask, bool pushes_first);

}  // namespace tessera::gl
