#pragma once

#include <string>

#include "model/model.hpp"

namespace facedir {

std::string model_text(const Model& model, const std::string& name);
std::string model_json(const Model& model, const std::string& name);

}  // namespace facedir
