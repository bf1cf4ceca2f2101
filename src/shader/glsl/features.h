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

using enum Extension;

// What several keywords, variables and rules share.
constexpr Availability version3 = since(130, 300, ext_gpu_shader4);
constexpr Availability pack420 = since(420, never, arb_shading_language_420pack);
constexpr Availability pack420_or_es31 = since(420, 310, arb_shading_language_420pack);
constexpr Availability enhanced_layouts = since(440, never, arb_enhanced_layouts);
constexpr Availability shader5 = since(400, 320, arb_gpu_shader5 | oes_gpu_shader5);
constexpr Availability geometry = since(150, 320, oes_geometry_shader);
constexpr Availability tessellation = since(400, 320, arb_tessellation_shader | oes_tessellation_shader);
constexpr Availability compute = since(430, 310, arb_compute_shader);
constexpr Availability images = since(420, 310, arb_shader_image_load_store);
constexpr Availability atomic_counters = since(420, 310, arb_shader_atomic_counters);
constexpr Availability storage_buffers = since(430, 310, arb_shader_storage_buffer_object);
constexpr Availability subroutines = since(400, never, arb_shader_subroutine);
constexpr Availability sample_interpolation = since(400, 320, arb_gpu_shader5 | oes_shader_multisample_interpolation);
constexpr Availability streams = since(400, never, arb_gpu_shader5);
constexpr Availability desktop_images = since(420, never, arb_shader_image_load_store);
constexpr Availability clip_distances = since(130, never, ext_clip_cull_distance);
constexpr Availability cull_distances = since(450, never, arb_cull_distance | ext_clip_cull_distance);
constexpr Availability fixed_function = before(140, 0, arb_compatibility);
constexpr ExtensionSet framebuffer_fetch = ext_shader_framebuffer_fetch | ext_shader_framebuffer_fetch_non_coherent;

// Types and expressions.
constexpr Feature implicit_conversion{"implicit conversion", since(120, never, ext_shader_implicit_conversions)};
constexpr Feature unsigned_conversion{
    "converting an int to a uint",
    since(400, never, arb_gpu_shader5 | mesa_shader_integer_functions | ext_shader_implicit_conversions)};
constexpr Feature doubles{"a double", since(400, never, arb_gpu_shader_fp64)};
constexpr Feature wide_integers{"a 64-bit integer", {never, arb_gpu_shader_int64 | amd_gpu_shader_int64}};
constexpr Feature ranked_overloads{
    "choosing the best of several overloads",
    since(400, never,
          unsigned_conversion.availability.extensions | arb_gpu_shader_fp64 | wide_integers.availability.extensions)};
// The suffix came with GLSL 1.20, but shaders without a #version often have it.
constexpr Feature float_suffix{"the suffix 'f'", since(110, 300)};
constexpr Feature unsigned_integers{"an unsigned integer", version3};
constexpr Feature integer_operators{"this operator", version3};
constexpr Feature strict_integer_range{"refusing integers of more than 32 bits", since(130, 300)};
constexpr Feature array_types{"a length after a type's name", since(120, 100)};
constexpr Feature array_values{"using an array as a whole", since(120, 300)};
constexpr Feature array_outputs{"an array as an output parameter", since(120, 100)};
constexpr Feature arrays_of_arrays{"an array of arrays", since(430, 310, arb_arrays_of_arrays)};
constexpr Feature implicit_sizes{"an array without a length", desktop_only};
constexpr Feature linked_length{"length() of an array without a length",
                                since(430, never, arb_shader_storage_buffer_object)};
constexpr Feature matrix_from_matrix{"making a matrix from a matrix", since(120, 100)};
constexpr Feature vector_length{"length() of a vector or matrix", pack420_or_es31};
constexpr Feature scalar_swizzle{"swizzling a scalar", pack420};
constexpr Feature return_conversion{"converting a returned value",
                                    since(420, never, arb_shading_language_420pack | ext_shader_implicit_conversions)};
constexpr Feature constant_built_in_calls{"a call in a constant expression", since(120, 100)};
constexpr Feature constant_sequences{"a sequence in a constant expression", before(430, 300)};

// Which arrays a variable may index.
constexpr Feature dynamic_sampler_index{"indexing samplers with a variable", shader5};
constexpr Feature unrolled_sampler_index{"indexing samplers with a loop's counter", before(130, 300)};
constexpr Feature dynamic_image_index{"indexing images with a variable", desktop_only};
constexpr Feature dynamic_uniform_block_index{"indexing uniform blocks with a variable", shader5};
constexpr Feature dynamic_storage_block_index{"indexing storage blocks with a variable", desktop_only};
constexpr Feature dynamic_output_index{"indexing a fragment shader's output with a variable", before(never, 300)};

