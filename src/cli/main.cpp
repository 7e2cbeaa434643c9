#include <algorithm>
#include <csignal>
#include <iostream>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "system/heap.hpp"

namespace facedir {

const std::vector<CommandInfo>& commands() {
  static const std::vector<CommandInfo> table{
      classify_command(), webcam_command(),  train_command(),  eval_command(),
      collect_command(),  inspect_command(), export_command(), help_command()};
  return table;
}

const CommandInfo& find_command(const std::string& name) {
  std::vector<std::string> names{"--help", "--version"};
  for (const CommandInfo& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw UsageError("there is no command '{}'{}", name, suggestion(name, names));
}

namespace {

ExitStatus run_command(const CommandInfo& info, const std::vector<std::string>& words) {
  const auto options_end = std::ranges::find(words, "--");
  if (std::any_of(words.begin(), options_end,
                  [](const std::string& word) { return word == "--help" || word == "-h"; })) {
    print(command_help(info));
    return ExitStatus::done;
  }
  const std::unique_ptr<Command> command = info.make();
  Options options;
  command->declare(options);
  const std::vector<std::string> arguments = options.parse(words);
  if (arguments.size() < info.min_arguments) {
    throw UsageError("{} needs {}", info.name, split(info.arguments, ' ').front());
  }
  if (arguments.size() > info.max_arguments) {
    throw UsageError("{} has no use for '{}'", info.name, arguments[info.max_arguments]);
  }
  return command->run(arguments);
}

ExitStatus run_program(const std::vector<std::string>& words) {
  std::string topic;
  try {
    if (words.empty()) {
      std::cerr << program_help();
      return ExitStatus::wrong_usage;
    }
    if (words[0] == "--version" || words[0] == "--help" || words[0] == "-h") {
      print(words[0] == "--version" ? "facedir " FACEDIR_VERSION "\n" : program_help());
      return ExitStatus::done;
    }
    const CommandInfo& info = find_command(words[0]);
    topic = info.name + ' ';
    // The work is shared out by picture, which beats OpenCV's own threads; and its complaints
    // about a file would only repeat ours.
    cv::setNumThreads(0);
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    std::cerr.setstate(std::ios::failbit);
    return run_command(info, {words.begin() + 1, words.end()});
  } catch (const UsageError& failure) {
    say(fmt::format("facedir: {}", failure.what()));
    say(fmt::format("See 'facedir {}--help'.", topic));
    return ExitStatus::wrong_usage;
  } catch (const std::bad_alloc&) {
    say("facedir: out of memory");
  } catch (const std::exception& failure) {
    say(fmt::format("facedir: {}", failure.what()));
  }
  return ExitStatus::failed;
}

}  // namespace
}  // namespace facedir

int main(int count, char** words) {
  facedir::prepare_heap();
  // A closed pipe or a full quota must unwind like any other error, so that held keys are released
  // and drafts removed.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  setenv("QT_QPA_PLATFORM", "xcb", 1);  // the display that is checked for before a window opens
  const facedir::ExitStatus status = facedir::run_program({words + 1, words + count});
  facedir::failure_of([] { facedir::print(""); });  // the rows before an error
  return static_cast<int>(status);
}
