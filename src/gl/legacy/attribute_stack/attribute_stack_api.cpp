#include "gl/legacy/attribute_stack/attribute_stack_api.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/arithmetic.h"
#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/state/state_tables.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

constexpr size_t max_stack_depth = 32;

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

struct SavedCapability {
  const Capability* capability;
  uint32_t enabled_indices;
};

uint32_t enabled_indices(Context& context, const Capability& capability) {
  uint32_t indices = 0;
  for (GLuint index = 0; index < std::max(capability.index_count, 1u); ++index)
    indices |= uint32_t{capability.read(context, index)} << index;
  return indices;
}

void restore(Context& context, const SavedCapability& saved) {
  const uint32_t changed = enabled_indices(context, *saved.capability) ^ saved.enabled_indices;
  for_each_bit(changed, [&](uint32_t index) {
    saved.capability->write(context, 1u << index, (saved.enabled_indices >> index & 1) != 0);
  });
}

constexpr StateVariable stack_variables[] = {
    {GL_ATTRIB_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<AttributeStacks>().server.size()); }},
    {GL_CLIENT_ATTRIB_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<AttributeStacks>().client.size()); }},
    constant_row<max_stack_depth>(GL_MAX_ATTRIB_STACK_DEPTH),
    constant_row<max_stack_depth>(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH),
};

using Saver = void (ChapterState::*)(Context&, SavedAttributes&);

SavedAttributes save(Context& context, GLbitfield mask, Saver saver) {
  SavedAttributes saved(mask);
  for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
    if (chapter) (*chapter.*saver)(context, saved);
  }
  return saved;
}

void push(Context& context, std::vector<SavedAttributes>& stack, GLbitfield mask, Saver saver) {
  if (stack.size() == max_stack_depth) {
    return context.raise(GL_STACK_OVERFLOW, "the stack already holds its limit of {} levels", max_stack_depth);
  }
  stack.push_back(save(context, mask, saver));
}

void pop(Context& context, std::vector<SavedAttributes>& stack, Dirty dirty) {
  if (stack.empty()) return context.raise(GL_STACK_UNDERFLOW, "nothing has been pushed");
  stack.back().restore(context);
  stack.pop_back();
  context.mark_dirty(dirty);
}

}  // namespace

std::span<const StateVariable> AttributeStacks::variables() const { return stack_variables; }

void AttributeStacks::push_attributes(Context& context, SavedAttributes& saved) {
  std::vector<SavedCapability> values;
  for (const CapabilityGroups& row : capability_groups) {
    for (GLenum name = row.first; name <= row.last && saved.has(row.groups); ++name) {
      if (const Capability* capability = find_capability(context, name))
        values.push_back({capability, enabled_indices(context, *capability)});
    }
  }
  saved.on_pop([values = std::move(values)](Context& context) {
    for (const SavedCapability& value : values) restore(context, value);
  });
}

void copy_attributes(Context& from, Context& to, GLbitfield mask) {
  save(from, mask, &ChapterState::push_attributes).restore(to, save(to, mask, &ChapterState::push_attributes));
  to.mark_dirty(Dirty::all);
}

void push_attrib(Context& context, GLbitfield mask) {
  push(context, context.state<AttributeStacks>().server, mask, &ChapterState::push_attributes);
}

void pop_attrib(Context& context) { pop(context, context.state<AttributeStacks>().server, Dirty::all); }

void push_client_attrib(Context& context, GLbitfield mask) {
  push(context, context.state<AttributeStacks>().client, mask, &ChapterState::push_client_attributes);
}

void pop_client_attrib(Context& context) { pop(context, context.state<AttributeStacks>().client, Dirty::vertex_array); }

}  // namespace tessera::gl
