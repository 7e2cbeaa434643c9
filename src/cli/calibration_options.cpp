#include "cli/calibration_options.hpp"

#include "base/checksum.hpp"
#include "base/passwords.hpp"
#include "cli/console.hpp"
#include "cli/event_options.hpp"
#include "cli/profiles.hpp"
#include "data/output_kinds.hpp"
#include "media/source.hpp"

namespace facedir {
namespace {

// One file for each source, since a centre belongs to a camera's place.
Path usual_file(const std::string& source) {
  const bool is_file = kind_of_source(source) == SourceKind::file;
  const std::string key =
      is_file ? weakly_canonical(absolute(Path(source))).string() : without_password(source);
  return settings_folder() / fmt::format("calibration-{:08x}.json", checksum(key));
}

}  // namespace

void CalibrationOptions::declare(Options& options) {
  options.flag("calibrate", is_asked_, "first learn your centre and range, by timed prompts");
  options.value("calibration", "FILE", file_,
                "where that is kept (default: in ~/.config/facedir, for each source)");
  options.flag("no-calibration", ignores_saved_, "ignore the saved calibration");
  options.custom("centre", "YAW,PITCH[,ROLL]", "take these angles as straight ahead",
                 [this](const std::string& text) { centre_ = parse_centre(text); });
}

std::optional<Calibration> CalibrationOptions::load(const std::string& source, const Model& model) {
  const bool is_named = !file_.empty();
  if (model.kind != ModelKind::pose) {
    if (!is_asked_ && !is_named && !centre_) return std::nullopt;
    throw UsageError("calibration needs angles, as general gives");
  }
  if (!is_named) file_ = usual_file(source);
  require_apart(file_, source);
  std::optional<Calibration> calibration;
  std::error_code ignored;
  if (!is_asked_ && !ignores_saved_ && (is_named || exists(file_, ignored))) {
    calibration = parse_calibration(read_file(file_, 1), file_.string());
    say(fmt::format("using the calibration in {}", file_.string()));
  }
  if (centre_) calibration = {*centre_, calibration.value_or(Calibration{}).range};
  return calibration;
}

void CalibrationOptions::require_savable() const {
  make_folder(absolute(file_).parent_path());
  require_writable(file_);
  require_replaceable(file_, OutputKind::calibration);
}

bool CalibrationOptions::save(const Calibration& calibration) const {
  std::vector<std::string> missing;
  for (std::size_t index = 0; index < calibration.range.size(); ++index) {
    if (!calibration.range.at(index)) missing.push_back(name_of(static_cast<Direction>(index)));
  }
  if (!missing.empty()) {
    say(fmt::format(
        "going on without calibrating {}: a direction needs a turn of 4°, unlike its neighbours'",
        fmt::join(missing, ", ")));
  }
  if (!calibration.has_range()) return false;
  try {
    require_savable();
    write_file(file_, serialise(calibration));
  } catch (const std::runtime_error& failure) {
    say(fmt::format("calibrated for this run alone: {}", failure.what()));
    return false;
  }
  say(fmt::format("calibrated: centre at yaw {:.0f}, pitch {:.0f}; saved in {}",
                  calibration.centre.yaw, calibration.centre.pitch, file_.string()));
  return missing.empty();
}

}  // namespace facedir
