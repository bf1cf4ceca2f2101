#pragma once

#include <string_view>

#include "shader/glsl/diagnostics.h"
#include "shader/glsl/language.h"

namespace tessera::shader::glsl {

// A rule of the language that depends on the dialect.
struct Feature {
  std::string_view description;
  Availability availability;
};

// Fails with a message that says which version or extension has the feature.
void require(const Language& language, const Feature& feature, const Location& location);

// What a shader must ask for to have something, as in "#version 140 or GL_ARB_draw_instanced".
std::string describe(const Availability& availability, const Language& language);

namespace features {

constexpr Availability pack420{420, Extension::arb_shading_language_420pack};

constexpr Feature implicit_conversion{"implicit conversion", {120}};
constexpr Feature array_types{"a length after a type's name", {120}};
constexpr Feature array_values{"using an array as a whole", {120}};
constexpr Feature matrix_from_matrix{"making a matrix from a matrix", {120}};
constexpr Feature uniform_initializers{"initializing a uniform", {120}};
constexpr Feature constant_built_in_calls{"a call in a constant expression", {120}};
constexpr Feature unsigned_integers{"an unsigned integer", {130}};
constexpr Feature integer_operators{"this operator", {130}};
constexpr Feature invariant_fragment_outputs{"an invariant fragment output", {130}};
constexpr Feature integer_interface{"an integer input or output", {130}};
constexpr Feature in_and_out{
    "'in' or 'out' on a global variable",
    {130, Extension::arb_explicit_attrib_location | Extension::arb_fragment_coord_conventions}};
constexpr Feature strict_integer_range{"refusing integers of more than 32 bits", {130}};
constexpr Feature uniform_blocks{"a uniform block", {140, Extension::arb_uniform_buffer_object}};
constexpr Feature interface_blocks{"an input or output block", {150}};
constexpr Feature block_instance_names{"a block's instance name", {150}};
constexpr Feature structure_varyings{"a structure as an input or output", {150}};
constexpr Feature vertex_input_arrays{"an array as a vertex input", {150}};

constexpr Feature color_interpolation{"redeclaring a built-in colour", {130}};
constexpr Feature frag_coord_layout{"redeclaring gl_FragCoord", {150, Extension::arb_fragment_coord_conventions}};
constexpr Feature frag_depth_layout{"redeclaring gl_FragDepth", {420, Extension::arb_conservative_depth}};
constexpr Feature any_qualifier_order{"this order of qualifiers", pack420};
constexpr Feature several_layouts{"a second layout qualifier", pack420};
constexpr Feature initializer_lists{"an initializer list", pack420};
constexpr Feature computed_constants{"a const variable whose initializer is not constant", pack420};
constexpr Feature vector_length{"length() of a vector or matrix", pack420};
constexpr Feature scalar_swizzle{"swizzling a scalar", pack420};
constexpr Feature return_conversion{"converting a returned value", pack420};
constexpr Feature arrays_of_arrays{"an array of arrays", {430, Extension::arb_arrays_of_arrays}};

constexpr Feature separate_function_names{"a function and a variable of one name", {.removed = 120}};
constexpr Feature functions_hide_built_ins{"hiding every overload of a built-in function", {.removed = 120}};
constexpr Feature local_prototypes{"declaring a function inside another", {.removed = 120}};
constexpr Feature embedded_structures{"defining a structure inside another", {.removed = 120}};
constexpr Feature dynamic_sampler_index{"indexing samplers with a variable", {.removed = 130}};

}  // namespace features
}  // namespace tessera::shader::glsl
