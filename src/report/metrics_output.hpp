#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "report/html.hpp"
#include "training/metrics.hpp"

namespace facedir {

TextTable headline_table(const Metrics& metrics);
TextTable grouping_table(const Metrics& metrics, const Grouping& grouping);
TextTable false_face_table(const Metrics& metrics);
TextTable confusion_table(const Metrics& metrics);
TextTable comparison_table(const std::vector<Metrics>& all, const std::vector<Model>& models);

std::string aligned(const TextTable& table, bool numbers_right);

std::string metrics_text(const Metrics& metrics);
nlohmann::ordered_json metrics_json(const Metrics& metrics);

}  // namespace facedir
