#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace facedir {

enum class ExitStatus { done = 0, failed = 1, wrong_usage = 2 };

// How a description or a set of figures is printed.
enum class Document { text, json };
constexpr auto names_of(Document /*tag*/) { return std::array{"text", "json"}; }

// The message of what `work` throws, if it does.
template <typename Work>
std::optional<std::string> failure_of(const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception& failure) {
    return failure.what();
  }
}

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Options& options) = 0;
  virtual ExitStatus run(const std::vector<std::string>& arguments) = 0;
};

struct CommandInfo {
  std::string name;
  std::string arguments;  // as shown in the usage line
  std::size_t min_arguments;
  std::size_t max_arguments;
  std::string summary;
  std::string example;
  std::unique_ptr<Command> (*make)();
};

template <typename Kind>
std::unique_ptr<Command> make_command() {
  return std::make_unique<Kind>();
}

CommandInfo classify_command();
CommandInfo train_command();
CommandInfo eval_command();
CommandInfo webcam_command();
CommandInfo collect_command();
CommandInfo inspect_command();
CommandInfo export_command();
CommandInfo help_command();

const std::vector<CommandInfo>& commands();

// Throws UsageError, with a suggestion, for an unknown name.
const CommandInfo& find_command(const std::string& name);

}  // namespace facedir
