#include "platform/context.h"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <new>

#include "gl/window_system.h"

namespace tessera::platform {
namespace {

std::array<ThreadClaim*, 3> claims_of(const Binding& binding) {
  const auto claim = [](const auto& part) { return part ? &part->claim() : nullptr; };
  if (!binding.claims_surfaces) return {claim(binding.context)};
  return {claim(binding.context), claim(binding.draw), claim(binding.read)};
}

void give_up_claims(const Binding& dropped, const Binding& kept) {
  const std::array kept_claims = claims_of(kept);
  for (ThreadClaim* claim : claims_of(dropped)) {
    if (claim && std::ranges::count(kept_claims, claim) == 0) claim->give_up();
  }
}

bool rebind(Binding& current, const Binding& next) {
  if (!std::ranges::all_of(claims_of(next), [](ThreadClaim* claim) { return !claim || claim->take(); })) {
    give_up_claims(next, current);
    return false;
  }
  try {
    // Before binding, as a context's first viewport is the size of its surface.
    gl::Context* const previous = current.context ? &current.context->gl() : nullptr;
    if (next.draw) next.draw->check_size_for_binding(previous);
    if (next.read != next.draw) next.read->check_size_for_binding(previous);
    gl::make_current(next.context ? &next.context->gl() : nullptr, next.draw.get(), next.read.get());
  } catch (const std::bad_alloc&) {
    give_up_claims(next, current);
    throw;
  }
  if (current.context) current.context->buffering = std::nullopt;
  if (next.draw) next.context->buffering = next.draw->buffering();
  give_up_claims(current, next);
  current = next;
  return true;
}

void end_thread(void* value) {
  auto* binding = static_cast<Binding*>(value);
  try {
    rebind(*binding, {});
    delete binding;
  } catch (const std::bad_alloc&) {
    // The context could not be flushed, so it stays claimed and is never freed.
  }
}

// Not a thread_local: its destructor would also run inside exit(), ahead of the program's own handlers that use GL.
Binding& thread_binding() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    if (pthread_key_create(&created, end_thread) != 0) throw std::bad_alloc();
    return created;
  }();
  auto* binding = static_cast<Binding*>(pthread_getspecific(key));
  if (!binding) {
    binding = new Binding;
    pthread_setspecific(key, binding);
  }
  return *binding;
}

}  // namespace

Context::Context(const gl::ContextConfig& attributes, const Config* config, Context* share)
    : attributes_(attributes), config_(config), gl_(gl::create_context(attributes, share ? share->gl_ : nullptr)) {}

Context::~Context() { gl::destroy_context(gl_); }

const Binding& current_binding() { return thread_binding(); }
gl::Context* current_gl_context() {
  const Ref<Context>& context = thread_binding().context;
  return context ? &context->gl() : nullptr;
}

bool make_current(const Binding& binding) { return rebind(thread_binding(), binding); }
void release_current() { rebind(thread_binding(), {}); }

void finish_current_context() {
  if (gl::Context* context = current_gl_context()) gl::finish(*context);
}

void load_current_surface() {
  if (const Ref<Surface>& surface = current_binding().draw) surface->load_native_contents(current_gl_context());
}

}  // namespace tessera::platform
