#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bench/sweep/window.h"
#include "cli/kit/opengl.h"

namespace tessera::sweep {

using kit::generate;

// What a case starts from: a new context, whose window is current, cleared, and packs pixels with no padding.
struct Stage {
  Window& window;
  Profile profile;
  Size size;
  bool is_large;
};

struct Trial {
  // The work that is timed, together with a glFinish. It varies with `turn`, so that no result can be reused.
  std::function<void(int turn)> step;
  // Puts what the step made into the window, for comparing, if it is not there already.
  std::function<void()> show;
};

using SetUp = std::function<Trial(const Stage&)>;

enum class Needs : uint8_t { any, desktop, compatibility };

struct Case {
  std::string name;  // GROUP/WHAT, and then /small or /large if it has both.
  bool is_large;
  SetUp set_up;
};

// The cases that one profile can run.
class Catalog {
 public:
  explicit Catalog(Profile profile) : profile_(profile) {}

  Profile profile() const { return profile_; }
  const std::vector<Case>& cases() const { return cases_; }

  // At both sizes. `what` is put in lower case, and loses any "GL_".
  void add(std::string_view group, std::string_view what, Needs needs, const SetUp& set_up);
  // For work that has no size.
  void add_small(std::string_view group, std::string_view what, Needs needs, const SetUp& set_up);

 private:
  bool has(Needs needs) const;

  Profile profile_;
  std::vector<Case> cases_;
};

// One for each file of cases/.
void add_format_cases(Catalog& catalog);
void add_transfer_cases(Catalog& catalog);
void add_layer_cases(Catalog& catalog);
void add_sampling_cases(Catalog& catalog);
void add_fragment_cases(Catalog& catalog);
void add_geometry_cases(Catalog& catalog);
void add_shader_cases(Catalog& catalog);
void add_call_cases(Catalog& catalog);
void add_buffer_cases(Catalog& catalog);
void add_legacy_cases(Catalog& catalog);
void add_legacy_call_cases(Catalog& catalog);
void add_scaling_cases(Catalog& catalog);

// A constant with its name, for tables of cases.
struct Named {
  const char* name;
  GLenum value;
};
#define NAMED(constant) \
  Named { #constant, constant }

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

}  // namespace tessera::sweep
