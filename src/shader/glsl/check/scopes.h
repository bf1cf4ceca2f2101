#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "shader/glsl/tree.h"

namespace tessera::shader::glsl {

struct Symbol {
  enum class Kind : uint8_t { variable, type, block_name };
  Kind kind = Kind::variable;
  Variable* variable = nullptr;
  std::optional<uint32_t> member;  // Of `variable`, when that is a block without an instance name.
  Type type;                       // A structure or a subroutine type.
};

// What each name means at the parser's place. Functions are all global, and not kept here.
class Scopes {
 public:
  void open() { starts_.push_back(entries_.size()); }
  void close();
  bool is_global() const { return starts_.empty(); }

  // The name's text must outlive the scopes.
  void add(std::string_view name, Symbol symbol);
  // The results last until the scopes next change.
  const Symbol* find(std::string_view name) const;
  const Symbol* find_in_innermost(std::string_view name) const;

  // Defaults are scoped like names. `type` is float, int or an opaque type.
  void set_default_precision(BasicType type, Precision precision);
  Precision default_precision(BasicType type) const;

 private:
  struct Entry {
    std::string_view name;
    Symbol symbol;
    std::optional<size_t> hidden;  // The entry that had the name before.
  };

  struct DefaultPrecision {
    BasicType type;
    Precision precision;
    size_t depth;
  };

  std::vector<DefaultPrecision> precisions_;  // At most one for each type and depth.
  std::vector<Entry> entries_;
  std::vector<size_t> starts_;
  std::unordered_map<std::string_view, size_t> visible_;
};

}  // namespace tessera::shader::glsl
