#include "report/rows.hpp"

#include <cmath>
#include <utility>

#include "base/names.hpp"
#include "base/text.hpp"
#include "media/opencv_bridge.hpp"
#include "model/tensor_file.hpp"
#include "report/csv.hpp"

namespace facedir {
namespace {

const char* status_of(const Result& result, const Detection* face) {
  if (face != nullptr) return face->is_certain() ? "ok" : "uncertain";
  return result.error.empty() ? "no_face" : "error";
}

const std::string& message_of(const Result& result, const Detection* face) {
  return face != nullptr ? face->doubt : result.error;
}

}  // namespace

double rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale + 0.0;  // the sum turns -0 into 0
}

std::string category_of(const Result& result) {
  const Detection* face = result.faces.empty() ? nullptr : &result.faces.front();
  return face != nullptr && face->is_certain() ? face->direction : status_of(result, face);
}

RowWriter::RowWriter(Format format, std::string model_name, std::vector<std::string> classes)
    : format_(format), model_name_(std::move(model_name)), classes_(std::move(classes)) {}

std::string RowWriter::header() const {
  if (format_ != Format::csv) return event_header();
  std::string text = "source,frame,time,face,status,direction,confidence,";
  for (const std::string& name : classes_) text += csv_cell("score_" + name) + ',';
  return text + "x,y,width,height,yaw,pitch,roll,message\n";
}

std::string RowWriter::event_header(bool has_source) const {
  if (format_ == Format::text) return printable("model: " + model_name_) + '\n';
  if (format_ != Format::csv) return "";
  return has_source ? "time,face,event,direction,source\n" : "time,face,event,direction\n";
}

std::string RowWriter::rows(const Result& result) const {
  const auto write = std::array{&RowWriter::text_row, &RowWriter::csv_row, &RowWriter::json_row}.at(
      static_cast<std::size_t>(format_));
  if (result.faces.empty()) return (this->*write)(result, nullptr) + '\n';
  std::string text;
  for (const Detection& face : result.faces) text += (this->*write)(result, &face) + '\n';
  return text;
}

std::string RowWriter::text_row(const Result& result, const Detection* face) const {
  std::string text = result.source;
  if (const auto& at = result.moment)
    text += fmt::format(" frame {} ({:.3f} s)", at->frame, at->time);
  if (result.place) text += fmt::format(" picture {}", *result.place);
  if (face == nullptr) {
    return printable(text + (result.error.empty() ? ": no face" : ": error: " + result.error));
  }
  if (face->box && (result.moment || result.faces.size() > 1)) {
    text += fmt::format(" face {}", face->id);
  }
  text += fmt::format(": {}{}  confidence {:.2f}  [", face->direction,
                      face->is_certain() ? "" : "?", face->confidence);
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    text += fmt::format("{}{} {:.2f}", index > 0 ? ", " : "", classes_[index], face->scores[index]);
  }
  text += ']';
  if (const auto& angles = face->angles) {
    text += fmt::format("  yaw {} pitch {} roll {}", std::lround(angles->yaw),
                        std::lround(angles->pitch), std::lround(angles->roll));
  }
  if (face->box) {
    const cv::Rect box = to_cv(*face->box);
    text += fmt::format("  box {},{} {}x{}", box.x, box.y, box.width, box.height);
  }
  return printable(face->is_certain() ? text : text + "  uncertain: " + face->doubt);
}

std::string RowWriter::csv_row(const Result& result, const Detection* face) const {
  std::string text = csv_path(result.source);
  const auto& at = result.moment;
  text += at ? fmt::format(",{},{:.4f},", at->frame, at->time)
             : fmt::format(",{},,", result.place ? std::to_string(*result.place) : "");
  if (face == nullptr) {
    text += fmt::format(",{},,,{}", status_of(result, face), std::string(classes_.size(), ','));
  } else {
    text += fmt::format("{},{},{},{:.6f},{:.6f},", face->id, status_of(result, face),
                        csv_cell(face->direction), face->confidence, fmt::join(face->scores, ","));
  }
  const auto box = face != nullptr ? face->box : std::nullopt;
  text += box ? fmt::format("{:.1f},{:.1f},{:.1f},{:.1f},", box->x, box->y, box->width, box->height)
              : ",,,,";
  const auto angles = face != nullptr ? face->angles : std::nullopt;
  text += angles ? fmt::format("{:.2f},{:.2f},{:.2f},", angles->yaw, angles->pitch, angles->roll)
                 : ",,,";
  return text + csv_cell(message_of(result, face));
}

std::string RowWriter::json_row(const Result& result, const Detection* face) const {
  nlohmann::ordered_json row;
  for (const char* key : {"source", "frame", "time", "face", "status", "direction", "confidence",
                          "scores", "box", "yaw", "pitch", "roll", "message"}) {
    row[key] = nullptr;
  }
  row["source"] = result.source;
  row["status"] = status_of(result, face);
  if (!message_of(result, face).empty()) row["message"] = message_of(result, face);
  if (result.place) row["frame"] = *result.place;
  if (result.moment) {
    row["frame"] = result.moment->frame;
    row["time"] = rounded(result.moment->time, 4);
  }
  if (face == nullptr) return json_text(row);
  row["face"] = face->id;
  row["direction"] = face->direction;
  row["confidence"] = rounded(face->confidence, 6);
  for (std::size_t index = 0; index < classes_.size(); ++index) {
    row["scores"][classes_[index]] = rounded(face->scores[index], 6);
  }
  if (const auto& box = face->box) {
    for (const float value : {box->x, box->y, box->width, box->height}) {
      row["box"].push_back(rounded(value, 1));
    }
  }
  if (const auto& angles = face->angles) {
    row["yaw"] = rounded(angles->yaw, 2);
    row["pitch"] = rounded(angles->pitch, 2);
    row["roll"] = rounded(angles->roll, 2);
  }
  return json_text(row);
}

std::string RowWriter::row(const Event& event, const std::optional<std::string>& source) const {
  const std::string kind = name_of(event.kind);
  if (format_ == Format::text) {
    return printable(fmt::format("{}{:.3f} face {} {} {}", source ? *source + ' ' : "", event.time,
                                 event.face, kind, event.direction)) +
           '\n';
  }
  if (format_ == Format::csv) {
    return fmt::format("{:.4f},{},{},{}{}\n", event.time, event.face, kind,
                       csv_cell(event.direction), source ? ',' + csv_path(*source) : "");
  }
  nlohmann::ordered_json entry{{"time", rounded(event.time, 4)},
                               {"face", event.face},
                               {"event", kind},
                               {"direction", event.direction}};
  if (source) entry["source"] = *source;
  return json_text(entry) + '\n';
}

}  // namespace facedir
