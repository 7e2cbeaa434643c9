#pragma once

#include <optional>
#include <string>

#include "cli/options.hpp"
#include "live/calibration.hpp"
#include "model/model.hpp"

namespace facedir {

// The calibration options of `webcam`, and the file that they name.
class CalibrationOptions {
 public:
  void declare(Options& options);

  // The saved or stated calibration for this source. Call it before the others.
  std::optional<Calibration> load(const std::string& source, const Model& model);

  bool wants_prompts() const { return is_asked_; }
  void require_savable() const;

  // Says what was learned, and saves it if that is any direction. Returns whether all went well.
  bool save(const Calibration& calibration) const;

 private:
  bool is_asked_ = false;
  bool ignores_saved_ = false;
  Path file_;
  std::optional<Angles> centre_;
};

}  // namespace facedir
