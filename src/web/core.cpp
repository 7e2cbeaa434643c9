// The core as the page's worker calls it: a request and its answer are JSON, and pixels, crops and
// model files travel in one buffer, the payload. page/types.d.ts describes each request.

#include <functional>
#include <map>
#include <memory>

#include "base/names.hpp"
#include "face/hidden_units.hpp"
#include "learn/takes.hpp"
#include "live/video_pipeline.hpp"
#include "model/tensor_file.hpp"
#include "report/palette.hpp"

namespace facedir {
namespace {

using nlohmann::json;
using EpochListener = void (*)(double training_error, double validation_error);

json numbers_of(const Matrix& values) {
  return std::vector(values.data(), values.data() + values.size());
}

// From [0,1] to 0 to 255.
json levels_of(const Matrix& values) {
  const Eigen::VectorXi levels =
      (values.reshaped<Eigen::RowMajor>() * 255).array().round().cast<int>();
  return std::vector(levels.begin(), levels.end());
}

json describe(const Detection& face) {
  json result{{"id", face.id},
              {"direction", face.direction},
              {"confidence", face.confidence},
              {"scores", face.scores},
              {"doubt", face.doubt}};
  if (const auto& box = face.box) result["box"] = {box->x, box->y, box->width, box->height};
  if (const auto& angles = face.angles) {
    const Eigen::Vector3f toward = facing(to_rotation(*angles));
    result["angles"] = {angles->yaw, angles->pitch, angles->roll};
    result["toward"] = {toward.x(), toward.y()};
  }
  return result;
}

class Core {
 public:
  std::string payload;
  EpochListener on_epoch = nullptr;

  json call(const json& request) {
    static const std::map<std::string, json (Core::*)(const json&)> kMethods{
        {"use", &Core::use},       {"detect", &Core::detect}, {"restart", &Core::restart},
        {"record", &Core::record}, {"track", &Core::track},   {"train", &Core::train}};
    return std::invoke(kMethods.at(request.at("method")), this, request);
  }

 private:
  // If the model is refused, the one before it stays.
  json use(const json& request) {
    const std::string name = request.at("name");
    auto next = std::make_unique<Recogniser>(request.at("isFile") ? parse_model(payload, name)
                                                                  : built_in_model(name).value());
    restart({});
    recogniser_ = std::move(next);
    scratch_ = {};
    hidden_.reset();
    const Model& model = recogniser_->model();
    json result{{"classes", model.classes},
                {"enoughPixels", recogniser_->enough_pixels()},
                {"maxMegabytes", kMaxModelMegabytes}};
    for (const std::string& label : model.classes) {
      result["colours"].push_back(fmt::format("#{:06x}", colour_of(label)));
    }
    if (model.gives_angles()) return result;
    hidden_.emplace(model);
    result["hidden"] = {{"count", hidden_->count()}, {"weights", json::array()}};
    for (const Matrix& unit : hidden_->weights()) {
      result["hidden"]["weights"].push_back(levels_of(unit));
    }
    return result;
  }

  json detect(const json& request) {
    const ImageView picture = pixels(request);
    const std::vector<Detection> faces = recogniser_->recognise(picture, scratch_);
    json result = answer(picture, faces);
    if (request.at("crops") && !faces.empty()) result["crop"] = crop_of(picture, faces.front());
    return result;
  }

  json restart(const json& /*request*/) {
    pipeline_.reset();
    prompts_.reset();
    return json::object();
  }

  // The next frames bring prompts and crops.
  json record(const json& request) {
    prompts_.emplace(std::vector<std::string>{request.at("label")}, Prompts::kRecordingLead,
                     Prompts::kRecordingHold);
    return json::object();
  }

