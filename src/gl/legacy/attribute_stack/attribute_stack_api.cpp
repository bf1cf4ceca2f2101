#include "gl/legacy/attribute_stack/attribute_stack_api.h"

#include <algorithm>
#include <span>

#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

constexpr size_t max_stack_depth = 32;
constexpr size_t max_rooms_in_level = 8;

constexpr StateVariable stack_variables[] = {
    {GL_ATTRIB_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<AttributeStacks>().server.depth); }},
    {GL_CLIENT_ATTRIB_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<AttributeStacks>().client.depth); }},
    constant_row<max_stack_depth>(GL_MAX_ATTRIB_STACK_DEPTH),
    constant_row<max_stack_depth>(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH),
};

SavedAttributes& room_for(Context& context, AttributeStack::Level& level, GLbitfield mask,
                          SavedAttributes::Describe describe) {
  const auto found = std::ranges::find(level.rooms, mask, &SavedAttributes::mask);
  if (found != level.rooms.end()) return *found;
  if (level.rooms.size() == max_rooms_in_level) level.rooms.erase(level.rooms.begin());
  return level.rooms.emplace_back(context, mask, describe);
}

void push(Context& context, AttributeStack& stack, GLbitfield mask, SavedAttributes::Describe describe) {
  if (stack.depth == max_stack_depth) {
    return context.raise(GL_STACK_OVERFLOW, "the stack already holds its limit of {} levels", max_stack_depth);
  }
  if (stack.depth == stack.levels.size()) stack.levels.emplace_back();
  AttributeStack::Level& level = stack.levels[stack.depth];
  SavedAttributes& room = room_for(context, level, mask, describe);
  room.save(context);
  level.used_room = &room - level.rooms.data();
  ++stack.depth;
}

void pop(Context& context, AttributeStack& stack) {
  AttributeStack::Level* level = stack.top();
  if (!level) return context.raise(GL_STACK_UNDERFLOW, "nothing has been pushed");
  SavedAttributes& saved = level->rooms[level->used_room];
  saved.restore(context);
  level->capabilities.pop(context, saved.mask(),
                          stack.depth > 1 ? &stack.levels[stack.depth - 2].capabilities : nullptr);
  saved.clear();
  --stack.depth;
}

}  // namespace

std::span<const StateVariable> AttributeStacks::variables() const { return stack_variables; }

void copy_attributes(Context& from, Context& to, GLbitfield mask) {
  copy_capabilities(from, to, mask);
  SavedAttributes source(from, mask, &ChapterState::describe_attributes);
  source.save(from);
  source.restore(to, SavedAttributes(to, mask, &ChapterState::describe_attributes));
}

void push_attrib(Context& context, GLbitfield mask) {
  push(context, context.state<AttributeStacks>().server, mask, &ChapterState::describe_attributes);
}

void pop_attrib(Context& context) { pop(context, context.state<AttributeStacks>().server); }

void push_client_attrib(Context& context, GLbitfield mask) {
  push(context, context.state<AttributeStacks>().client, mask, &ChapterState::describe_client_attributes);
}

void pop_client_attrib(Context& context) { pop(context, context.state<AttributeStacks>().client); }

}  // namespace tessera::gl
