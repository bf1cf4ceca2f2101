#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/function_ref.h"
#include "gl/object.h"

namespace tessera::gl {

// The names of one name space. A name is unused, or reserved (generated but never bound), or names an object. Any
// thread may call anything; the lock is held only for the look-up, so nothing here waits for rendering.
class NameTable {
 public:
  // Runs under the table's lock, so that two contexts that bind a new name at once get the same object.
  using Factory = FunctionRef<Object*(GLuint name)>;

  NameTable();
  ~NameTable();

  // Names count upwards, so a stale name does not soon come to mean another object.
  void reserve(std::span<GLuint> names);
  // A new name and its object at once.
  Ref<Object> create(Factory factory);

  // `count` consecutive names and their objects. Returns the first name, or zero if there is no such range.
  GLuint create_range(GLuint count, Factory factory);
  // Gives a name, used or not, to `object`, which takes over the label.
  void replace(Ref<Object> object);

  // Null for zero, and for an unused or merely reserved name.
  Ref<Object> find(GLuint name) const;
  bool is_only_reserved(GLuint name) const;
  // Creates the object of a reserved name, and with `allow_unused` that of an unused name too. Otherwise like find().
  Ref<Object> find_or_create(GLuint name, bool allow_unused, Factory factory);

  // Frees a name, and returns the object that it had. A held name stays valid until its last hold ends.
  Ref<Object> remove(GLuint name);
  void remove_range(GLuint first, GLuint count);
  bool is_removal_pending(GLuint name) const;

  std::string label(const Object& object) const;
  void set_label(Object& object, std::string_view label);

 private:
  friend class NameHold;
  void hold(GLuint name);
  void end_hold(GLuint name);

  struct Entries;
  std::unique_ptr<Entries> entries_;
};

// Keeps a name valid after its deletion, as attaching does for a shader and being current does for a program
// (GL 4.6 core, 5.1.3).
class NameHold {
 public:
  NameHold() = default;
  NameHold(NameTable& table, GLuint name) : table_(&table), name_(name) { table.hold(name); }
  NameHold(NameHold&& other) noexcept : table_(std::exchange(other.table_, nullptr)), name_(other.name_) {}
  NameHold& operator=(NameHold other) noexcept {
    std::swap(table_, other.table_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~NameHold() {
    if (table_) table_->end_hold(name_);
  }

 private:
  NameTable* table_ = nullptr;
  GLuint name_ = 0;
};

}  // namespace tessera::gl
