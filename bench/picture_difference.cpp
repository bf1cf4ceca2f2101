#include "bench/picture_difference.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "bench/report.h"

namespace tessera::bench {

// Drivers may round differently, and may give a pixel on an edge to different triangles. The first shows in the mean,
// and the second in the share of pixels that are far apart.
void report_difference(const kit::Picture& first, const kit::Picture& second) {
  constexpr int far_apart = 24;
  if (first.size != second.size) throw std::runtime_error("the pictures differ in size");
  double sum = 0, far_pixels = 0;
  for (size_t pixel = 0; pixel < first.bytes.size(); pixel += 4) {
    int most = 0;
    for (size_t i = pixel; i < pixel + 4; ++i) most = std::max(most, std::abs(first.bytes[i] - second.bytes[i]));
    sum += most;
    far_pixels += most > far_apart;
  }
  const double pixels = static_cast<double>(first.size.width) * first.size.height;
  report("mean_difference", sum / pixels);
  report("share_far_apart", far_pixels / pixels);
}

}  // namespace tessera::bench
