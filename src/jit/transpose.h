#pragma once

#include "jit/writer.h"

// Between records, as memory has them, and one vector for each word. Every quad is transposed on its own, which needs
// no shuffle across the 128-bit lanes of a register. The four records of a quad fill its place in each of the `rows`
// in turn. A record has one, two or four words.
namespace tessera::jit {

Values rows_to_words(Writer& writer, const Values& rows);
Values words_to_rows(Writer& writer, const Values& words);

}  // namespace tessera::jit
