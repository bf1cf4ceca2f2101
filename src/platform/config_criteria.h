#pragma once

// How EGL and GLX match configs against a program's list of attributes.
#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "base/check.h"

namespace tessera::platform {

constexpr int dont_care = -1;

enum class Match : uint8_t { exact, at_least, mask, ignored };

template <class Subject>
struct ConfigAttribute {
  int name;
  Match match;
  int wanted_by_default;
  int (*get)(const Subject&);
};

// A `get` for what all configs have in common.
template <int value>
constexpr auto always = [](const auto&) { return value; };

// Null if the table has no such row.
template <class Subject, size_t rows>
const ConfigAttribute<Subject>* find_attribute(const ConfigAttribute<Subject> (&table)[rows], int name) {
  const auto* found = std::ranges::find(table, name, &ConfigAttribute<Subject>::name);
  return found == table + rows ? nullptr : found;
}

template <class Subject>
class ConfigCriteria {
 public:
  // Asking for a config by its `id_name` overrides everything else.
  ConfigCriteria(std::span<const ConfigAttribute<Subject>> table, int id_name) : table_(table), id_name_(id_name) {
    for (const auto& attribute : table) values_.push_back(attribute.wanted_by_default);
  }

  // The name must be in the table.
  void want(int name, int value) { values_[row_of(name)] = value; }
  int wanted(int name) const { return values_[row_of(name)]; }

  bool accepts(const Subject& config) const {
    if (wanted(id_name_) != dont_care) return satisfies(config, row_of(id_name_));
    for (size_t row = 0; row < values_.size(); ++row) {
      if (!satisfies(config, row)) return false;
    }
    return true;
  }

  // The config's total over those of the attributes that the program asked some of.
  int wanted_total(const Subject& config, std::initializer_list<int> names) const {
    int total = 0;
    for (const int name : names) total += wanted(name) > 0 ? table_[row_of(name)].get(config) : 0;
    return total;
  }

 private:
  size_t row_of(int name) const {
    return std::ranges::find(table_, name, &ConfigAttribute<Subject>::name) - table_.begin();
  }

  bool satisfies(const Subject& config, size_t row) const {
    const int wanted = values_[row];
    if (wanted == dont_care) return true;
    const int actual = table_[row].get(config);
    switch (table_[row].match) {
      case Match::exact: return actual == wanted;
      case Match::at_least: return actual >= wanted;
      case Match::mask: return (actual & wanted) == wanted;
      case Match::ignored: return true;
    }
    unreachable();
  }

  std::span<const ConfigAttribute<Subject>> table_;
  int id_name_;
  std::vector<int> values_;
};

}  // namespace tessera::platform
