#include <fmt/format.h>
#include <fmt/ranges.h>

#include <opencv2/ml.hpp>

#include "harness.hpp"
#include "image/encoder.hpp"
#include "media/opencv_bridge.hpp"
#include "model/tensor_file.hpp"
#include "nn/descent.hpp"
#include "nn/forward.hpp"
#include "nn/incremental_learner.hpp"
#include "peers/fann_book.hpp"
#include "training/encoded_set.hpp"

namespace facedir::bench {
namespace {

Examples examples_of(const std::string& source) {
  const EncodedSet set = encode_set(load_dataset(source), kFrameEncoding, 1);
  const std::vector<std::string> classes = set.data.classes();
  Examples examples{set.inputs, Matrix::Constant(set.inputs.rows(), 4, 0.1F)};
  for (int row = 0; row < examples.size(); ++row) {
    examples.targets(
        row, std::ranges::find(classes, set.data.samples[row].label) - classes.begin()) = 0.9F;
  }
  return examples;
}

std::string fann_file(const std::string& list) {
  const Examples examples = examples_of(course_list(list));
  std::string text = fmt::format("{} 960 4\n", examples.size());
  for (int row = 0; row < examples.size(); ++row) {
    text += fmt::format("{:.4f}\n{}\n", fmt::join(Row(examples.inputs.row(row)), " "),
                        fmt::join(Row(examples.targets.row(row)), " "));
  }
  const Path path = work_folder() / (list + ".fann");
  write_file(path, text);
  return path;
}

// FANN keeps each unit's weights together, with the bias last.
Network copy_of(const fann* peer) {
  Network network{kClassicInput, {}};
  network.add(30, Activation::sigmoid).add(4, Activation::sigmoid);
  const float* next = peer->weights;
  for (Layer& layer : network.layers) {
    for (int unit = 0; unit < layer.units(); ++unit) {
      for (int input = 0; input < layer.inputs(); ++input) layer.weights(input, unit) = *next++;
      layer.bias(unit) = *next++;
    }
  }
  return network;
}

void fann_epoch(fann* peer, Examples& examples) {
  for (int row = 0; row < examples.size(); ++row) {
    fann_train(peer, examples.inputs.row(row).data(), examples.targets.row(row).data());
  }
}

cv::Ptr<cv::ml::ANN_MLP> train_ann_mlp(Examples& examples, int epochs) {
  using cv::ml::ANN_MLP;
  cv::Ptr<ANN_MLP> peer = ANN_MLP::create();
  peer->setLayerSizes(std::vector{960, 30, 4});
  peer->setActivationFunction(ANN_MLP::SIGMOID_SYM, 1, 1);
  peer->setTrainMethod(ANN_MLP::BACKPROP, 0.03, 0.3);
  peer->setTermCriteria({cv::TermCriteria::COUNT, epochs, 0});
  peer->train(cv::ml::TrainData::create(as_mat(examples.inputs), cv::ml::ROW_SAMPLE,
                                        as_mat(examples.targets)),
              ANN_MLP::NO_INPUT_SCALE | ANN_MLP::NO_OUTPUT_SCALE);
  return peer;
}

void check_against_fann(Examples examples) {
  fann* peer = make_fann_book();
  IncrementalLearner learner(copy_of(peer), examples, {}, {});
  learner.run_epoch();
  fann_epoch(peer, examples);
  const Network ours = learner.network();
  const Network theirs = copy_of(peer);
  fann_destroy(peer);
  float gap = 0;
  for (const int layer : {0, 1}) {
    gap = std::max(
        gap, (ours.layers[layer].weights - theirs.layers[layer].weights).cwiseAbs().maxCoeff());
  }
  print_figure("largest difference from FANN's weights after an epoch, same start and order",
               fmt::format("{:.1e}", gap));
}

void time_in_process() {
  Examples many = examples_of(small_pictures(20000));
  fann* peer = make_fann_book();
  const Network start = copy_of(peer);
  const auto per_example = [&](int passes, const std::function<void()>& work) {
    return time_of(1, work) / passes / many.size();
  };
  cv::Ptr<cv::ml::ANN_MLP> mlp;
  const double training = per_example(10, [&] { fit(start, many, {}, {}, {.epochs = 10}); });
  print_comparison("an update, among 20,000 examples", training, "FANN",
                   per_example(1, [&] { fann_epoch(peer, many); }));
  print_comparison("", training, "ANN_MLP", per_example(2, [&] { mlp = train_ann_mlp(many, 2); }));

  const ForwardPass pass(start, Precision::fast);
  ForwardPass::Scratch scratch;
  Matrix few = many.inputs.topRows(240);
  cv::Mat outputs;
  const auto each = [&](const std::function<void(int)>& work) {
    return time_of(51,
                   [&] {
                     for (int row = 0; row < few.rows(); ++row) work(row);
                   }) /
           static_cast<double>(few.rows());
  };
  const double single =
      each([&](int row) { pass.run(few.row(row).data(), kClassicInput, 1, scratch); });
  const double fann_single = each([&](int row) { fann_run(peer, few.row(row).data()); });
  print_comparison("a forward pass", single, "FANN", fann_single);
  print_comparison("", single, "ANN_MLP",
                   each([&](int row) { mlp->predict(as_mat(few).row(row), outputs); }));
  const double batched = time_of(51, [&] { pass.run(few); }) / 240;
  print_comparison("a forward pass, in batches", batched, "FANN", fann_single);
  print_comparison("", batched, "ANN_MLP",
                   time_of(21, [&] { mlp->predict(as_mat(few), outputs); }) / 240);
  fann_destroy(peer);
}

Words train_on_lists(const Words& options) {
  Words command{"facedir",
                "train",
                course_list("train"),
                "--validation",
                course_list("test1"),
                "--input",
                "frame",
                "--threads",
                "1",
                "--output",
                work_folder() / "model"};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

}  // namespace

void textbook_section() {
  print_heading("The 960-30-4 network, one thread");
  const double ours =
      process_time(7, train_on_lists({"--recipe", "book", "--epochs", "1000", "--patience", "0"}));
  print_comparison("1,000 book epochs with validation, whole process", ours, "FANN",
                   process_time(1, {peer_program("fann_train").value(), fann_file("train"),
                                    fann_file("test1")}));
  Examples training = examples_of(course_list("train"));
  print_comparison("", ours, "ANN_MLP, training call alone",
                   time_of(1, [&] { train_ann_mlp(training, 1000); }));
  time_in_process();
  print_figure("peak memory in training",
               fmt::format("{:.0f} MB", peak_megabytes(train_on_lists({}))));
  check_against_fann(training);
}

void learners_section() {
  fmt::print(
      "\n### Learners\n\n| options | whole process | test list | 5 folds by person |\n| --- | --- "
      "| --- | --- |\n");
  const Path tree = Path(course_list("train")).parent_path().parent_path() / "faces";
  const auto accuracy = [](Words command) {
    command.insert(command.end(), {"--model", work_folder() / "model", "--format", "json"});
    return fmt::format("{:.1f}%",
                       100 * nlohmann::json::parse(output_of(command))["accuracy"].get<double>());
  };
  for (const Words& options : std::vector<Words>{{"--learner", "perceptron"},
                                                 {"--learner", "delta"},
                                                 {"--learner", "delta", "--batch", "epoch"},
                                                 {"--recipe", "book", "--hidden", "3"},
                                                 {"--recipe", "book"},
                                                 {"--recipe", "book", "--hidden", "64,16"},
                                                 {"--recipe", "book", "--batch", "16"},
                                                 {"--recipe", "book", "--batch", "epoch"},
                                                 {"--recipe", "book", "--loss", "cross-entropy"},
                                                 {"--recipe", "book", "--weight-decay", "0.0001"},
                                                 {"--recipe", "book", "--prune"},
                                                 {"--recipe", "default"}}) {
    const double time = process_time(1, train_on_lists(options));
    fmt::print("| `{}` | {} | {} | {} |\n", fmt::join(options, " "), shown(time),
               accuracy({"facedir", "eval", course_list("test2")}),
               exists(tree) ? accuracy({"facedir", "eval", tree, "--folds", "5"}) : "skipped");
    std::fflush(stdout);
  }
}

}  // namespace facedir::bench
