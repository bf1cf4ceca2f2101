#include "render/tile/fragments.h"

#include "render/pipeline.h"

namespace tessera::render {

uint32_t FragmentList::drop_empty(size_t begin, size_t end, const Pipeline& pipeline) {
  while (begin < end && fragments[begin].pixels != 0) ++begin;
  const auto close_gaps = [&](auto& array) {
    size_t kept = begin;
    for (size_t index = begin; index < end; ++index) {
      const bool stays = fragments[index].pixels != 0;
      array[kept] = array[index];
      kept += stays;
    }
    return static_cast<uint32_t>(kept);
  };
  if (pipeline.keeps_fragment_details) close_gaps(details);
  if (pipeline.samples > 1) close_gaps(coverage);
  return close_gaps(fragments);
}

}  // namespace tessera::render
