#pragma once

// The GLSL of the demo, in pieces.
namespace tessera::cli::shaders {

// These follow kit::vertex_inputs.
extern const char* const object_vertex;
extern const char* const tile_vertex;

// The lamps, shadows and shading that the two after it need.
extern const char* const lighting;
extern const char* const object_fragment;
extern const char* const tile_fragment;

// Depth of field, bloom and tone mapping.
extern const char* const lens_fragment;

}  // namespace tessera::cli::shaders
