#include "cli/help.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "cli/console.hpp"

namespace facedir {
namespace {

constexpr const char* kPurpose = "tell which way a face is pointing";
constexpr const char* kConventions =
    "Left and right are the person's own. Results go to stdout, and diagnostics to stderr.\n"
    "Exit status: 0 done, 1 some input not read or output not written, 2 wrong usage.\n";

// The options stay bound to the command's fields, so the two live together.
struct DeclaredCommand {
  std::unique_ptr<Command> command;
  Options options;

  explicit DeclaredCommand(const CommandInfo& info) : command(info.make()) {
    command->declare(options);
  }
};

std::string roff(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  return "\\&" + boost::replace_all_copy(text, "\n", "\n\\&");
}

std::string manual_page() {
  std::string page = fmt::format(
      ".TH FACEDIR 1 \"\" \"facedir {}\"\n.SH NAME\nfacedir \\- {}\n.SH SYNOPSIS\n"
      ".B facedir\n.I COMMAND\n[\\fIOPTIONS\\fR]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
      FACEDIR_VERSION, kPurpose, roff(kConventions));
  for (const CommandInfo& info : commands()) {
    page += fmt::format(".SS facedir {} {}\n{}\n", info.name, info.arguments, roff(info.summary));
    const DeclaredCommand declared(info);
    for (const Option& option : declared.options.all()) {
      page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff("--" + option.name),
                          option.placeholder, roff(option.help));
    }
    page += fmt::format(".PP\nExample:\n.EX\n{}\n.EE\n", roff(info.example));
  }
  return page;
}

std::string bash_completion() {
  std::string names;
  std::string values;
  std::string options;
  for (const CommandInfo& info : commands()) {
    names += info.name + ' ';
    options += fmt::format("      {}) words='--help", info.name);
    const DeclaredCommand declared(info);
    for (const Option& option : declared.options.all()) {
      options += " --" + option.name;
      if (option.choices.empty()) continue;
      values += fmt::format("    '{} --{}') words='{}' ;;\n", info.name, option.name,
                            fmt::join(option.choices, " "));
    }
    options += "' ;;\n";
  }
  return fmt::format(R"(# shellcheck shell=bash
_facedir() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} words=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    *' --model') words='general classic classic-face' ;;
  esac
  if ((COMP_CWORD == 1)); then
    words='{}--help --version'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}}
complete -o default -F _facedir facedir
)",
                     values, names, options);
}

class Help : public Command {
 public:
  void declare(Options& options) override {
    options.flag("man", manual_, "print the manual page, in roff");
    options.flag("completion", completion_, "print the bash completion script");
  }

  ExitStatus run(const std::vector<std::string>& arguments) override {
    if (manual_ || completion_) {
      print(manual_ ? manual_page() : bash_completion());
    } else {
      print(arguments.empty() ? program_help() : command_help(find_command(arguments[0])));
    }
    return ExitStatus::done;
  }

 private:
  bool manual_ = false;
  bool completion_ = false;
};

}  // namespace

std::string program_help() {
  std::string text = fmt::format("facedir: {}\n\nUsage: facedir COMMAND [OPTIONS]\n\n", kPurpose);
  for (const CommandInfo& info : commands()) {
    text += fmt::format("  {:<10}{}\n", info.name, split(info.summary, '\n').front());
  }
  return text + "\n'facedir COMMAND --help' has the options and an example.\n" + kConventions;
}

std::string command_help(const CommandInfo& command) {
  return fmt::format("Usage: facedir {} {} [OPTIONS]\n\n{}\n\n{}\nExample:\n  {}\n", command.name,
                     command.arguments, command.summary, DeclaredCommand(command).options.table(),
                     boost::replace_all_copy(command.example, "\n", "\n  "));
}

CommandInfo help_command() {
  return {"help",
          "[COMMAND]",
          0,
          1,
          "Describe the program or a command.",
          "facedir help train",
          make_command<Help>};
}

}  // namespace facedir
