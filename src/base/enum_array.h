#pragma once

#include <array>
#include <cstddef>

namespace tessera {

// An array with one element for each value of an enum whose last enumerator is `count`.
template <class Enum, class T>
struct EnumArray : std::array<T, static_cast<size_t>(Enum::count)> {
  constexpr T& operator[](Enum index) { return this->data()[static_cast<size_t>(index)]; }
  constexpr const T& operator[](Enum index) const { return this->data()[static_cast<size_t>(index)]; }
};

}  // namespace tessera
