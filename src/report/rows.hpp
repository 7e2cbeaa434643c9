#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "face/detection.hpp"
#include "live/events.hpp"
#include "media/capture.hpp"

namespace facedir {

enum class Format { text, csv, jsonl };
constexpr auto names_of(Format /*tag*/) { return std::array{"text", "csv", "jsonl"}; }

// The answer for one picture or frame.
struct Result {
  std::string source;
  std::optional<Moment> moment;
  std::vector<Detection> faces;
  std::string error;
  std::optional<int> place;  // from 0, among several pictures that came as one input
};

// "left" or the like if the largest face is certain; otherwise "uncertain", "no_face" or "error".
std::string category_of(const Result& result);

class RowWriter {
 public:
  RowWriter(Format format, std::string model_name, std::vector<std::string> classes);

  std::string header() const;

  // One for each face, or one that says why there is none.
  std::string rows(const Result& result) const;

  // With a source, that is one more column.
  std::string event_header(bool has_source = false) const;
  std::string row(const Event& event, const std::optional<std::string>& source = {}) const;

 private:
  std::string text_row(const Result& result, const Detection* face) const;
  std::string csv_row(const Result& result, const Detection* face) const;
  std::string json_row(const Result& result, const Detection* face) const;

  Format format_;
  std::string model_name_;
  std::vector<std::string> classes_;
};

// As a double with this many decimals, for JSON.
double rounded(double value, int decimals);

}  // namespace facedir
