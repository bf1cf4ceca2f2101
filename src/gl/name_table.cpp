#include "gl/name_table.h"

#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

namespace tessera::gl {

// No object is destroyed under the lock: its destructor may end holds on other names of this table.
struct NameTable::Entries {
  struct Entry {
    Ref<Object> object;  // Null while the name is only reserved.
    uint32_t holds = 0;
    bool removal_pending = false;
  };

  Entry* find(GLuint name) {
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : &found->second;
  }

  GLuint reserve() {
    // Outside the core profile the application may have taken any name for itself.
    while (++last_name == 0 || !by_name.try_emplace(last_name).second) continue;
    return last_name;
  }

  std::mutex mutex;
  std::unordered_map<GLuint, Entry> by_name;
  GLuint last_name = 0;
};

NameTable::NameTable() : entries_(std::make_unique<Entries>()) {}

// Empties the table before its objects die, so that the holds that they end find it in order.
NameTable::~NameTable() { std::exchange(entries_->by_name, {}).clear(); }

void NameTable::reserve(std::span<GLuint> names) {
  const std::lock_guard lock(entries_->mutex);
  for (GLuint& name : names) name = entries_->reserve();
}

Ref<Object> NameTable::create(Factory factory) {
  const std::lock_guard lock(entries_->mutex);
  const GLuint name = entries_->reserve();
  return entries_->find(name)->object = factory(name);
}

GLuint NameTable::create_range(GLuint count, Factory factory) {
  const std::lock_guard lock(entries_->mutex);
  GLuint& last = entries_->last_name;
  const GLuint start = last;
  for (GLuint free = 0; free < count;) {
    if (++last == start) return 0;
    free = last == 0 || entries_->find(last) ? 0 : free + 1;
  }
  const GLuint first = last - count + 1;
  for (GLuint index = 0; index < count; ++index) entries_->by_name[first + index].object = factory(first + index);
  return first;
}

void NameTable::replace(Ref<Object> object) {
  const std::lock_guard lock(entries_->mutex);
  Ref<Object>& named = entries_->by_name[object->name()].object;
  if (named) object->label_ = named->label_;
  std::swap(named, object);
}

Ref<Object> NameTable::find(GLuint name) const {
  const std::lock_guard lock(entries_->mutex);
  const Entries::Entry* entry = entries_->find(name);
  return entry ? entry->object : nullptr;
}

bool NameTable::is_only_reserved(GLuint name) const {
  const std::lock_guard lock(entries_->mutex);
  const Entries::Entry* entry = entries_->find(name);
  return entry && !entry->object;
}

Ref<Object> NameTable::find_or_create(GLuint name, bool allow_unused, Factory factory) {
  const std::lock_guard lock(entries_->mutex);
  Entries::Entry* entry = allow_unused && name != 0 ? &entries_->by_name[name] : entries_->find(name);
  if (!entry) return nullptr;
  if (!entry->object) entry->object = factory(name);
  return entry->object;
}

Ref<Object> NameTable::remove(GLuint name) {
  const std::lock_guard lock(entries_->mutex);
  Entries::Entry* entry = entries_->find(name);
  if (!entry) return nullptr;
  Ref<Object> object = entry->object;
  entry->removal_pending = true;
  if (entry->holds == 0) entries_->by_name.erase(name);
  return object;
}

void NameTable::remove_range(GLuint first, GLuint count) {
  std::vector<GLuint> names;
  {
    const std::lock_guard lock(entries_->mutex);
    if (count <= entries_->by_name.size()) {
      for (GLuint name = first; name >= first && name - first < count; ++name) names.push_back(name);
    } else {
      for (const auto& [name, entry] : entries_->by_name) {
        if (name >= first && name - first < count) names.push_back(name);
      }
    }
  }
  for (const GLuint name : names) remove(name);
}

bool NameTable::is_removal_pending(GLuint name) const {
  const std::lock_guard lock(entries_->mutex);
  const Entries::Entry* entry = entries_->find(name);
  return entry && entry->removal_pending;
}

void NameTable::hold(GLuint name) {
  const std::lock_guard lock(entries_->mutex);
  if (Entries::Entry* entry = entries_->find(name)) ++entry->holds;
}

void NameTable::end_hold(GLuint name) {
  Ref<Object> outlives_lock;
  const std::lock_guard lock(entries_->mutex);
  Entries::Entry* entry = entries_->find(name);
  if (!entry || --entry->holds != 0 || !entry->removal_pending) return;
  outlives_lock = std::move(entry->object);
  entries_->by_name.erase(name);
}

std::string NameTable::label(const Object& object) const {
  const std::lock_guard lock(entries_->mutex);
  return object.label_;
}

void NameTable::set_label(Object& object, std::string_view label) {
  const std::lock_guard lock(entries_->mutex);
  object.label_ = label;
}

}  // namespace tessera::gl
