#pragma once

#include <memory>
#include <string>

#include "cli/options.hpp"
#include "face/recogniser.hpp"
#include "media/source.hpp"

// Options that several commands share.

namespace facedir {

constexpr const char* kModelHelp = "general, classic, classic-face or a model file";

struct ModelOptions {
  std::string model = "general";
  Path finder;
  float min_face = 0;
  std::optional<Limits> limits;

  void declare(Options& options);
  void declare_search(Options& options);  // all but --model
  std::unique_ptr<Recogniser> load() const;
};

struct CameraOptions {
  CameraMode mode;
  bool no_window = false;

  void declare(Options& options);

  // Whether to open a window; says so if one was wanted and there is no display.
  bool wants_window() const;

  // Says what a live source has agreed to.
  std::unique_ptr<Source> open(const std::string& name, SourceOptions options) const;
};

}  // namespace facedir