  json track(const json& request) {
    if (!pipeline_) {
      VideoOptions options;
      if (recogniser_->model().gives_angles()) options.events.gestures = all_gestures();
      pipeline_.emplace(*recogniser_, options);
    }
    const ImageView frame = pixels(request);
    const VideoUpdate& update = pipeline_->update(frame, request.at("seconds"));
    const std::vector<Detection>& faces = update.steady_faces;
    json result = answer(frame, faces);
    for (const auto& [time, face, kind, direction] : update.events) {
      result["events"].push_back(
          {{"face", face}, {"kind", name_of(kind)}, {"direction", direction}});
    }
    const auto step = prompts_ ? prompts_->at(update.clock) : std::nullopt;
    if (!step) return result;
    result["prompt"] = {{"isHolding", step->is_holding}, {"progress", step->progress}};
    if (step->is_holding && !faces.empty() && !update.is_repeat &&
        prompts_->keeps_frame(update.clock)) {
      result["crop"] = crop_of(frame, faces.front());
    }
    return result;
  }

  // The payload is the takes' crops, and becomes the model file.
  json train(const json& request) {
    std::vector<Take> takes;
    std::string_view rest = payload;
    for (const json& take : request.at("takes")) {
      Matrix crops(take.at("count").get<int>(), kClassicInput.size());
      rest.remove_prefix(
          rest.copy(reinterpret_cast<char*>(crops.data()), crops.size() * sizeof(float)));
      takes.push_back({take.at("label"), std::move(crops)});
    }
    LearningObserver observer;
    observer.epoch = [&](const TrainingRun& run) {
      const Epoch& epoch = run.history.epochs.back();
      on_epoch(epoch.training_error, epoch.validation.value_or(Score{}).error);
      return true;
    };
    const Model model = learn_classifier(divide_takes(takes), {}, observer).model;
    payload = serialise(model);
    const History& history = model.main().history;
    return {{"payloadSize", payload.size()},
            {"bestEpoch", history.best_epoch},
            {"stoppedEarly", history.stop_reason == StopReason::patience},
            {"accuracy", history.best_score().value_or(Score{}).accuracy}};
  }

  ImageView pixels(const json& request) const {
    const int width = request.at("width");
    return {reinterpret_cast<const std::uint8_t*>(payload.data()), width, request.at("height"),
            std::ptrdiff_t{4} * width, PixelFormat::rgba};
  }

  static json crop_of(const ImageView& picture, const Detection& face) {
    return numbers_of(encode_crop(picture, face.box.value(), kCropEncoding));
  }

  json answer(const ImageView& picture, const std::vector<Detection>& faces) const {
    json result{{"faces", json::array()}, {"events", json::array()}};
    for (const Detection& face : faces) result["faces"].push_back(describe(face));
    if (!hidden_ || faces.empty()) return result;
    const Matrix input = recogniser_->network_input(picture, faces.front());
    result["activity"] = {{"input", levels_of(input)},
                          {"hidden", numbers_of(hidden_->outputs(input))}};
    return result;
  }

  std::unique_ptr<Recogniser> recogniser_;
  Recogniser::Scratch scratch_;
  std::optional<HiddenUnits> hidden_;
  std::optional<VideoPipeline> pipeline_;
  std::optional<Prompts> prompts_;
};

Core core;

}  // namespace
}  // namespace facedir

extern "C" {

// Null if there is no room for `size` bytes. It keeps what it held, as far as that fits.
char* facedir_payload(std::size_t size) try {
  facedir::core.payload.resize(size);
  return facedir::core.payload.data();
} catch (const std::exception&) {
  return nullptr;
}

void facedir_on_epoch(facedir::EpochListener listener) { facedir::core.on_epoch = listener; }

// The answer lasts until the next call. A failure is {"error": message}.
const char* facedir_call(const char* request) {
  static std::string answer;
  try {
    answer = facedir::json_text(facedir::core.call(nlohmann::json::parse(request)));
  } catch (const std::exception& failure) {
    answer = facedir::json_text(nlohmann::json{{"error", failure.what()}});
  }
  return answer.c_str();
}
}
