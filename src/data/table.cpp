#include "data/table.hpp"

#include <csv.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <cmath>
#include <map>
#include <span>

#include "base/error.hpp"
#include "base/names.hpp"
#include "data/listed_paths.hpp"

namespace facedir {
namespace {

using Cells = std::vector<std::string>;

// Every line becomes a row, blank ones too, so that messages can count them as a spreadsheet does.
std::vector<Cells> split_cells(std::string_view text, char delimiter) {
  struct Grid {
    std::vector<Cells> rows{1};
    int last_ending = 0;
  } grid;
  const auto on_cell = [](void* cell, std::size_t size, void* state) {
    const std::string content(static_cast<const char*>(size > 0 ? cell : ""), size);
    static_cast<Grid*>(state)->rows.back().push_back(boost::trim_copy(content));
  };
  const auto on_row = [](int ending, void* state) {
    auto& [rows, last_ending] = *static_cast<Grid*>(state);
    if (ending != '\n' || last_ending != '\r' || !rows.back().empty()) rows.emplace_back();
    last_ending = ending;
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, delimiter);
  csv_set_space_func(&parser, [](unsigned char letter) { return static_cast<int>(letter == ' '); });
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &grid);
  csv_fini(&parser, on_cell, on_row, &grid);
  csv_free(&parser);
  return std::move(grid.rows);
}

std::size_t path_column(const Cells& header) {
  return std::ranges::find(header, "path", [](const auto& cell) { return lower_case(cell); }) -
         header.begin();
}

bool is_header(const Cells& cells) { return path_column(cells) < cells.size(); }

std::vector<std::string> first_paths(std::span<const Cells> rows) {
  const std::size_t column = path_column(rows[0]);
  std::vector<std::string> paths;
  for (const Cells& row : rows.subspan(1, std::min(rows.size() - 1, PathFinder::kEnoughPaths))) {
    if (column < row.size()) paths.push_back(row[column]);
  }
  return paths;
}

// The one that cuts the header into the most columns.
char find_delimiter(std::string_view text) {
  char best = ',';
  std::size_t most = 0;
  for (const char delimiter : {',', ';', '\t'}) {
    const std::vector<Cells> start = split_cells(text.substr(0, 4096), delimiter);
    const auto header = std::ranges::find_if(start, is_header);
    if (header != start.end() && header->size() > most) {
      most = header->size();
      best = delimiter;
    }
  }
  return best;
}

class RowReader {
 public:
  // The header comes first.
  RowReader(std::span<const Cells> rows, const Path& file)
      : width_(rows[0].size()), finder_(file, first_paths(rows)) {
    const Cells& header = rows[0];
    for (std::size_t index = 0; index < header.size(); ++index) {
      if (!columns_.emplace(lower_case(header[index]), index).second && !header[index].empty()) {
        throw Error("there are two columns named '{}'", header[index]);
      }
    }
  }

  Sample read(Cells cells) {
    cells_ = std::move(cells);
    while (cells_.size() > width_ && cells_.back().empty()) cells_.pop_back();
    if (cells_.size() > width_) throw Error("it has more cells than the header has names");
    cells_.resize(width_);
    const std::string path = text("path");
    if (path.empty()) throw Error("it has no path");
    Sample sample;
    sample.path = finder_.find(path);
    sample.label = text("direction");
    sample.person = text("person");
    if (const auto slash = path.find_first_of("/\\"); slash != std::string::npos) {
      sample.set = lower_case(path.substr(0, slash));
    }
    if (!text("split").empty()) sample.part = named<Part>(lower_case(text("split")));
    const std::array box{number("x"), number("y"), number("width"), number("height")};
    if (const auto missing = std::ranges::count(box, std::optional<float>()); missing < 4) {
      if (missing > 0) throw Error("its box needs all of x, y, width and height");
      sample.box = Box{*box[0], *box[1], *box[2], *box[3]};
      if (sample.box->width < 1 || sample.box->height < 1) throw Error("its box has no area");
    }
    const std::array angles{number("yaw"), number("pitch"), number("roll")};
    if (angles[0] || angles[1] || angles[2]) {
      sample.angles = {angles[0].value_or(NAN), angles[1].value_or(NAN), angles[2].value_or(NAN)};
    }
    sample.group = text("group");
    sample.age = text("age");
    sample.is_ignored = flag("ignore");
    sample.is_covered = flag("covered");
    // A table that could mark faces to ignore has them all, and one that labels nothing has none.
    sample.is_exhaustive =
        columns_.contains("ignore") ||
        std::ranges::none_of(Cells{"direction", "person", "x", "yaw", "pitch", "roll"},
                             [&](const std::string& name) { return columns_.contains(name); });
    return sample;
  }

 private:
  std::string text(const std::string& column) const {
    const auto found = columns_.find(column);
    return found == columns_.end() ? "" : cells_[found->second];
  }

  bool flag(const std::string& column) const {
    const std::string cell = lower_case(text(column));
    if (cell == "true" || cell == "false") return cell == "true";
    return number(column).value_or(0) != 0;
  }

  std::optional<float> number(const std::string& column) const {
    std::string cell = lower_case(text(column));
    if (cell.empty() || cell == "na" || cell == "n/a" || cell == "nan") return std::nullopt;
    std::replace(cell.begin(), cell.end(), ',', '.');
    boost::replace_first(cell, "\u2212", "-");  // a typeset minus
    const char* end = cell.data() + cell.size();
    float value = 0;
    const auto result = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, value);
    if (result.ec != std::errc() || result.ptr != end || !(std::abs(value) < 1e6F)) {
      throw Error("{} is '{}', which is not a plain number", column, text(column));
    }
    return value;
  }

  std::map<std::string, std::size_t> columns_;
  std::size_t width_;
  PathFinder finder_;
  Cells cells_;
};

}  // namespace

std::vector<Sample> parse_table(std::string_view text, const Path& file) {
  text = plain_text(text, file);
  std::vector<Cells> rows = split_cells(text, find_delimiter(text));
  auto row = std::ranges::find_if(rows, is_header);
  if (row == rows.end()) throw Error("{} has no header with a column named 'path'", file.string());
  std::vector<Sample> samples;
  try {
    RowReader reader({row, rows.end()}, file);
    for (++row; row != rows.end(); ++row) {
      if (std::ranges::all_of(*row, &std::string::empty) || is_header(*row)) continue;
      samples.push_back(reader.read(std::move(*row)));
    }
  } catch (const Error& failure) {
    throw Error("{}, row {}: {}", file.string(), row - rows.begin() + 1, failure.what());
  }
  return samples;
}

}  // namespace facedir
