#pragma once

// What gl.xml says that a context must have.
#include <set>
#include <string>

#include "api/gl_test.h"

namespace tessera::test {

struct Constant {
  std::string name;
  GLenum value = 0;
  std::string groups;  // With commas between them and round them.
};

struct Requirements {
  std::set<std::string> commands;
  std::vector<Constant> constants;
};

// Of the current context, which has this API.
std::set<std::string> advertised_extensions(Api api);

// Of every version of `api`, and of `extensions`.
Requirements read_requirements(Api api, const std::set<std::string>& extensions);

}  // namespace tessera::test
