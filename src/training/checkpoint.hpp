#pragma once

#include <string>

#include "nn/batch_learner.hpp"
#include "system/files.hpp"

namespace facedir {

// All that is needed to go on exactly where a run stopped. `identity` describes the run's settings
// and data; a checkpoint of another run is refused.
void save_checkpoint(const Path& path, const std::string& identity, BatchLearner& learner,
                     const TrainingRun& run);
TrainingRun load_checkpoint(const Path& path, const std::string& identity, BatchLearner& learner);

}  // namespace facedir
