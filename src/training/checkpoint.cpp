#include "training/checkpoint.hpp"

#include "base/error.hpp"
#include "model/tensor_file.hpp"

namespace facedir {
namespace {

constexpr const char* kCheckpointFormat = "facedir checkpoint";

}  // namespace

void save_checkpoint(const Path& path, const std::string& identity, BatchLearner& learner,
                     const TrainingRun& run) {
  TensorWriter file;
  int index = 0;
  for (const Matrix* matrix : learner.state()) file.add(fmt::format("state.{}", index++), *matrix);
  const nlohmann::json description{{"identity", identity},
                                   {"best", file.add("best", run.best())},
                                   {"run", file.add("run", run.history)}};
  write_file(path, file.finish(kCheckpointFormat, description));
}

TrainingRun load_checkpoint(const Path& path, const std::string& identity, BatchLearner& learner) {
  const std::string bytes = read_file(path, kMaxModelMegabytes);
  try {
    const TensorReader file(bytes, kCheckpointFormat);
    const nlohmann::json& description = file.description();
    if (description.at("identity") != identity) {
      throw Error("it is from a run with other data or settings: {}",
                  description.at("identity").get<std::string>());
    }
    int index = 0;
    for (Matrix* matrix : learner.state()) {
      const Matrix saved = file.matrix(fmt::format("state.{}", index++));
      if (saved.rows() != matrix->rows() || saved.cols() != matrix->cols()) {
        throw Error("it is from a network with other layers");
      }
      *matrix = saved;
    }
    TrainingRun run{file.history("run", description.at("run")),
                    [best = file.network("best", description.at("best"))] { return best; }};
    learner.resume(static_cast<int>(run.history.epochs.size()));
    return run;
  } catch (const std::exception& failure) {
    throw Error("cannot resume from {}: {}", path.string(), failure.what());
  }
}

}  // namespace facedir