// Declarations.
constexpr Feature uniform_initializers{"initializing a uniform", {120}};
constexpr Feature initializer_lists{"an initializer list", pack420};
constexpr Feature computed_constants{"a const variable whose initializer is not constant", pack420};
constexpr Feature computed_globals{"a global variable whose initializer is not constant",
                                   since(110, never, ext_shader_non_constant_global_initializers)};
constexpr Feature any_qualifier_order{"this order of qualifiers", pack420_or_es31};
constexpr Feature several_layouts{"a second layout qualifier", since(420, 310, arb_shading_language_420pack)};
constexpr Feature repeated_primitives{
    "naming a primitive twice in a layout",
    since(400, 310, arb_shading_language_420pack | arb_enhanced_layouts | arb_tessellation_shader)};
constexpr Feature repeated_layouts{"giving a layout qualifier a second value",
                                   since(420, 300, arb_shading_language_420pack | arb_enhanced_layouts)};
constexpr Feature computed_layouts{"an expression as a layout's value", enhanced_layouts};
constexpr Feature separate_function_names{"a function and a variable of one name", {.removed = 120}};
constexpr Feature functions_hide_built_ins{"hiding every overload of a built-in function", {.removed = 120}};
constexpr Feature overloaded_built_ins{"overloading a built-in function", before(never, 300)};
constexpr Feature redefined_built_ins{"redefining a built-in function", desktop_only};
constexpr Feature repeated_prototypes{"declaring a function again", since(110, 300)};
constexpr Feature local_prototypes{"declaring a function inside another", {.removed = 120}};
constexpr Feature embedded_structures{"defining a structure inside another", {.removed = 120}};
constexpr Feature parameter_scope{"hiding a parameter in the function's outermost block", before(0, 300)};

// Interfaces.
constexpr Feature in_and_out{"'in' or 'out' on a global variable",
                             since(130, 300,
                                   arb_explicit_attrib_location | arb_fragment_coord_conventions |
                                       arb_separate_shader_objects | ext_gpu_shader4)};
constexpr Feature attribute_and_varying{"'attribute' or 'varying'", before(420, 300, arb_compatibility)};
constexpr Feature qualified_varyings{"a 'varying' that is 'flat', 'noperspective' or 'out'", {never, ext_gpu_shader4}};
constexpr Feature fetched_outputs{"an 'inout' global variable", {never, framebuffer_fetch}};
constexpr Feature invariant_inputs{"an invariant input", before(never, 300)};
constexpr Feature invariant_fragment_outputs{"an invariant fragment output", since(130, 100)};
constexpr Feature integer_interface{"an integer input or output", version3};
constexpr Feature smooth_integer_outputs{"an integer output that is not 'flat'", since(110, 310)};
constexpr Feature double_attributes{"a double as a vertex input", since(410, never, arb_vertex_attrib_64bit)};
constexpr Feature vertex_input_arrays{"an array as a vertex input", {150}};
constexpr Feature structure_varyings{"a structure as an input or output", since(150, 300)};
constexpr Feature nested_varyings{"an input or output that nests arrays and structures", desktop_only};
constexpr Feature uniform_blocks{"a uniform block", since(140, 300, arb_uniform_buffer_object)};
constexpr Feature interface_blocks{"an input or output block", since(150, 320, oes_shader_io_blocks)};
constexpr Feature block_instance_names{"a block's instance name", since(150, 300, arb_shader_storage_buffer_object)};
constexpr Feature attribute_locations{"a location on a vertex input or a fragment output",
                                      since(330, 300, arb_explicit_attrib_location | ext_separate_shader_objects)};
constexpr Feature varying_locations{"a location on a variable that passes between stages",
                                    since(410, 310, arb_separate_shader_objects | ext_separate_shader_objects)};
constexpr Feature member_locations{"a location on a block's member", since(440, 310, arb_enhanced_layouts)};
constexpr Feature member_offsets{"an offset on a block's member", enhanced_layouts};
constexpr Feature uniform_locations{"a location or index on a uniform or a subroutine",
                                    since(430, 310, arb_explicit_uniform_location)};
constexpr Feature dropped_restrict{"passing a 'restrict' image to a parameter that is not", since(420, 310)};
constexpr Feature unformatted_images{"an image without a format", desktop_only};
constexpr Feature unformatted_loads{"an image without a format that is not 'writeonly'",
                                    {never, ext_shader_image_load_formatted}};
constexpr Feature read_write_formats{"an image of this format that is neither 'readonly' nor 'writeonly'",
                                     desktop_only};

// Built-in variables.
constexpr Feature color_interpolation{"redeclaring a built-in colour", {130, ext_gpu_shader4}};
constexpr Feature frag_coord_layout{"redeclaring gl_FragCoord", {150, arb_fragment_coord_conventions}};
constexpr Feature frag_depth_layout{"redeclaring gl_FragDepth", {420, arb_conservative_depth}};

}  // namespace features
}  // namespace tessera::shader::glsl
