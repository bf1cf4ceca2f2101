#include "gl/state/state_tables.h"

#include <memory>
#include <span>

#include "gl/context.h"

namespace tessera::gl {
namespace {

template <class Row, class Matches>
const Row* find_row(const Context& context, std::span<const Row> (ChapterState::*table)() const,
                    const Matches& matches) {
  for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
    if (!chapter) continue;
    for (const Row& row : (*chapter.*table)()) {
      if (matches(row) && context.is_in(row.apis)) return context.admits(row.name) ? &row : nullptr;
    }
  }
  return nullptr;
}

}  // namespace

const StateVariable* find_variable(const Context& context, GLenum name, bool indexed) {
  return find_row(context, &ChapterState::variables,
                  [&](const StateVariable& row) { return row.name == name && (row.index_count != 0) == indexed; });
}

const Capability* find_capability(const Context& context, GLenum name) {
  return find_row(context, &ChapterState::capabilities, [&](const Capability& row) { return row.name == name; });
}

}  // namespace tessera::gl
