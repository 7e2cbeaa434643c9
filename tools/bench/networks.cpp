#include <fmt/format.h>

#include <facedir/facedir.hpp>
#include <opencv2/imgproc.hpp>

#include "base/names.hpp"
#include "data/dataset.hpp"
#include "data/model_file.hpp"
#include "harness.hpp"
#include "media/picture.hpp"
#include "model/model.hpp"
#include "nn/batch_learner.hpp"
#include "nn/forward.hpp"
#include "nn/instructions.hpp"

namespace facedir::bench {
namespace {

// Multiply-adds a second of such values on one core, with nothing to load or store.
template <typename Value>
double processor_limit() {
  constexpr int kSteps = 20'000'000;
  constexpr int kChains = 12;
  double limit = 0;
  with_processor([&]<typename Isa>(Isa /*isa*/) {
    using Factor = std::conditional_t<kMultiplies<Isa, Value>, Value, std::int16_t>;
    using Sums =
        std::conditional_t<std::is_integral_v<Factor>, typename Isa::Ints, typename Isa::Floats>;
    volatile int unknown = 0;
    const auto run_chains = [&](Isa /*isa*/) {
      Sums sums[kChains];
#pragma GCC unroll 12
      for (Sums& sum : sums) sum = __builtin_convertvector(typename Isa::Ints{} + unknown, Sums);
      for (int step = 0, word = unknown; step < kSteps; ++step) {
#pragma GCC unroll 12
        for (Sums& sum : sums) {
          if constexpr (std::is_integral_v<Factor>) {
            // By itself, since the product of two constants would be taken out of the loop.
            Instructions<Isa>::dot(Factor{}, sum, word, Sums(sum));
          } else {
            sum += sum * static_cast<float>(word);
          }
        }
      }
      Sums total{};
#pragma GCC unroll 12
      for (const Sums& sum : sums) total += sum;
      unknown = static_cast<int>(total[0] + total[Isa::kLanes - 1]);
    };
    limit = 4.0 / sizeof(Factor) * kSteps * kChains * Isa::kLanes /
            time_of(5, [&] { Isa::run(run_chains); });
  });
  return limit;
}

Seconds runtime_time(const std::vector<std::optional<std::string>>& files) {
  Words command{peer_program("runtime_models").value_or("")};
  for (const auto& file : files) command.push_back(file.value_or(""));
  return std::ranges::count(command, "") > 0 ? Seconds() : std::stod(output_of(command));
}

void time_pose_pass(const Network& network) {
  const ForwardPass pass(network, Precision::fast);
  ForwardPass::Scratch scratch;
  const Row input = Row::Random(network.input.size());
  const double ours = time_of(2001, [&] { pass.run(input.data(), network.input, 1, scratch); });
  const std::string exported = work_folder() / "pose.onnx";
  output_of({"facedir", "export", "general", "--onnx", exported});
  print_comparison("the pose network, one face", ours, "ONNX Runtime on the export",
                   runtime_time({exported}));
  for (const auto& [name, limit] : {std::pair{"floats", processor_limit<float>()},
                                    {"whole numbers", processor_limit<std::uint8_t>()}}) {
    print_comparison(
        "", ours,
        fmt::format("the limit for {} with {}, {:.0f} G multiply-adds/s", name,
                    name_of(std::min(instruction_set(), InstructionSet::avx512)), limit / 1e9),
        static_cast<double>(network.multiply_adds()) / limit);
  }
}

void time_training_step(const Network& network) {
  constexpr int kBatch = 128;
  const Matrix inputs = Matrix::Random(kBatch, network.input.size());
  Problem problem{.epoch_size = kBatch, .target_size = network.output_size()};
  problem.example = [&](std::int64_t number, float* input, float* target) {
    std::copy_n(inputs.row(number % kBatch).data(), inputs.cols(), input);
    std::copy_n(input, problem.target_size, target);
  };
  problem.objective = [](const Matrix& outputs, const Matrix& targets, Matrix& deltas) {
    deltas = targets - outputs;
    return deltas.squaredNorm() / 2;
  };
  BatchLearner learner(network, problem,
                       {.batch_size = kBatch,
                        .optimiser = Optimiser::adam,
                        .step = {1e-3F, 0.9F, 0.01F},
                        .normalise = true,
                        .mixed_precision = true});
  const double ours = time_of(21, [&] { learner.run_epoch(); }) / kBatch;
  Seconds torch;
  if (const Path python = FACEDIR_CONDA "/bin/python";
      !std::string(FACEDIR_CONDA).empty() && exists(python)) {
    const std::string description =
        output_of({"facedir", "inspect", "general", "--format", "json"});
    torch = std::stod(
        output_of({python, FACEDIR_SOURCE "/tools/bench/peers/torch_step.py", description}));
  }
  print_comparison("its training step with AdamW, per example", ours, "PyTorch", torch);
}

std::vector<cv::Mat> scenes(cv::Size size) {
  std::vector<cv::Mat> pictures;
  for (int number = 0; number < 20; ++number) pictures.push_back(scene(size, number));
  return pictures;
}

// Every tenth picture of Pointing'04's test people, in all their poses, if that set is there.
std::vector<cv::Mat> small_portraits() {
  std::vector<cv::Mat> pictures;
  if (!exists(data_folder() / "pointing04")) return pictures;
  int count = 0;
  const Dataset rows = load_dataset(data_folder() / "faces.csv").only(Part::test);
  for (const Sample& row : rows.samples) {
    if (row.set != "pointing04" || count++ % 10 != 0) continue;
    cv::resize(read_picture(row.path, {.colour = true}).pixels, pictures.emplace_back(), {160, 120},
               0, 0, cv::INTER_AREA);
  }
  return pictures;
}

void time_library() {
  const std::string peer_name = "YuNet 2023 at 160x128 and one FSA-Net, ONNX Runtime";
  const Seconds peer =
      runtime_time({peer_model("yunet_s_dynamic.onnx"), peer_model("fsanet-1x1-iter-688590.onnx")});
  const auto time_stills = [](const Detector& detector, const std::vector<cv::Mat>& pictures) {
    return time_of(15,
                   [&] {
                     for (const cv::Mat& picture : pictures) detector.detect(picture);
                   }) /
           static_cast<double>(pictures.size());
  };
  const Detector general;
  const std::vector<cv::Mat> small = scenes({160, 120});
  print_comparison("`Detector::detect`, 160x120", time_stills(general, small), peer_name, peer);
  if (const std::vector<cv::Mat> real = small_portraits(); !real.empty()) {
    print_comparison("the same on real portraits", time_stills(general, real), peer_name, peer);
  }
  print_figure("`Detector::detect`, 640x480, faces down to 16 pixels",
               shown(time_stills(general, scenes({640, 480}))));
  print_figure("`Detector::detect` with `classic`, 160x120",
               shown(time_stills(Detector("classic"), small)));

  const cv::Mat wide = scene({700, 480}, 1);
  VideoTracker tracker(general);
  int frame = 0;
  const double tracking = time_of(5, [&] {
    for (int step = 0; step < 300; ++step, ++frame) {
      tracker.update(wide.colRange(std::abs(frame % 120 - 60), std::abs(frame % 120 - 60) + 640),
                     frame / 30.0);
    }
  });
  print_comparison("`VideoTracker::update`, 640x480 from a camera that pans, searches included",
                   tracking / 300, peer_name, peer);
  if (const std::optional<Path> frames = webcam_frames()) {
    print_comparison("the same on a real webcam clip", time_tracker(*frames), peer_name, peer);
  }
}

}  // namespace

void networks_section() {
  print_heading("The general model and the library, one thread");
  const Network network = load_model("general").main().network;
  time_pose_pass(network);
  time_training_step(network);
  time_library();
}

}  // namespace facedir::bench
