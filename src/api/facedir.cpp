#include "api/facedir/facedir.hpp"

#include "base/names.hpp"
#include "data/model_file.hpp"
#include "live/video_pipeline.hpp"
#include "media/picture.hpp"
#include "system/parallel.hpp"
#include "system/pool.hpp"
#include "training/classifier_training.hpp"

namespace facedir {
namespace {

std::vector<Face> to_faces(const std::vector<Detection>& detections) {
  std::vector<Face> faces;
  for (const auto& [id, direction, confidence, scores, box, angles, doubt, is_obscure,
                    expected_error] : detections) {
    faces.push_back({id, direction, confidence, scores,
                     box ? std::optional(to_cv(*box)) : std::nullopt, angles, doubt, is_obscure,
                     expected_error});
  }
  return faces;
}

}  // namespace

struct Detector::State {
  Recogniser recogniser;
  Pool<Recogniser::Scratch> scratches{[] { return std::make_unique<Recogniser::Scratch>(); }};

  State(const std::string& model, float min_face) : recogniser(load_model(model), {min_face}) {}
  std::vector<Face> recognise(const Picture& picture) {
    return to_faces(
        recogniser.recognise(view_of(picture.pixels), *scratches.borrow(), picture.reduction));
  }
};

Detector::Detector(const std::string& model, float min_face)
    : state_(std::make_shared<State>(model, min_face)) {}

const std::vector<std::string>& Detector::classes() const {
  return state_->recogniser.model().classes;
}

std::vector<Face> Detector::detect(const cv::Mat& picture) const {
  return state_->recognise({to_eight_bits(picture)});
}

std::vector<Face> Detector::detect_file(const std::filesystem::path& picture) const {
  return state_->recognise(read_picture(picture, {state_->recogniser.enough_pixels()}));
}

struct VideoTracker::State {
  Detector detector;  // keeps the model alive
  VideoPipeline pipeline;
  VideoUpdate latest;
};

VideoTracker::VideoTracker(const Detector& detector) : VideoTracker(detector, {}) {}
VideoTracker::VideoTracker(const Detector& detector, const VideoTrackerOptions& options)
    : state_(new State{detector, VideoPipeline(detector.state_->recogniser,
                                               {{options.smooth}, options.events})}) {}
VideoTracker::VideoTracker(VideoTracker&& other) noexcept = default;
VideoTracker& VideoTracker::operator=(VideoTracker&& other) noexcept = default;
VideoTracker::~VideoTracker() = default;

std::vector<Face> VideoTracker::update(const cv::Mat& frame, double seconds) {
  state_->latest = {};  // so that a refused frame does not repeat the events before it
  state_->latest = state_->pipeline.update(view_of(to_eight_bits(frame)), seconds);
  return to_faces(state_->latest.faces);
}

void VideoTracker::update_without_frame(double seconds) {
  state_->latest = state_->pipeline.update_without_frame(seconds);
}

const std::vector<Event>& VideoTracker::events() const { return state_->latest.events; }
std::optional<int> VideoTracker::user() const { return state_->latest.user_id; }
const std::vector<Event>& VideoTracker::user_events() const { return state_->latest.user_events; }
bool VideoTracker::recentre() { return state_->pipeline.recentre(); }
void VideoTracker::calibrate() { state_->pipeline.start_calibration(); }

std::string VideoTracker::prompt() const {
  return state_->latest.prompt ? state_->latest.prompt->text : "";
}

TrainSummary train_model(const std::filesystem::path& data, const std::filesystem::path& output,
                         const TrainOptions& options) {
  DataChoices source{
      .data = {data}, .validation = options.validation, .threads = available_threads()};
  if (!options.input.empty()) source.input = named<Input>(options.input);
  RecipeChoices recipe{.rule = named<Rule>(options.learner),
                       .hidden = options.hidden,
                       .epochs = options.epochs,
                       .patience = options.patience,
                       .seed = options.seed};
  if (!options.recipe.empty()) recipe.name = named<RecipeName>(options.recipe);
  check_choices(recipe);
  require_safe_output(output, OutputKind::model, {data, options.validation});

  TrainingObserver observer;
  observer.learning.epoch = [&](const TrainingRun& run) {
    const std::vector<Epoch>& epochs = run.history.epochs;
    return !options.on_epoch ||
           options.on_epoch(static_cast<int>(epochs.size()), epochs.back().training_error);
  };
  const EncodedSet set = prepare_data(source, recipe);
  const Model model = train_classifier(set, source.task, recipe, observer).model;
  save_model(model, output);

  const auto accuracy = [&](Part part) {
    const auto [right, total] = count_right(model, set, part);
    return total > 0 ? std::optional(1.0 * right / total) : std::nullopt;
  };
  const History& history = model.main().history;
  return {model.classes,      name_of(history.stop_reason), static_cast<int>(history.epochs.size()),
          history.best_epoch, accuracy(Part::validation),   accuracy(Part::test)};
}

}  // namespace facedir
