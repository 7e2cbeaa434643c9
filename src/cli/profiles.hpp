#pragma once

#include <string>

#include "cli/options.hpp"

namespace facedir {

// ~/.config/facedir, or its like under $XDG_CONFIG_HOME.
Path settings_folder();

// A source and options of `webcam`, kept under a name.
class Profiles {
 public:
  // `options` must outlive this.
  void declare(Options& options);

  // Sets the options of the profile that was asked for, under those of the command line. Returns
  // the source: the one given, or else the profile's, or else camera 0.
  std::string load(const std::vector<std::string>& arguments);

  // If that was asked for.
  void save(const std::string& source) const;

 private:
  Options* options_ = nullptr;
  std::string loaded_name_;
  std::string saved_name_;
};

}  // namespace facedir
