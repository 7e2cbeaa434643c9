#include "cli/calibrator.hpp"

#include <cstdlib>

#include "base/checksum.hpp"
#include "cli/console.hpp"
#include "media/source.hpp"

namespace facedir {
namespace {

constexpr std::array kPromptOrder{Direction::straight, Direction::left, Direction::right,
                                  Direction::up, Direction::down};

// One file for each source, since a centre belongs to a camera's place.
Path usual_file(const std::string& source) {
  const char* settings = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  const Path folder = settings != nullptr && *settings != 0
                          ? Path(settings)
                          : Path(home != nullptr ? home : ".") / ".config";
  const bool is_file = kind_of_source(source) == Capture::Kind::file;
  const std::string key = is_file ? weakly_canonical(absolute(Path(source))).string() : source;
  return folder / "facedir" / fmt::format("calibration-{:08x}.json", checksum(key));
}

}  // namespace

void Calibrator::declare(Options& options) {
  options.flag("calibrate", is_asked_, "first learn your centre and range, by timed prompts");
  options.value("calibration", "FILE", file_,
                "where that is kept (default: in ~/.config/facedir, for each source)");
  options.flag("no-calibration", ignores_saved_, "ignore the saved calibration");
  options.custom("centre", "YAW,PITCH[,ROLL]", "take these angles as straight ahead",
                 [this](const std::string& text) {
                   std::vector<std::string> parts = split(text, ',');
                   if (parts.size() == 2) parts.emplace_back("0");
                   if (parts.size() != 3) throw Error("'{}' is not YAW,PITCH", text);
                   const auto angle = [&](int index) {
                     return parse_value<float>(parts[index], {-90, 90});
                   };
                   centre_ = {angle(0), angle(1), angle(2)};
                 });
}

void Calibrator::prepare(const std::string& source, const Model& model, Tracker& tracker) {
  const bool is_named = !file_.empty();
  if (model.kind != ModelKind::pose) {
    if (is_asked_ || is_named || centre_)
      throw UsageError("calibration needs angles, as general gives");
    return;
  }
  if (!is_named) file_ = usual_file(source);
  require_apart(file_, source);
  std::optional<Calibration>& calibration = tracker.options().calibration;
  std::error_code ignored;
  if (is_asked_) {
    start();
  } else if (!ignores_saved_ && (is_named || exists(file_, ignored))) {
    calibration = parse_calibration(read_file(file_, 1), file_.string());
    say(fmt::format("using the calibration in {}", file_.string()));
  }
  if (centre_) calibration = {*centre_, calibration.value_or(Calibration{}).range};
}

void Calibrator::start() {
  make_folder(absolute(file_).parent_path());
  require_writable(file_);
  held_ = {};
  prompts_.emplace(
      std::vector<std::string>{"look at the middle of the screen", "turn left, as far as is easy",
                               "turn right, as far as is easy", "look up, as far as is easy",
                               "look down, as far as is easy"},
      2, 1);
}

std::optional<Prompts::Step> Calibrator::advance(Tracker& tracker, const Detection* face,
                                                 double time) {
  if (!prompts_) return std::nullopt;
  std::optional<Prompts::Step> step = prompts_->at(time);
  if (!step) {
    prompts_.reset();
    const Calibration learned = learn_calibration(held_);
    tracker.options().calibration = learned;
    write_file(file_, serialise(learned));
    say(fmt::format("calibrated: centre at yaw {:.0f}, pitch {:.0f}; saved in {}",
                    learned.centre.yaw, learned.centre.pitch, file_.string()));
  } else if (step->is_holding && face != nullptr) {
    held_.at(static_cast<std::size_t>(kPromptOrder.at(step->pose)))
        .push_back(tracker.measured_pose(face->id));
  }
  return step;
}

void Calibrator::recentre(Tracker& tracker, const Detection& face) {
  std::optional<Calibration>& calibration = tracker.options().calibration;
  calibration = {to_angles(tracker.measured_pose(face.id)),
                 calibration.value_or(Calibration{}).range};
}

}  // namespace facedir
