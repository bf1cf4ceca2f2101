#include "gl/legacy/attribute_stack/saved_capabilities.h"

#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/state/state_tables.h"

namespace tessera::gl {
namespace {

// The capabilities from `first` to `last`, and the groups of attributes that they belong to.
struct CapabilityGroups {
  GLenum first;
  GLenum last;
  GLbitfield groups;
};

constexpr CapabilityGroups in(GLbitfield group, GLenum first, GLenum last = 0) {
  return {first, std::max(first, last), group | GL_ENABLE_BIT};
}

// From the state tables (GL 4.6 compatibility, 23). Those of the texture units are saved by their own chapters.
constexpr CapabilityGroups capability_groups[] = {
    in(GL_COLOR_BUFFER_BIT, GL_ALPHA_TEST),
    in(GL_COLOR_BUFFER_BIT, GL_BLEND),
    in(GL_COLOR_BUFFER_BIT, GL_DITHER),
    in(GL_COLOR_BUFFER_BIT, GL_INDEX_LOGIC_OP, GL_COLOR_LOGIC_OP),
    in(GL_COLOR_BUFFER_BIT, GL_FRAMEBUFFER_SRGB),
    in(GL_DEPTH_BUFFER_BIT, GL_DEPTH_TEST),
    in(GL_DEPTH_BUFFER_BIT, GL_DEPTH_BOUNDS_TEST_EXT),
    in(GL_STENCIL_BUFFER_BIT, GL_STENCIL_TEST),
    in(GL_STENCIL_BUFFER_BIT, GL_STENCIL_TEST_TWO_SIDE_EXT),
    in(GL_SCISSOR_BIT, GL_SCISSOR_TEST),
    in(GL_EVAL_BIT, GL_AUTO_NORMAL),
    in(GL_EVAL_BIT, GL_MAP1_COLOR_4, GL_MAP1_VERTEX_4),
    in(GL_EVAL_BIT, GL_MAP2_COLOR_4, GL_MAP2_VERTEX_4),
    in(GL_FOG_BIT, GL_FOG),
    in(GL_FOG_BIT, GL_COLOR_SUM),
    in(GL_LIGHTING_BIT, GL_LIGHTING),
    in(GL_LIGHTING_BIT, GL_LIGHT0, GL_LIGHT7),
    in(GL_LIGHTING_BIT, GL_COLOR_MATERIAL),
    in(GL_LINE_BIT, GL_LINE_SMOOTH),
    in(GL_LINE_BIT, GL_LINE_STIPPLE),
    in(GL_MULTISAMPLE_BIT, GL_MULTISAMPLE, GL_SAMPLE_COVERAGE),
    in(GL_MULTISAMPLE_BIT, GL_SAMPLE_SHADING),
    in(GL_POINT_BIT, GL_POINT_SMOOTH),
    in(GL_POINT_BIT, GL_POINT_SPRITE),
    in(GL_POLYGON_BIT, GL_CULL_FACE),
    in(GL_POLYGON_BIT, GL_POLYGON_SMOOTH, GL_POLYGON_STIPPLE),
    in(GL_POLYGON_BIT, GL_POLYGON_OFFSET_POINT, GL_POLYGON_OFFSET_LINE),
    in(GL_POLYGON_BIT, GL_POLYGON_OFFSET_FILL),
    in(GL_TRANSFORM_BIT, GL_NORMALIZE),
    in(GL_TRANSFORM_BIT, GL_RESCALE_NORMAL),
    in(GL_TRANSFORM_BIT, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE7),
    in(GL_TRANSFORM_BIT, GL_DEPTH_CLAMP),
    in(GL_ENABLE_BIT, GL_PROGRAM_POINT_SIZE, GL_VERTEX_PROGRAM_TWO_SIDE),
    in(GL_ENABLE_BIT, GL_VERTEX_PROGRAM_ARB),
    in(GL_ENABLE_BIT, GL_FRAGMENT_PROGRAM_ARB),
    in(GL_ENABLE_BIT, GL_TEXTURE_CUBE_MAP_SEAMLESS),
};

GLbitfield groups_of(GLenum name) {
  for (const CapabilityGroups& row : capability_groups) {
    if (name >= row.first && name <= row.last) return row.groups;
  }
  return 0;
}

uint32_t enabled_indices(Context& context, const Capability& capability) {
  uint32_t indices = 0;
  for (GLuint index = 0; index < std::max(capability.index_count, 1u); ++index)
    indices |= uint32_t{capability.read(context, index)} << index;
  return indices;
}

void set_enabled_indices(Context& context, const Capability& capability, uint32_t indices) {
  const uint32_t changed = enabled_indices(context, capability) ^ indices;
  if (changed & indices) capability.write(context, changed & indices, true);
  if (changed & ~indices) capability.write(context, changed & ~indices, false);
}

}  // namespace

void SavedCapabilities::add(Context& context, const Capability& capability) {
  const GLbitfield groups = groups_of(capability.name);
  saved_.push_back({&capability, groups, groups != 0 ? enabled_indices(context, capability) : 0});
}

void SavedCapabilities::pop(Context& context, GLbitfield groups, SavedCapabilities* below) {
  for (const Saved& saved : saved_) {
    if (saved.groups & groups) {
      set_enabled_indices(context, *saved.capability, saved.enabled_indices);
    } else if (below && !below->has(*saved.capability)) {
      below->saved_.push_back(saved);
    }
  }
  saved_.clear();
}

void copy_capabilities(Context& from, Context& to, GLbitfield groups) {
  for (const CapabilityGroups& row : capability_groups) {
    for (GLenum name = row.first; name <= row.last && (row.groups & groups); ++name) {
      const Capability* capability = find_capability(from, name);
      if (!capability) continue;
      save_before_switch(to, *capability);
      set_enabled_indices(to, *capability, enabled_indices(from, *capability));
    }
  }
}

}  // namespace tessera::gl
