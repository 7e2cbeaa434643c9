#include "data/model_file.hpp"

#include "base/error.hpp"
#include "model/tensor_file.hpp"

namespace facedir {

Model load_model(const std::string& name) {
  if (auto model = built_in_model(name)) return std::move(*model);
  std::error_code ignored;
  if (!std::filesystem::exists(name, ignored)) {
    throw Error(
        "there is no model file {}; the built-in models are general, classic and classic-face",
        name);
  }
  return parse_model(read_file(name, kMaxModelMegabytes), name);
}

}  // namespace facedir
