
#include "model/model.hpp"
#include "base/checksum.hpp"
#include "data/model_file.hpp"
#include "nn/forward.hpp"
#include "nn/quantise.hpp"
#include "support/support.hpp"
#include "training/finder_recipe.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("model");

TEST_CASE("the checksum is CRC-32") { CHECK(checksum("123456789") == 0xcbf43926); }

std::string load_error(const std::string& bytes) {
  return error_of([&] { parse_model(bytes, "m.model"); });
}

// As a program that knew the format might have written it.
std::string edited(std::string bytes, const std::string& from, const std::string& to) {
  REQUIRE(has(bytes, from));
  bytes.replace(bytes.find(from), from.size(), to).resize(bytes.size() - 4);
  const std::uint32_t sum = checksum(bytes);
  return bytes.append(reinterpret_cast<const char*>(&sum), sizeof sum);
}

TEST_CASE("saving a loaded model loses nothing") {
  for (const char* name : {"classic", "general"}) {
    const Model model = load_model(name);
    const Model again = parse_model(serialise(model), name);
    CHECK(serialise(again) == serialise(model));
    const Path file = project_folder() / "models" / (std::string(name) + ".model");
    CHECK(serialise(load_model(file)) == serialise(model));  // with its checksum verified
    CHECK(largest_difference(model.main().network, again.main().network) == 0);
    CHECK(again.main().history.epochs.size() > 10);
  }
  CHECK(load_model("classic").main().network.widths() == std::vector{960, 30, 4});
  CHECK(file_size(project_folder() / "models/general.model") < 3'000'000);
}

TEST_CASE("a model carries its graph, quantisation, encoding, thresholds and fingerprints") {
  Model model = load_model("general");
  Network& network = model.networks["finder"].network = finder_network();
  Random random(29);
  randomise(network, 0.1F, random);
  quantise(network, random_matrix(1, network.input.size(), random), 8);
  model.networks["pose"].encoding = {1.7F, Normalisation::local};
  model.search.face = 1.25F;
  model.pyramid.step = 0.4F;
  model.fingerprint_scheme = "longer";
  model.fingerprint_words = 2;
  model.pictures = {1, 2, 3, 4};
  const Model again = parse_model(serialise(model), "m");
  const Matrix input = random_matrix(1, network.input.size(), random);
  CHECK(ForwardPass(again.networks.at("finder").network, Precision::fast).run(input) ==
        ForwardPass(network, Precision::fast).run(input));
  CHECK(again.networks.at("finder").network.find_output("box16")->first == 1);
  CHECK(again.main().encoding.margin == 1.7F);
  CHECK(again.main().encoding.normalisation == Normalisation::local);
  CHECK(again.search.face == 1.25F);
  CHECK(again.pyramid.step == 0.4F);
  CHECK(again.fingerprint_scheme == "longer");
  CHECK(again.pictures == model.pictures);
  model.pyramid.step = 1;
  CHECK_HAS(error_of([&] { serialise(model); }), "pyramid setting step");
}

TEST_CASE("the shipped files are whole") {
  for (const std::string name : {"classic", "general"}) {
    CHECK(serialise(load_model(project_folder() / "models" / (name + ".model"))) ==
          serialise(load_model(name)));
  }
}

TEST_CASE("every cut and every changed byte is noticed") {
  const std::string bytes = serialise(load_model("classic"));
  Random random(14);
  for (int trial = 0; trial < 60; ++trial) {
    const std::size_t at = 1 + random.below(trial % 2 == 0 ? 2500 : bytes.size() - 1);
    CHECK_HAS(load_error(bytes.substr(0, at)), "cut off");
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 + random.below(255)));
    CHECK_HAS(load_error(damaged), "cannot load the model m.model");
  }
}

TEST_CASE("each fault of a model file is named") {
  const std::string bytes = serialise(load_model("classic"));
  CHECK_HAS(load_error(""), "empty");
  CHECK_HAS(load_error("a text that is no model"), "not a facedir model");
  CHECK_HAS(load_error(bytes + "x"), "too long");
  CHECK_HAS(load_error(std::string(bytes).replace(9000, 4, "oops")), "checksum");
  CHECK_HAS(load_error(edited(bytes, R"("version":"2")", R"("version":"3")")), "newer facedir");
  CHECK_HAS(load_error(edited(bytes, "[960,30]", "[999,99]")), "shape");
  CHECK_HAS(load_error(edited(bytes, "[30,32,1]", "[30,33,1]")), "does not fit");
  CHECK_HAS(load_error(edited(bytes, R"(\"right\")", R"(\"left\" )")), "its own name");
  Model broken = load_model("classic");
  broken.networks["classifier"].network.layers[0].weights(0, 0) = NAN;
  CHECK_HAS(error_of([&] { serialise(broken); }), "not finite");
}

// These files must never be replaced: they stand for what users have saved.
TEST_CASE("version 1 files of every kind still open, whole, and answer as they did") {
  const Path folder = project_folder() / "tests/fixtures";
  const nlohmann::json expected = nlohmann::json::parse(contents(folder / "version1.json"));
  REQUIRE(expected.size() == 4);
  for (const auto& entry : expected.items()) {
    const std::string& name = entry.key();
    const nlohmann::json& facts = entry.value();
    CAPTURE(name);
    CHECK(load_model(folder / name).format_version == 1);
    const Model model = parse_model(serialise(load_model(folder / name)), "saved again");
    CHECK(model.classes == facts["classes"].get<Words>());
    CHECK(model.main().history.epochs.size() == facts["epochs_run"]);
    CHECK(model.pictures.size() == facts["pictures_seen"]);
    CHECK(nlohmann::json::parse(model.main().settings) == facts["training"]);
    for (const auto& [network_name, trained] : model.networks) {
      Matrix input(1, trained.network.input.size());
      for (int index = 0; index < input.size(); ++index)
        input(index) = static_cast<float>(index * 37 % 101) / 100;
      const Matrix outputs = ForwardPass(trained.network).run(input);
      const auto values = facts["outputs"].at(network_name).get<std::vector<double>>();
      for (int index = 0; index < std::ssize(values); ++index) {
        CHECK(outputs(index) == doctest::Approx(values[index]).epsilon(1e-4));
      }
    }
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
