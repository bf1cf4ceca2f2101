#pragma once

#include <string_view>
#include <vector>

#include "shader/glsl/language.h"
#include "shader/glsl/token.h"
#include "shader/type.h"

namespace tessera::shader::glsl {

// Turns the words that this dialect keeps for itself into keywords and type keywords. Fails on a reserved word or a
// stray character.
void mark_keywords(std::vector<Token>& tokens, const Language& language);

// The type that a `type_keyword` names.
BasicType keyword_type(std::string_view keyword);

// For a word that means nothing here: if it is a keyword elsewhere, fails and says where.
void refuse_keyword_of_other_dialects(const Token& word, const Language& language);

}  // namespace tessera::shader::glsl
