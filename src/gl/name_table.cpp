#include "gl/name_table.h"

#include <mutex>
#include <utility>
#include <vector>

namespace tessera::gl {

NameTable::NameTable() : entries_(size_t{1} << (32 - hash_shift_)) {}

// The objects go one by one from a table that is still whole, since they may end holds on its names.
NameTable::~NameTable() {
  for (Entry& entry : entries_) entry.removal_pending = false;
  for (Entry& entry : entries_) entry.object = nullptr;
}

NameTable::Entry& NameTable::use(GLuint name) {
  if (is_used(name)) return entries_[slot_of(name)];
  if (2 * used_count_ >= entries_.size()) {
    std::vector<Entry> former = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
    --hash_shift_;
    for (Entry& entry : former) entries_[slot_of(entry.name)] = std::move(entry);
  }
  ++used_count_;
  return entries_[slot_of(name)] = {.name = name};
}

// Outside the core profile the application may have taken any name for itself.
GLuint NameTable::next_unused_name() {
  while (++last_name_ == 0 || is_used(last_name_)) continue;
  return last_name_;
}

// Later entries move up into the gap, unless that lies before their home, where no search for them would look.
Ref<Object> NameTable::erase(size_t slot) {
  Ref<Object> object = std::exchange(entries_[slot], {}).object;
  --used_count_;
  const auto distance = [&](size_t from, size_t to) { return (to - from) & (entries_.size() - 1); };
  for (size_t gap = slot; entries_[slot = after(slot)].name != 0;) {
    if (distance(home_of(entries_[slot].name), slot) >= distance(gap, slot))
      std::swap(entries_[std::exchange(gap, slot)], entries_[slot]);
  }
  return object;
}

void NameTable::reserve(std::span<GLuint> names) {
  const std::lock_guard lock(mutex_);
  for (GLuint& name : names) name = use(next_unused_name()).name;
}

Ref<Object> NameTable::create(Factory factory) {
  const std::lock_guard lock(mutex_);
  Entry& entry = use(next_unused_name());
  return entry.object = factory(entry.name);
}

GLuint NameTable::create_range(GLuint count, Factory factory) {
  const std::lock_guard lock(mutex_);
  const GLuint start = last_name_;
  for (GLuint free = 0; free < count;) {
    if (++last_name_ == start) return 0;
    free = last_name_ == 0 || is_used(last_name_) ? 0 : free + 1;
  }
  const GLuint first = last_name_ - count + 1;
  for (GLuint index = 0; index < count; ++index) use(first + index).object = factory(first + index);
  return first;
}

void NameTable::replace(Ref<Object> object) {
  const std::lock_guard lock(mutex_);
  Ref<Object>& named = use(object->name()).object;
  if (named) object->label_ = named->label_;
  std::swap(named, object);
}

bool NameTable::is_only_reserved(GLuint name) const {
  const std::lock_guard lock(mutex_);
  return is_used(name) && !entries_[slot_of(name)].object;
}

Ref<Object> NameTable::find_or_create(GLuint name, bool allow_unused, Factory factory) {
  const std::lock_guard lock(mutex_);
  if (name == 0 || !(allow_unused || is_used(name))) return nullptr;
  Entry& entry = use(name);
  if (!entry.object) entry.object = factory(name);
  return entry.object;
}

Ref<Object> NameTable::remove(GLuint name) {
  const std::lock_guard lock(mutex_);
  const size_t slot = slot_of(name);
  Entry& entry = entries_[slot];
  if (entry.name == 0) return nullptr;
  entry.removal_pending = true;
  return entry.holds == 0 ? erase(slot) : entry.object;
}

void NameTable::remove_range(GLuint first, GLuint count) {
  std::vector<GLuint> names;
  {
    const std::lock_guard lock(mutex_);
    if (count <= entries_.size()) {
      for (GLuint name = first; name >= first && name - first < count; ++name) names.push_back(name);
    } else {
      for (const Entry& entry : entries_) {
        if (entry.name >= first && entry.name - first < count) names.push_back(entry.name);
      }
    }
  }
  for (const GLuint name : names) remove(name);
}

bool NameTable::is_removal_pending(GLuint name) const {
  const std::lock_guard lock(mutex_);
  return entries_[slot_of(name)].removal_pending;
}

void NameTable::hold(GLuint name) {
  const std::lock_guard lock(mutex_);
  if (Entry& entry = entries_[slot_of(name)]; entry.name != 0) ++entry.holds;
}

void NameTable::end_hold(GLuint name) {
  Ref<Object> outlives_lock;
  const std::lock_guard lock(mutex_);
  const size_t slot = slot_of(name);
  Entry& entry = entries_[slot];
  if (entry.holds != 0 && --entry.holds == 0 && entry.removal_pending) outlives_lock = erase(slot);
}

std::string NameTable::label(const Object& object) const {
  const std::lock_guard lock(mutex_);
  return object.label_;
}

void NameTable::set_label(Object& object, std::string_view label) {
  const std::lock_guard lock(mutex_);
  object.label_ = label;
}

}  // namespace tessera::gl
