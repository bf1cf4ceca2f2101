#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/brief_mutex.h"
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

  // Null for zero, and for an unused or merely reserved name. Every object of the table is a T.
  template <class T = Object>
  Ref<T> find(GLuint name) const {
    const std::lock_guard lock(mutex_);
    return static_cast<T*>(entries_[slot_of(name)].object.get());
  }
  // The same with no lock, for a table that is not shared. The name keeps the object alive.
  Object* find_unshared(GLuint name) const { return entries_[slot_of(name)].object.get(); }
  // Null also for an object of another type than T, which has this identifier.
  template <class T>
  Ref<T> find(GLuint name, GLenum identifier) const {
    const std::lock_guard lock(mutex_);
    return static_cast<T*>(object_of(name, identifier));
  }
  bool has_object(GLuint name) const {
    const std::lock_guard lock(mutex_);
    return entries_[slot_of(name)].object != nullptr;
  }
  bool has_object(GLuint name, GLenum identifier) const {
    const std::lock_guard lock(mutex_);
    return object_of(name, identifier) != nullptr;
  }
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

  struct Entry {
    GLuint name = 0;  // Zero in a free slot.
    uint32_t holds : 31 = 0;
    uint32_t removal_pending : 1 = false;
    Ref<Object> object;  // Null while the name is only reserved.
  };

  size_t home_of(GLuint name) const { return name * 0x9e3779b1 >> hash_shift_; }
  size_t after(size_t slot) const { return (slot + 1) & (entries_.size() - 1); }
  // Where the name is, or else the free slot where it would go.
  size_t slot_of(GLuint name) const {
    size_t slot = home_of(name);
    while (entries_[slot].name != name && entries_[slot].name != 0) [[unlikely]]
      slot = after(slot);
    return slot;
  }
  Object* object_of(GLuint name, GLenum identifier) const {
    Object* const object = entries_[slot_of(name)].object.get();
    return object && object->identifier() == identifier ? object : nullptr;
  }
  bool is_used(GLuint name) const { return entries_[slot_of(name)].name != 0; }
  Entry& use(GLuint name);
  GLuint next_unused_name();
  Ref<Object> erase(size_t slot);

  // No object is destroyed under the lock: its destructor may end holds on other names of this table.
  mutable BriefMutex mutex_;
  uint32_t hash_shift_ = 32 - 3;
  std::vector<Entry> entries_;  // A hash table with linear probing, never more than half full.
  size_t used_count_ = 0;
  GLuint last_name_ = 0;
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
