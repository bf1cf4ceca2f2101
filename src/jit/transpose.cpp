#include "jit/transpose.h"

namespace tessera::jit {
namespace {

Values interleave(Writer& w, Value a, Value b) {
  return {w.shuffle_quads(a, b, {0, 4, 1, 5}), w.shuffle_quads(a, b, {2, 6, 3, 7})};
}

Values transpose_4x4(Writer& w, const Values& rows) {
  const Values first = interleave(w, rows[0], rows[1]);
  const Values second = interleave(w, rows[2], rows[3]);
  return make_values(4, [&](uint32_t i) {
    const uint32_t pair = i % 2 * 2;
    return w.shuffle_quads(first[i / 2], second[i / 2], {pair, pair + 1, pair + 4, pair + 5});
  });
}

}  // namespace

Values rows_to_words(Writer& writer, const Values& rows) {
  if (rows.size() == 1) return rows;
  if (rows.size() == 4) return transpose_4x4(writer, rows);
  return {writer.shuffle_quads(rows[0], rows[1], {0, 2, 4, 6}), writer.shuffle_quads(rows[0], rows[1], {1, 3, 5, 7})};
}

Values words_to_rows(Writer& writer, const Values& words) {
  if (words.size() == 1) return words;
  return words.size() == 4 ? transpose_4x4(writer, words) : interleave(writer, words[0], words[1]);
}

}  // namespace tessera::jit
