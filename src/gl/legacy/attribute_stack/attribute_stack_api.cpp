#include "gl/legacy/attribute_stack/attribute_stack_api.h"

#include <memory>
#include <span>

#include "gl/legacy/attribute_stack/attribute_stacks.h"
#include "gl/state_rows.h"

namespace tessera::gl {
namespace {

constexpr size_t max_stack_depth = 32;

constexpr StateVariable stack_variables[] = {
    {GL_ATTRIB_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<AttributeStacks>().server.depth); }},
    {GL_CLIENT_ATTRIB_STACK_DEPTH,
     [](Context& context, GLuint, OutputValues out) { out.put(context.state<AttributeStacks>().client.depth); }},
    constant_row<max_stack_depth>(GL_MAX_ATTRIB_STACK_DEPTH),
    constant_row<max_stack_depth>(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH),
};

using Saver = void (ChapterState::*)(Context&, SavedAttributes&);

void save(Context& context, GLbitfield mask, Saver saver, SavedAttributes& saved) {
  saved.reset(mask);
  for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
    if (chapter) (*chapter.*saver)(context, saved);
  }
}

void push(Context& context, AttributeStack& stack, GLbitfield mask, Saver saver) {
  if (stack.depth == max_stack_depth) {
    return context.raise(GL_STACK_OVERFLOW, "the stack already holds its limit of {} levels", max_stack_depth);
  }
  if (stack.depth == stack.levels.size()) stack.levels.emplace_back();
  save(context, mask, saver, stack.levels[stack.depth].attributes);
  ++stack.depth;
}

void pop(Context& context, AttributeStack& stack) {
  AttributeStack::Level* level = stack.top();
  if (!level) return context.raise(GL_STACK_UNDERFLOW, "nothing has been pushed");
  level->attributes.restore(context);
  level->capabilities.pop(context, level->attributes.mask(),
                          stack.depth > 1 ? &stack.levels[stack.depth - 2].capabilities : nullptr);
  level->attributes.reset(0);  // It may hold objects.
  --stack.depth;
}

}  // namespace

std::span<const StateVariable> AttributeStacks::variables() const { return stack_variables; }

void copy_attributes(Context& from, Context& to, GLbitfield mask) {
  copy_capabilities(from, to, mask);
  SavedAttributes source, twin;
  save(from, mask, &ChapterState::push_attributes, source);
  save(to, mask, &ChapterState::push_attributes, twin);
  source.restore(to, twin);
}

void push_attrib(Context& context, GLbitfield mask) {
  push(context, context.state<AttributeStacks>().server, mask, &ChapterState::push_attributes);
}

void pop_attrib(Context& context) { pop(context, context.state<AttributeStacks>().server); }

void push_client_attrib(Context& context, GLbitfield mask) {
  push(context, context.state<AttributeStacks>().client, mask, &ChapterState::push_client_attributes);
}

void pop_client_attrib(Context& context) { pop(context, context.state<AttributeStacks>().client); }

}  // namespace tessera::gl
