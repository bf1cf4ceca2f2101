#include "gl/state/state_tables.h"

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "gl/context.h"

namespace tessera::gl {
namespace {

template <class Row>
using Table = std::span<const Row> (ChapterState::*)() const;

template <class Row, class Matches>
const Row* search_chapters(const Context& context, Table<Row> table, const Matches& matches) {
  for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
    if (!chapter) continue;
    for (const Row& row : (*chapter.*table)()) {
      if (matches(row) && context.is_in(row.apis)) return context.admits(row.name) ? &row : nullptr;
    }
  }
  return nullptr;
}

// The rows are constants, and the API alone decides which one a name finds. So all contexts share a memory of the rows
// found, by a hash of the name, which costs nothing to set up.
template <class Row, class Matches>
const Row* find_row(const Context& context, Table<Row> table, GLenum name, const Matches& matches) {
  constexpr uint32_t hash_bits = 8;
  static constinit EnumArray<Api, std::array<std::atomic<const Row*>, 1 << hash_bits>> found{};
  std::atomic<const Row*>& slot = found[context.api()][name * 0x9e3779b1 >> (32 - hash_bits)];
  const Row* row = slot.load(std::memory_order_relaxed);
  if (row && matches(*row)) return row;
  row = search_chapters(context, table, matches);
  if (row) slot.store(row, std::memory_order_relaxed);
  return row;
}

}  // namespace

const StateVariable* find_variable(const Context& context, GLenum name, bool indexed) {
  return find_row(context, &ChapterState::variables, name,
                  [&](const StateVariable& row) { return row.name == name && (row.index_count != 0) == indexed; });
}

const Capability* find_capability(const Context& context, GLenum name) {
  return find_row(context, &ChapterState::capabilities, name, [&](const Capability& row) { return row.name == name; });
}

}  // namespace tessera::gl
