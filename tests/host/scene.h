#pragma once

#include <functional>
#include <vector>

#include "api/legacy_test.h"

namespace tessera::test {

inline constexpr int scene_size = 128;
inline constexpr TestContext::Options scene_context = {
    .width = scene_size, .height = scene_size, .api = Api::compatibility};

// Draws with a little of everything, from GLSL and tessellation to display lists, and reads the picture back. It checks
// nothing, so that it can go on after errors, and the picture does not depend on earlier calls of it.
std::vector<Rgba8> render_scene();
// The same in a context of its own. None is current afterwards.
std::vector<Rgba8> render_scene_in_new_context();

// Runs `body` in a forked child, which then calls exit(). Returns the wait status: zero if `body` returned true. A
// child that hangs is ended by SIGALRM.
int status_of_child(const std::function<bool()>& body);

}  // namespace tessera::test
