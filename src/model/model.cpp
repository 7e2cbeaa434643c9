#include "model/model.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/names.hpp"
#include "image/encoder.hpp"
#include "model/built_in.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

constexpr const char* kModelFormat = "facedir model";

void require_usable(const Model& model) {
  const auto require = [&](const char* name, auto fits) {
    const auto found = model.networks.find(name);
    if (found == model.networks.end() || !fits(found->second.network)) {
      throw Error("its network '{}' is missing or has the wrong shape", name);
    }
  };
  const auto is_classic = [](const Network& network) {
    return network.input == kClassicInput && network.is_fully_connected();
  };
  if (model.kind == ModelKind::whole_frame) require("prototypes", is_classic);
  if (model.kind == ModelKind::whole_frame || model.kind == ModelKind::face_crop) {
    if (std::set(model.classes.begin(), model.classes.end()).size() <
        std::max<std::size_t>(model.classes.size(), 2)) {
      throw Error("it needs at least two classes, each with its own name");
    }
    require("classifier", [&](const Network& network) {
      return is_classic(network) && network.layers.back().units() == std::ssize(model.classes);
    });
    return;
  }
  require("finder", [](const Network& network) {
    double stride = 1;
    for (const Layer& layer : network.layers) {
      if (!layer.is_convolution() || layer.window.size > 2 * layer.window.border + 2) return false;
      if (layer.window.size - 2 * layer.window.border > layer.window.stride) return false;
      stride *= layer.window.stride;
    }
    return network.input.channels == 1 && stride == kFinderStride &&
           network.layers.back().units() == kFinderOutputs;
  });
  if (model.kind == ModelKind::finder) return;
  require("pose", [](const Network& network) {
    return network.input.channels == 1 && network.input.height == network.input.width &&
           network.output_shape() == Shape{1, 1, kPoseOutputs};
  });
  if (!std::ranges::equal(model.classes, names_of(Direction{}))) {
    throw Error("a pose model must have the five directions as its classes");
  }
}

Model read_model(const TensorReader& file) {
  const nlohmann::json& description = file.description();
  Model model;
  model.kind = named<ModelKind>(description.at("kind").get<std::string>());
  description.at("classes").get_to(model.classes);
  description.at("people").get_to(model.people);
  model.pictures = file.numbers("pictures");
  model.min_confidence = description.at("min_confidence");
  if (model.kind == ModelKind::whole_frame) {
    const nlohmann::json& limits = description.at("familiarity");
    model.familiarity = {limits.at("min_likeness"), limits.at("min_brightness"),
                         limits.at("max_brightness")};
  }
  if (description.at("networks").size() > 2) throw Error("it has networks that no model uses");
  for (const auto& [name, entry] : description.at("networks").items()) {
    if (!entry.at("settings").is_object()) throw Error("its training settings are malformed");
    model.networks[name] = {file.network(name, entry), file.history(name, entry),
                            json_text(entry.at("settings"))};
  }
  require_usable(model);
  return model;
}

}  // namespace

const char* encoding_of(ModelKind kind) {
  return std::array{
      "the whole picture: grey, area-averaged to 30 rows of 32, in [0,1]",
      "a square of 1.35 face sizes: grey in [0,1], area-averaged to 30 rows of 32, then "
      "0.5 + 0.2 (x - mean) / (deviation + 0.005), cut to [0,1]",
      "a pyramid of the picture: grey, normalised over 15x15 neighbourhoods",
      "a square of 1.35 face sizes: grey in [0,1], area-averaged to the input size, then "
      "(x - mean) / (deviation + 0.005)"}
      .at(static_cast<std::size_t>(kind));
}

const char* Model::main_name() const {
  if (kind == ModelKind::finder) return "finder";
  return kind == ModelKind::pose ? "pose" : "classifier";
}

std::string serialise(const Model& model) {
  require_usable(model);
  TensorWriter file;
  file.add("pictures", model.pictures);
  nlohmann::json description{{"kind", name_of(model.kind)},
                             {"encoding", encoding_of(model.kind)},
                             {"classes", model.classes},
                             {"people", model.people},
                             {"min_confidence", model.min_confidence}};
  if (model.kind == ModelKind::whole_frame) {
    description["familiarity"] = {{"min_likeness", model.familiarity.min_likeness},
                                  {"min_brightness", model.familiarity.min_brightness},
                                  {"max_brightness", model.familiarity.max_brightness}};
  }
  for (const auto& [name, trained] : model.networks) {
    validate(trained.network);
    nlohmann::json& entry = description["networks"][name];
    entry = file.add(name, trained.network);
    entry.update(file.add(name, trained.history));
    entry["settings"] = nlohmann::json::parse(trained.settings);
  }
  return file.finish(kModelFormat, description);
}

Model parse_model(std::string_view bytes, const std::string& name) {
  try {
    return read_model(TensorReader(bytes, kModelFormat));
  } catch (const Error& failure) {
    throw Error("cannot load the model {}: {}", name, failure.what());
  } catch (const nlohmann::json::exception&) {
    throw Error("cannot load the model {}: the file is damaged: its header is malformed", name);
  }
}

std::optional<Model> built_in_model(std::string_view name) {
  const auto bytes = built_in_bytes(name);
  if (!bytes) return std::nullopt;
  // Summing the bytes would take longer than reading a picture. A test checks these files.
  return read_model(TensorReader(*bytes, kModelFormat, TensorReader::Checksum::skip));
}

}  // namespace facedir
