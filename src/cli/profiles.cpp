#include "cli/profiles.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "media/source.hpp"
#include "model/model.hpp"

namespace facedir {
namespace {

Path profile_file(const std::string& name) {
  if (name.starts_with('.') || name.find('/') != std::string::npos) {
    throw UsageError("a profile's name cannot hold a slash or start with a dot, as '{}' does",
                     name);
  }
  return settings_folder() / "profiles" / (name + ".json");
}

std::vector<std::string> profile_names() {
  std::vector<std::string> names;
  std::error_code missing;
  for (const Path& file :
       std::filesystem::directory_iterator(settings_folder() / "profiles", missing)) {
    if (file.extension() == ".json") names.push_back(file.stem());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

Path settings_folder() {
  const char* settings = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  return (settings != nullptr && *settings != 0 ? Path(settings)
                                                : Path(home != nullptr ? home : ".") / ".config") /
         "facedir";
}

void Profiles::declare(Options& options) {
  options_ = &options;
  options.value("save-profile", "NAME", saved_name_, "keep this source and these options");
  options.value("profile", "NAME", loaded_name_, "start from the ones kept under this name");
}

std::string Profiles::load(const std::vector<std::string>& arguments) {
  std::string source = "0";
  if (!loaded_name_.empty()) {
    const Path file = profile_file(loaded_name_);
    if (!exists(file)) {
      const std::vector<std::string> names = profile_names();
      throw UsageError("there is no profile '{}'; {}", loaded_name_,
                       names.empty() ? "--save-profile makes one"
                                     : fmt::format("there are: {}", fmt::join(names, ", ")));
    }
    const std::vector<Options::Setting> typed = options_->take_settings();
    try {
      const auto profile = nlohmann::json::parse(read_file(file, 1));
      source = profile.at("source");
      const auto rest = options_->parse(profile.at("options").get<std::vector<std::string>>());
      if (!rest.empty()) throw Error("'{}' is no option", rest.front());
    } catch (const std::exception& failure) {
      throw Error("cannot use the profile {}: {}", file.string(), failure.what());
    }
    for (const Options::Setting& setting : typed) options_->set(setting);
  }
  return arguments.empty() ? source : arguments[0];
}

void Profiles::save(const std::string& source) const {
  if (saved_name_.empty()) return;
  std::vector<std::string> words;
  for (auto [name, text] : options_->settings()) {
    // A calibration is kept, and need not be done again.
    if (name == "profile" || name == "save-profile" || name == "calibrate") continue;
    const Option& option = *std::ranges::find(options_->all(), name, &Option::name);
    // Tomorrow may start in another folder.
    if (option.placeholder.starts_with("FILE") || (name == "model" && !built_in_model(text))) {
      text = absolute(Path(text));
    }
    const std::string start = "--" + name + (option.placeholder.empty() ? "" : "=");
    const std::string added = start + text;
    const bool replaces = !text.empty() && !option.placeholder.ends_with("...");
    std::erase_if(words, [&](const std::string& word) {
      return word == added || (replaces && word.starts_with(start));
    });
    words.push_back(added);
  }
  const bool is_file = kind_of_source(source) == SourceKind::file && exists(Path(source));
  const nlohmann::ordered_json profile{
      {"source", is_file ? absolute(Path(source)).string() : source}, {"options", words}};
  const Path file = profile_file(saved_name_);
  make_folder(file.parent_path());
  permissions(file.parent_path(), std::filesystem::perms::owner_all);  // a URL may hold a password
  try {
    write_file(file, profile.dump(2) + '\n');
  } catch (const nlohmann::json::type_error&) {
    throw Error("cannot save the profile: a name in it is not UTF-8");
  }
  say(fmt::format("saved {}; next time: facedir webcam --profile {}", file.string(), saved_name_));
}

}  // namespace facedir
