#pragma once

#include <string>

#include "report/metrics_output.hpp"
#include "report/plot.hpp"

namespace facedir {

// One page that needs no other file, script or network. Several models are compared first.
std::string html_report(const std::vector<Metrics>& all, const std::vector<Model>& models);

std::vector<NamedHistory> histories_of(const std::vector<Metrics>& all,
                                       const std::vector<Model>& models);

}  // namespace facedir
