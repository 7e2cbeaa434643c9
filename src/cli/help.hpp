#pragma once

#include <string>

#include "cli/command.hpp"

namespace facedir {

std::string program_help();
std::string command_help(const CommandInfo& command);

}  // namespace facedir
