#include "cli/command.hpp"
#include "data/model_file.hpp"
#include "data/output_kinds.hpp"
#include "modules/modules.hpp"

namespace facedir {
namespace {

class Export : public Command {
 public:
  void declare(Options& options) override {
    options.value("onnx", "FILE", output_, "where to save it (required)");
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    if (output_.empty()) throw UsageError("export needs --onnx FILE");
    require_apart(output_, arguments[0]);
    require_replaceable(output_, OutputKind::onnx);
    write_file(output_, onnx_module().convert(load_model(arguments[0])));
    return ExitStatus::done;
  }

 private:
  Path output_;
};

}  // namespace

CommandInfo export_command() {
  return {"export",
          "M --onnx FILE",
          1,
          1,
          "Save a model's network as ONNX.\n"
          "For general that is the pose network. Classes and preprocessing are in the metadata.",
          "facedir export classic --onnx classic.onnx",
          make_command<Export>};
}

}  // namespace facedir
