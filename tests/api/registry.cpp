#include "api/registry.h"

#include <fstream>
#include <iterator>
#include <map>
#include <sstream>

namespace tessera::test {
namespace {

// Each tag of gl.xml has a line to itself.
struct Tag {
  std::string line;

  bool is(const char* start) const { return line.find(start) != std::string::npos; }
  std::string operator[](const std::string& name) const {
    const size_t at = line.find(" " + name + "=\"");
    if (at == std::string::npos) return "";
    const size_t start = at + name.size() + 3;
    return line.substr(start, line.find('"', start) - start);
  }
};

bool applies(const Tag& tag, Api api) {
  const char* api_name = api == Api::es ? "gles2" : api == Api::es1 ? "gles1" : "gl";
  const char* profile = api == Api::core ? "core" : api == Api::compatibility ? "compatibility" : "common";
  return (tag["api"].empty() || tag["api"] == api_name) && (tag["profile"].empty() || tag["profile"] == profile);
}

}  // namespace

std::set<std::string> advertised_extensions(Api api) {
  if (api == Api::es1) {
    std::istringstream names(reinterpret_cast<const char*>(glGetString(GL_EXTENSIONS)));
    return {std::istream_iterator<std::string>(names), {}};
  }
  std::set<std::string> names;
  for (int index = 0; index < get_integer(GL_NUM_EXTENSIONS); ++index)
    names.insert(reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index)));
  return names;
}

Requirements read_requirements(Api api, const std::set<std::string>& extensions) {
  Requirements required;
  std::map<std::string, Constant> defined;
  std::set<std::string> constants;
  std::ifstream registry(TESSERA_GL_XML);
  bool in_source = false, in_block = false, removes = false;
  for (Tag tag; std::getline(registry, tag.line);) {
    if (tag.is("<enum value=")) {
      defined[tag["name"]] = {tag["name"], static_cast<GLenum>(std::stoull(tag["value"], nullptr, 0)),
                              "," + tag["group"] + ","};
    } else if (tag.is("<feature ") || tag.is("<extension ")) {
      in_source = tag.is("<feature ") ? applies(tag, api) : extensions.contains(tag["name"]);
    } else if (tag.is("<require") || tag.is("<remove")) {
      in_block = in_source && applies(tag, api);
      removes = tag.is("<remove");
    } else if (in_block && (tag.is("<command name") || tag.is("<enum name"))) {
      std::set<std::string>& names = tag.is("<command") ? required.commands : constants;
      if (removes) {
        names.erase(tag["name"]);
      } else {
        names.insert(tag["name"]);
      }
    }
  }
  for (const std::string& name : constants) required.constants.push_back(defined[name]);
  return required;
}

}  // namespace tessera::test
