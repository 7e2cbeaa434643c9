#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/names.hpp"
#include "system/files.hpp"

namespace facedir {

// The range that a number must lie in.
struct Bounds {
  double low = 0;
  double high = 1e9;
};

template <typename Value>
struct Unwrapped {
  using Type = Value;
};
template <typename Value>
struct Unwrapped<std::optional<Value>> {
  using Type = Value;
};

// Text as a string, path, named enum or number. Throws if it is none.
template <typename Value>
Value parse_value(const std::string& text, Bounds bounds = {}) {
  if constexpr (NamedEnum<Value>) {
    return named<Value>(text);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    Value value{};
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    const auto number = static_cast<double>(value);
    if (result.ec != std::errc() || result.ptr != end ||
        !(number >= bounds.low && number <= bounds.high)) {
      throw Error("'{}' is not a {}number from {} to {}", text,
                  std::is_integral_v<Value> ? "whole " : "", bounds.low, bounds.high);
    }
    return value;
  } else {
    if (text.empty()) throw Error("the value is empty");
    return text;
  }
}

std::vector<std::string> split(const std::string& text, char separator);

struct Option {
  std::string name;
  std::string placeholder;  // "N"; empty for a flag
  std::string help;
  std::vector<std::string> choices;
  std::function<void(const std::string&)> set;
};

// A command's options, each bound to the field that holds its default. Help, the manual page and
// completion are all made from this list.
class Options {
 public:
  void flag(const std::string& name, bool& field, const std::string& help) {
    custom(name, "", help, [&field](const std::string&) { field = true; });
  }

  template <typename Field>
  void value(const std::string& name, const std::string& placeholder, Field& field,
             std::string help, Bounds bounds = {}) {
    using Value = typename Unwrapped<Field>::Type;
    std::vector<std::string> choices;
    if constexpr (NamedEnum<Value>) {
      for (const char* choice : names_of(Value{})) choices.emplace_back(choice);
      help += fmt::format(": {}", fmt::join(choices, ", "));
    }
    if constexpr (NamedEnum<Field>) {
      help += fmt::format(" (default: {})", name_of(field));
    } else if constexpr (std::is_arithmetic_v<Field>) {
      help += fmt::format(" (default: {})", field);
    } else if constexpr (std::is_same_v<Field, std::string>) {
      if (!field.empty()) help += fmt::format(" (default: {})", field);
    }
    custom(name, placeholder, help,
           [&field, bounds](const std::string& text) { field = parse_value<Value>(text, bounds); });
    options_.back().choices = std::move(choices);
  }

  void custom(const std::string& name, const std::string& placeholder, const std::string& help,
              std::function<void(const std::string&)> set) {
    options_.push_back({name, placeholder, help, {}, std::move(set)});
  }

  // For options that only one mode of a command has a use for: `given` becomes the name of any that
  // `declare` adds, once it is met.
  void group(std::optional<std::string>& given, const std::function<void()>& declare) {
    std::size_t index = options_.size();
    for (declare(); index < options_.size(); ++index) {
      Option& option = options_[index];
      option.set = [&given, name = option.name, set = option.set](const std::string& text) {
        given = name;
        set(text);
      };
    }
  }

  // Sets the fields, and returns the words that are not options. Throws UsageError.
  std::vector<std::string> parse(const std::vector<std::string>& words);

  // An option's name and text.
  using Setting = std::pair<std::string, std::string>;
  void set(const Setting& setting);
  const std::vector<Setting>& settings() const { return settings_; }  // so far, in order
  std::vector<Setting> take_settings() { return std::exchange(settings_, {}); }

  const std::vector<Option>& all() const { return options_; }
  std::string table() const;

 private:
  std::vector<Option> options_;
  std::vector<Setting> settings_;
};

// "; did you mean 'x'?" for the nearest of the names, if any is near.
std::string suggestion(const std::string& typed, const std::vector<std::string>& names);

}  // namespace facedir
