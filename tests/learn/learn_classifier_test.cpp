#include "learn/learn_classifier.hpp"

#include "face/recogniser.hpp"
#include "learn/input_encoder.hpp"
#include "support/canvas.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("learn");

// Samples `first` to `last` of each class.
LabelledInputs encode_samples(const TrainingSet& set, int first, int last) {
  const InputEncoder encoder(set.input);
  InputEncoder::Scratch scratch;
  LabelledInputs result{Matrix(std::ssize(set.classes) * (last - first + 1), 960), {}};
  for (int label = 0; label < std::ssize(set.classes); ++label) {
    for (int number = first; number <= last; ++number) {
      result.inputs.row(std::ssize(result.labels)) =
          encoder.encode(small_sample(set.classes[label], number), std::nullopt, scratch).value();
      result.labels.push_back(label);
    }
  }
  return result;
}

TEST_CASE("pictures in memory become model bytes that read new pictures") {
  for (const Input input : {Input::frame, Input::face}) {
    TrainingSet set{.input = input, .classes = {"left", "right", "up"}};
    set.training = encode_samples(set, 1, 5);
    set.validation = encode_samples(set, 6, 7);
    const std::string bytes = serialise(learn_classifier(set, {.epochs = 120}).model);
    const Recogniser recogniser(parse_model(bytes, "learned"));
    CHECK(recogniser.model().main().network.widths() == std::vector{960, 30, 3});
    Recogniser::Scratch scratch;
    for (const std::string& name : set.classes) {
      for (const int number : {8, 9, 10}) {
        CHECK(recogniser.recognise(small_sample(name, number), scratch).at(0).direction == name);
      }
    }
  }
}

TEST_CASE("labels that do not fit their inputs are refused") {
  const auto fault = [](const std::vector<int>& labels, int columns) {
    return error_of([&] {
      learn_classifier({.classes = {"a", "b"}, .training = {Matrix::Zero(2, columns), labels}}, {});
    });
  };
  for (const std::string& message : {fault({0}, 960), fault({0, 2}, 960), fault({0, 1}, 959)}) {
    CHECK_HAS(message, "960 inputs and one of the 2 classes");
  }
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
