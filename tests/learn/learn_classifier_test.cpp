#include "learn/learn_classifier.hpp"

#include "face/recogniser.hpp"
#include "learn/input_encoder.hpp"
#include "learn/preconditioner.hpp"
#include "learn/takes.hpp"
#include "nn/forward.hpp"
#include "support/canvas.hpp"
#include "support/core.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("learn");

TEST_CASE("the last fifth of each take is kept for validation") {
  const auto numbered = [](int count) -> Matrix {
    return Eigen::VectorXf::LinSpaced(count, 1, static_cast<float>(count)).replicate(1, 960);
  };
  const TrainingSet set =
      divide_takes({{"Rest", numbered(10)}, {"wink", numbered(5)}, {"rest", numbered(1)}});
  CHECK(set.classes == std::vector<std::string>{"rest", "wink"});
  CHECK(set.validation.labels == std::vector{0, 0, 1});
  CHECK(set.validation.inputs.col(959) == Eigen::Vector3f(9, 10, 5));
  CHECK(set.training.inputs.rows() == 13);
}

// Samples `first` to `last` of each class.
LabelledInputs encode_samples(const TrainingSet& set, int first, int last) {
  const InputEncoder encoder(set.encoding);
  InputEncoder::Scratch scratch;
  LabelledInputs result{Matrix(std::ssize(set.classes) * (last - first + 1), 960), {}};
  for (int label = 0; label < std::ssize(set.classes); ++label) {
    for (int number = first; number <= last; ++number) {
      result.inputs.row(std::ssize(result.labels)) =
          encoder.encode(small_sample(set.classes[label], number), {std::nullopt}, scratch)
              .at(0)
              .value();
      result.labels.push_back(label);
    }
  }
  return result;
}

TEST_CASE("pictures in memory become model bytes that read new pictures") {
  for (const Input input : {Input::frame, Input::face}) {
    TrainingSet set{.encoding = encoding_for(input), .classes = {"left", "right", "up"}};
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

TEST_CASE("the preconditioner folds into the first layer and out again, and keeps its sums") {
  Random random(3);
  const Matrix inputs = random_matrix(5, 960, random);
  Network plain{kClassicInput, {}};
  randomise(plain.add(3, Activation::linear), 0.05F, random);
  const Preconditioner change(inputs, 0.9F);
  Matrix changed = inputs;
  for (auto input : changed.rowwise()) change.apply(input.data());
  Network other = plain;
  change.unfold(other.layers[0]);
  CHECK(largest_gap(ForwardPass(other).run(changed), ForwardPass(plain).run(inputs)) < 1e-3);
  change.fold(other.layers[0]);
  CHECK(largest_difference(other, plain) < 1e-4);
}

TEST_CASE("an interrupt during pruning keeps the network as far as it has come") {
  TrainingSet set{.classes = {"left", "right"}};
  set.training = encode_samples(set, 1, 5);
  set.validation = encode_samples(set, 6, 7);
  int asked = 0;
  const Model model = learn_classifier(set, {.epochs = 30, .prune = true},
                                       {.stops_pruning = [&] { return ++asked > 3; }})
                          .model;
  CHECK(model.main().history.stop_reason == StopReason::interrupted);
  CHECK(model.main().network.widths() == std::vector{960, 27, 2});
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
