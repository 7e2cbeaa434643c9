#include "model/model.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "model/built_in.hpp"
#include "model/tensor_file.hpp"
#include "model/version_1.hpp"

namespace facedir {
namespace {

constexpr const char* kModelFormat = "facedir model";

template <typename Group>
struct Setting {
  const char* name;
  float Group::*field;
  float low;
  float high;
};

constexpr float kAny = 1e6F;
constexpr std::array<Setting<Familiarity>, 3> kFamiliarity{
    {{"min_likeness", &Familiarity::min_likeness, -kAny, kAny},
     {"min_brightness", &Familiarity::min_brightness, -kAny, kAny},
     {"max_brightness", &Familiarity::max_brightness, -kAny, kAny}}};
constexpr std::array<Setting<Pyramid>, 4> kPyramid{
    {{"smallest_face", &Pyramid::smallest_face, 8, 32},
     {"step", &Pyramid::step, 0.1F, 0.8F},
     {"small_step", &Pyramid::small_step, 0.1F, 0.8F},
     {"alignment", &Pyramid::alignment, 1, 64}}};
constexpr std::array<Setting<SearchThresholds>, 14> kSearch{
    {{"min_face", &SearchThresholds::min_face, 0.005F, 1},
     {"candidate", &SearchThresholds::candidate, -kAny, kAny},
     {"further", &SearchThresholds::further, -kAny, kAny},
     {"finder_weight", &SearchThresholds::finder_weight, 0, kAny},
     {"face", &SearchThresholds::face, -kAny, kAny},
     {"smallness", &SearchThresholds::smallness, 0, kAny},
     {"turned", &SearchThresholds::turned, 0, kAny},
     {"allowance", &SearchThresholds::allowance, 0, kAny},
     {"sure", &SearchThresholds::sure, -kAny, kAny},
     {"keep", &SearchThresholds::keep, -kAny, kAny},
     {"firm", &SearchThresholds::firm, -kAny, kAny},
     {"obscure_score", &SearchThresholds::obscure_score, -kAny, kAny},
     {"obscure_error", &SearchThresholds::obscure_error, 0, kAny},
     {"boundary_share", &SearchThresholds::boundary_share, 0, kAny}}};

// Calls `visit(key, values, settings)` for each group of numbers that such a model has.
template <typename AnyModel, typename Visit>
void each_group(AnyModel& model, Visit visit) {
  if (model.kind == ModelKind::whole_frame) visit("familiarity", model.familiarity, kFamiliarity);
  if (model.kind == ModelKind::finder || model.kind == ModelKind::pose) {
    visit("pyramid", model.pyramid, kPyramid);
  }
  if (model.kind == ModelKind::pose) visit("search", model.search, kSearch);
}

bool has_outputs(const Network& network, Node head, const std::vector<Output>& outputs) {
  return std::ranges::all_of(outputs, [&](const Output& output) {
    const auto place = network.find_output(output.name);
    return place && place->node == head && place->size == output.size;
  });
}

// Every window must fit a picture of any size.
bool is_finder(const Network& network) {
  const auto fits_any_picture = [](const Layer& layer) {
    const auto [size, stride, border] = layer.window;
    return layer.is_convolution() && size - 2 * border <= stride;
  };
  const auto is_finder_head = [&](Node head) {
    return network.stride(head) <= 64 &&
           has_outputs(network, head, finder_outputs(network.stride(head)));
  };
  return network.input.channels == 1 && std::ranges::all_of(network.layers, fits_any_picture) &&
         std::ranges::all_of(network.heads(), is_finder_head);
}

void require_usable(const Model& model) {
  each_group(model, [](const char* key, const auto& values, const auto& settings) {
    for (const auto& [name, field, low, high] : settings) {
      if (values.*field >= low && values.*field <= high) continue;
      throw Error("its {} setting {} is not from {} to {}", key, name, low, high);
    }
  });
  for (const auto& [name, trained] : model.networks) {
    const bool needs_crop = name == "pose" || model.kind == ModelKind::face_crop;
    const float margin = trained.encoding.margin;
    if (needs_crop ? margin >= 0.5F && margin <= 4 : margin == 0) continue;
    throw Error("its network '{}' cannot have a margin of {}", name, margin);
  }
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
  require("finder", is_finder);
  if (model.kind == ModelKind::finder) return;
  require("pose", [](const Network& network) {
    return network.input.channels == 1 && network.input.height == network.input.width &&
           network.input.width <= 1024 && network.shapes().back().pixels() == 1 &&
           has_outputs(network, network.last(), pose_outputs());
  });
  if (!std::ranges::equal(model.classes, names_of(Direction{}))) {
    throw Error("a pose model must have the five directions as its classes");
  }
}

Model read_model(const TensorReader& file) {
  const nlohmann::json description =
      file.version() == 1 ? from_version_1(file.description()) : file.description();
  Model model;
  model.format_version = file.version();
  model.kind = named<ModelKind>(description.at("kind").get<std::string>());
  description.at("classes").get_to(model.classes);
  description.at("people").get_to(model.people);
  model.pictures = file.numbers("pictures");
  model.min_confidence = description.at("min_confidence");
  description.at("fingerprints").at("scheme").get_to(model.fingerprint_scheme);
  model.fingerprint_words = whole_number(description.at("fingerprints").at("words"));
  if (model.fingerprint_words == 0 || model.pictures.size() % model.fingerprint_words != 0) {
    throw Error("its fingerprints are malformed");
  }
  each_group(model, [&](const char* key, auto& values, const auto& settings) {
    for (const auto& setting : settings)
      values.*setting.field = description.at(key).at(setting.name);
  });
  if (description.at("networks").size() > 2) throw Error("it has networks that no model uses");
  for (const auto& [name, entry] : description.at("networks").items()) {
    if (!entry.at("settings").is_object()) throw Error("its training settings are malformed");
    const nlohmann::json& encoding = entry.at("encoding");
    model.networks[name] = {file.network(name, entry),
                            file.history(name, entry),
                            json_text(entry.at("settings")),
                            {encoding.at("margin"),
                             named<Normalisation>(encoding.at("normalisation").get<std::string>()),
                             encoding.at("unit_range")},
                            entry.at("mirror_symmetric"),
                            entry.at("any_roll")};
  }
  require_usable(model);
  return model;
}

}  // namespace

std::string standard_label(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower == "rest" || from_name<Direction>(lower) ? lower : name;
}

void record_what_was_seen(Model& model, std::vector<std::string> people,
                          std::vector<std::uint64_t> pictures, const Model* base) {
  const auto merged = [](auto& items, const auto& more) {
    items.insert(items.end(), more.begin(), more.end());
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    return std::move(items);
  };
  const Model none;
  const Model& before = base != nullptr ? *base : none;
  std::erase(people, "");
  model.people = merged(people, before.people);
  model.pictures =
      merged(pictures, (before.fingerprint_scheme == kFingerprintScheme ? before : none).pictures);
  model.fingerprint_scheme = kFingerprintScheme;
  model.fingerprint_words = 1;
}

std::string encoding_of(const Model& model) {
  const TrainedNetwork& main = model.main();
  if (model.kind != ModelKind::finder) return describe(main.encoding, main.network.input);
  return "a pyramid of " + describe(main.encoding, {});
}

const char* Model::main_name() const {
  if (kind == ModelKind::finder) return "finder";
  return kind == ModelKind::pose ? "pose" : "classifier";
}

std::string serialise(const Model& model) {
  require_usable(model);
  TensorWriter file;
  file.add("pictures", model.pictures);
  nlohmann::json description{
      {"kind", name_of(model.kind)},
      {"fingerprints", {{"scheme", model.fingerprint_scheme}, {"words", model.fingerprint_words}}},
      {"classes", model.classes},
      {"people", model.people},
      {"min_confidence", model.min_confidence}};
  each_group(model, [&](const char* key, const auto& values, const auto& settings) {
    for (const auto& setting : settings)
      description[key][setting.name] = tidy(values.*setting.field);
  });
  for (const auto& [name, trained] : model.networks) {
    validate(trained.network);
    nlohmann::json& entry = description["networks"][name];
    entry = file.add(name, trained.network);
    entry.update(file.add(name, trained.history));
    const auto [margin, normalisation, is_unit_range] = trained.encoding;
    entry.update({{"settings", nlohmann::json::parse(trained.settings)},
                  {"encoding",
                   {{"margin", tidy(margin)},
                    {"normalisation", name_of(normalisation)},
                    {"unit_range", is_unit_range}}},
                  {"mirror_symmetric", trained.is_mirror_symmetric},
                  {"any_roll", trained.knows_any_roll}});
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
