#include "kernels/advanced_blend.h"

#include "base/check.h"

namespace tessera::kernels {
namespace {

using namespace ir;

using Rgb = std::array<Float, 3>;

Rgb each_channel(FunctionRef<Float(size_t channel)> value) { return {value(0), value(1), value(2)}; }

// A division, not a product with the reciprocal: dodging and burning jump where a channel is exactly one.
Rgb without_alpha(const Color& color) {
  return each_channel(
      [&](size_t channel) { return select(color[alpha] == 0.0f, 0.0f, color[channel] / color[alpha]); });
}

// Multiplies where `light` is dark, and screens where it is bright.
Float hard_light(Float light, Float base) {
  return select(light <= 0.5f, 2.0f * light * base, 1.0f - 2.0f * (1.0f - light) * (1.0f - base));
}

Float soft_light(Float light, Float base) {
  const Float brightening = select(base <= 0.25f, base * ((16.0f * base - 12.0f) * base + 3.0f), sqrt(base) - base);
  return fma(2.0f * light - 1.0f, select(light <= 0.5f, base * (1.0f - base), brightening), base);
}

Float mix_channel(AdvancedBlend equation, Float source, Float destination) {
  using enum AdvancedBlend;
  switch (equation) {
    case multiply: return source * destination;
    case screen: return source + destination - source * destination;
    case overlay: return kernels::hard_light(destination, source);
    case darken: return min(source, destination);
    case lighten: return max(source, destination);
    case color_dodge:
      return select(destination <= 0.0f, 0.0f, select(source < 1.0f, min(destination / (1.0f - source), 1.0f), 1.0f));
    case color_burn:
      return select(destination >= 1.0f, 1.0f,
                    select(source > 0.0f, max(1.0f - (1.0f - destination) / source, 0.0f), 0.0f));
    case hard_light: return kernels::hard_light(source, destination);
    case soft_light: return kernels::soft_light(source, destination);
    case difference: return abs(destination - source);
    case exclusion: return source + destination - 2.0f * source * destination;
    default: unreachable();
  }
}

Float least(const Rgb& color) { return min(min(color[0], color[1]), color[2]); }
Float greatest(const Rgb& color) { return max(max(color[0], color[1]), color[2]); }
Float luminosity(const Rgb& color) { return fma(color[0], 0.30f, fma(color[1], 0.59f, color[2] * 0.11f)); }
Float saturation(const Rgb& color) { return greatest(color) - least(color); }

Rgb with_saturation(const Rgb& color, Float wanted) {
  const Float scale = select(saturation(color) > 0.0f, wanted / saturation(color), 0.0f);
  return each_channel([&](size_t channel) { return (color[channel] - least(color)) * scale; });
}

// A colour that this would push out of range moves towards the grey of the wanted luminosity until it fits.
Rgb with_luminosity(const Rgb& color, Float wanted) {
  const Rgb from_grey = each_channel([&](size_t channel) { return color[channel] - luminosity(color); });
  const Float below = -least(from_grey);
  const Float above = greatest(from_grey);
  const Float scale =
      select(below > wanted, wanted / below, 1.0f) * select(above > 1.0f - wanted, (1.0f - wanted) / above, 1.0f);
  return each_channel([&](size_t channel) { return fma(from_grey[channel], scale, wanted); });
}

// The colour where both the source and the destination cover the pixel.
Rgb mix_colors(AdvancedBlend equation, const Rgb& source, const Rgb& destination) {
  switch (equation) {
    case AdvancedBlend::hsl_hue:
      return with_luminosity(with_saturation(source, saturation(destination)), luminosity(destination));
    case AdvancedBlend::hsl_saturation:
      return with_luminosity(with_saturation(destination, saturation(source)), luminosity(destination));
    case AdvancedBlend::hsl_color: return with_luminosity(source, luminosity(destination));
    case AdvancedBlend::hsl_luminosity: return with_luminosity(destination, luminosity(source));
    default:
      return each_channel([&](size_t channel) { return mix_channel(equation, source[channel], destination[channel]); });
  }
}

}  // namespace

Color blend_advanced(AdvancedBlend equation, const Color& source, const Color& destination) {
  const Rgb source_color = without_alpha(source);
  const Rgb destination_color = without_alpha(destination);
  const Rgb mixed = mix_colors(equation, source_color, destination_color);
  const Float both = source[alpha] * destination[alpha];
  const Float source_only = source[alpha] - both;
  const Float destination_only = destination[alpha] - both;
  const Rgb sum = each_channel([&](size_t channel) {
    return fma(mixed[channel], both,
               fma(source_color[channel], source_only, destination_color[channel] * destination_only));
  });
  return {sum[0], sum[1], sum[2], source[alpha] + destination_only};
}

}  // namespace tessera::kernels
