#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "nn/training_loop.hpp"

// The container of models and checkpoints: the safetensors layout, with a description in its
// metadata and a CRC-32 as its last tensor. docs/model-format.md has the details.

namespace facedir {

constexpr int kFormatVersion = 2;
constexpr int kMaxModelMegabytes = 256;

class TensorWriter {
 public:
  void add(const std::string& name, const Matrix& matrix);  // as bfloat16, if that loses nothing
  void add(const std::string& name, const std::vector<std::uint64_t>& numbers);

  // These add the arrays under `name`, and return the rest for the description.
  nlohmann::json add(const std::string& name, const Network& network);
  nlohmann::json add(const std::string& name, const History& history);

  // `format` says what kind of file this is, such as "facedir model".
  std::string finish(const std::string& format, const nlohmann::json& description);

 private:
  void add(const std::string& name, const char* type, const nlohmann::json& shape,
           std::string_view bytes);

  nlohmann::json header_ = nlohmann::json::object();
  std::string data_;
};

// Trusts nothing in the file. Throws Error, or nlohmann's exceptions for a malformed description.
class TensorReader {
 public:
  enum class Checksum { verify, skip };

  // `bytes` must outlive the reader.
  TensorReader(std::string_view bytes, const std::string& format,
               Checksum check = Checksum::verify);

  int version() const { return version_; }
  const nlohmann::json& description() const { return description_; }
  Matrix matrix(const std::string& name) const;
  std::vector<std::uint64_t> numbers(const std::string& name) const;
  Network network(const std::string& name, const nlohmann::json& description) const;
  History history(const std::string& name, const nlohmann::json& description) const;

 private:
  std::string_view bytes_of(const std::string& name, const char* type) const;

  int version_ = 0;
  nlohmann::json header_;
  nlohmann::json description_;
  std::string_view data_;
};

// Throws unless it is one.
int whole_number(const nlohmann::json& value);

// A network's input and layers, without the weights.
nlohmann::json describe(const Network& network);

// The double that prints as this float does: 0.3, not 0.30000001192092896.
double tidy(float value);

// JSON text in which bytes that are not UTF-8, as in some file names, become U+FFFD.
template <typename Json>
std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace facedir
