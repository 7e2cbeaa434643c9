#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>
#include <utility>

namespace facedir {

// Bad input, or output that could not be written. The message names the file and the value.
class Error : public std::runtime_error {
 public:
  template <typename... Values>
  explicit Error(fmt::format_string<Values...> format, Values&&... values)
      : std::runtime_error(fmt::format(format, std::forward<Values>(values)...)) {}
};

// Options that make no sense, whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace facedir
