#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "base/ref.h"
#include "gl/types.h"

namespace tessera::gl {

// The spaces of object names. Shaders and programs are in one. Those before `framebuffer` belong to the share group,
// and the others to a single context (GL 4.6 core, 5).
enum class NameSpace : uint8_t {
  buffer,
  texture,
  sampler,
  renderbuffer,
  program,
  sync,
  list,
  assembly_program,
  framebuffer,
  vertex_array,
  query,
  feedback,
  program_pipeline,
  count
};

constexpr bool is_shared(NameSpace name_space) { return name_space < NameSpace::framebuffer; }

// The base of every GL object. Its name is one reference to it and each binding or attachment is another, so an object
// that is deleted while in use lives on without a name. A derived class has `static constexpr NameSpace name_space`.
class Object : public RefCounted {
 public:
  // `identifier` is the type as glObjectLabel spells it: GL_BUFFER, GL_SHADER, GL_TEXTURE...
  Object(GLenum identifier, GLuint name) : identifier_(identifier), name_(name) {}

  GLenum identifier() const { return identifier_; }
  GLuint name() const { return name_; }

 private:
  friend class NameTable;

  GLenum identifier_;
  GLuint name_;
  std::string label_;  // Guarded by the name table's lock.
};

// The object that a command acts on, or null, for the length of that command. A binding of the context keeps its object
// alive that long, which spares the atomic instructions of a reference. Any thread may take a name away.
template <class T>
class Found {
 public:
  Found() = default;
  Found(std::nullptr_t) {}
  Found(T& bound) : object_(&bound) {}
  Found(Ref<T> named) : object_(named.get()), reference_(std::move(named)) {}

  T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
  Ref<T> reference_;
};

// What a query of a binding returns.
inline GLuint name_of(const Object* object) { return object ? object->name() : 0; }
template <class T>
GLuint name_of(const Ref<T>& object) {
  return object ? object->name() : 0;
}

}  // namespace tessera::gl
