#pragma once

#include <string>

#include "report/metrics_output.hpp"

namespace facedir {

// One page that needs no other file, script or network.
std::string html_report(const Metrics& metrics, const Model& model);

}  // namespace facedir
