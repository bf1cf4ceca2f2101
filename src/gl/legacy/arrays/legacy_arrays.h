#pragma once

#include <cstdint>
#include <optional>

#include "gl/types.h"

namespace tessera::render {
struct Draw;
}

namespace tessera::gl {

// Where a vertex array keeps a legacy array: for texture coordinates, those of the client's active unit.
uint32_t legacy_array_index(Context& context, uint32_t array);
void enable_array(Context& context, uint32_t index, bool enabled);

// For glGetPointerv.
std::optional<const void*> find_array_pointer(Context& context, GLenum name);

// Records a prepared draw whose arrays may lie in client memory, or adds its vertices to the list being compiled.
void draw_legacy_arrays(Context& context, const render::Draw& draw);

}  // namespace tessera::gl
