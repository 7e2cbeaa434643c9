#include "cli/options.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/program_options.hpp>
#include <numeric>
#include <sstream>

namespace facedir {
namespace {

namespace po = boost::program_options;

po::options_description describe_options(const std::vector<Option>& options) {
  po::options_description description("Options", 100, 68);
  for (const Option& option : options) {
    if (option.placeholder.empty()) {
      description.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      description.add_options()(option.name.c_str(),
                                po::value<std::string>()->value_name(option.placeholder),
                                option.help.c_str());
    }
  }
  return description;
}

std::size_t edit_distance(const std::string& from, const std::string& to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 1; i < costs.size(); ++i) {
      const std::size_t change = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(costs[i], std::min({change, costs[i] + 1, costs[i - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  return boost::split(parts, text, [separator](char letter) { return letter == separator; });
}

std::vector<std::string> Options::parse(const std::vector<std::string>& words) {
  const po::options_description description = describe_options(options_);
  // No abbreviations: a later option would change what they mean.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  std::vector<po::option> parsed;
  try {
    parsed = po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::unknown_option& failure) {
    std::vector<std::string> names;
    for (const Option& option : options_) names.push_back("--" + option.name);
    const std::string typed = split(failure.get_option_name(), '=').front();
    throw UsageError("there is no option {}{}", typed, suggestion(typed, names));
  } catch (const po::error& failure) {
    throw UsageError("{}", failure.what());
  }
  std::vector<std::string> arguments;
  for (const po::option& given : parsed) {
    const std::string text = given.value.empty() ? "" : given.value.front();
    if (given.position_key >= 0) {
      arguments.push_back(text);
    } else {
      set({given.string_key, text});
    }
  }
  return arguments;
}

void Options::set(const Setting& setting) {
  const auto& [name, text] = setting;
  const Option& option = *std::ranges::find(options_, name, &Option::name);
  try {
    option.set(text);
  } catch (const Error& failure) {
    throw UsageError("--{}: {}{}", name, failure.what(), suggestion(text, option.choices));
  }
  settings_.push_back(setting);
}

std::string Options::table() const {
  std::ostringstream text;
  text << describe_options(options_);
  return text.str();
}

std::string suggestion(const std::string& typed, const std::vector<std::string>& names) {
  const auto distance = [&](const std::string& name) {
    const bool shares_start =
        typed.size() > 2 && (name.starts_with(typed) || typed.starts_with(name));
    return shares_start ? 1 : edit_distance(lower_case(typed), name);
  };
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() || distance(*nearest) > 2) return "";
  return fmt::format("; did you mean '{}'?", *nearest);
}

}  // namespace facedir
