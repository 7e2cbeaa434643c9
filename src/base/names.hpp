#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace facedir {

// An enum gets names by a function `names_of(Enum)` that returns them in the order of its values.
template <typename Enum>
concept NamedEnum = requires(Enum value) {
  names_of(value);
};

template <NamedEnum Enum>
std::string name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
std::optional<Enum> from_name(std::string_view name) {
  const auto names = names_of(Enum{});
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

// Throws for an unknown name.
template <NamedEnum Enum>
Enum named(std::string_view name) {
  if (const auto value = from_name<Enum>(name)) return *value;
  throw Error("'{}' is not one of: {}", name, fmt::join(names_of(Enum{}), ", "));
}

}  // namespace facedir
