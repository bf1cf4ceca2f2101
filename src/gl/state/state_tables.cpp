#include "gl/state/state_tables.h"

#include <memory>
#include <mutex>

namespace tessera::gl {

const StateTables& StateTables::of(const Context& context) {
  static constinit EnumArray<Api, StateTables> all_tables{};
  static constinit EnumArray<Api, std::once_flag> filled{};
  StateTables& tables = all_tables[context.api()];
  std::call_once(filled[context.api()], [&] {
    for (const std::unique_ptr<ChapterState>& chapter : context.chapters()) {
      if (chapter) tables.add(context, *chapter);
    }
  });
  return tables;
}

void StateTables::add(const Context& context, const ChapterState& chapter) {
  const auto has = [&](const auto& row) { return context.is_in(row.apis) && context.admits(row.name); };
  for (const StateVariable& row : chapter.variables()) {
    if (has(row)) row.index_count != 0 ? indexed_variables.add(row) : variables.add(row);
  }
  for (const Capability& row : chapter.capabilities()) {
    if (has(row)) capabilities.add(row);
  }
}

void raise_bad_capability(Context& context, GLenum name) {
  context.raise(GL_INVALID_ENUM, "cap {} is not a capability of this context", EnumName{name});
}

void put_capability(Context& context, GLenum name, OutputValues out) {
  if (const Capability* capability = find_capability(context, name)) return out.put(capability->read(context, 0));
  context.raise(GL_INVALID_ENUM, "pname {} is not state of this context", EnumName{name});
}

}  // namespace tessera::gl
