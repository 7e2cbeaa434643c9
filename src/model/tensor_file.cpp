#include "model/tensor_file.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "nn/numbers.hpp"

namespace facedir {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little);

template <typename Item>
std::string_view raw(const Item* items, std::size_t count = 1) {
  return {reinterpret_cast<const char*>(items), count * sizeof(Item)};
}

template <typename Item>
void copy_raw(std::string_view bytes, Item* items) {
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(items));
}

// Deep nesting would overflow the stack when the value is copied or printed.
json parse_shallow(std::string_view text) {
  return json::parse(text, [](int depth, json::parse_event_t /*event*/, json& /*value*/) {
    if (depth > 16) throw Error("the file is damaged: its header is nested too deeply");
    return true;
  });
}

constexpr std::array kHistoryColumns{"training_error", "validation_error", "validation_accuracy",
                                     "training_accuracy"};

std::string node_name(Node node) { return node == 0 ? "input" : fmt::format("layer{}", node); }

void describe_quantisation(Quantisation quantisation, json& entry) {
  if (quantisation.bits == 0) return;
  entry["quantisation"] = {{"bits", quantisation.bits}, {"step", tidy(quantisation.step)}};
}

Quantisation read_quantisation(const json& entry) {
  const auto found = entry.find("quantisation");
  if (found == entry.end()) return {};
  return {whole_number(found->at("bits")), found->at("step")};
}

// All but its weights. `nodes` has the names so far.
Layer read_layer(const json& entry, const std::map<std::string, Node>& nodes) {
  Layer layer{{}, named<Activation>(entry.at("activation").get<std::string>())};
  if (const auto found = entry.find("window"); found != entry.end()) {
    layer.window = {whole_number(found->at("size")), whole_number(found->at("stride")),
                    whole_number(found->at("border"))};
  }
  const auto inputs = entry.at("inputs").get<std::vector<std::string>>();
  const auto is_known = [&](const std::string& name) { return nodes.contains(name); };
  if (inputs.empty() || inputs.size() > 2 || !std::ranges::all_of(inputs, is_known)) {
    throw Error("a layer needs one or two inputs that come before it");
  }
  layer.input = nodes.at(inputs[0]);
  if (inputs.size() == 2) layer.shortcut = nodes.at(inputs[1]);
  layer.quantisation = read_quantisation(entry);
  for (const json& output : entry.value("outputs", json::array())) {
    layer.outputs.push_back({output.at("name"), whole_number(output.at("size"))});
  }
  return layer;
}

}  // namespace

int whole_number(const json& value) {
  if (!value.is_number_integer() || value < 0 || value > std::numeric_limits<int>::max()) {
    throw Error("the file is damaged: {} is not a count", json_text(value));
  }
  return value;
}

double tidy(float value) {
  return std::isfinite(value) ? json::parse(fmt::format("{}", value)).get<double>() : value;
}

json describe(const Network& network) {
  json layers = json::array();
  for (const Layer& layer : network.layers) {
    const auto node = static_cast<Node>(layers.size() + 1);
    json& entry = layers.emplace_back(json{{"name", node_name(node)},
                                           {"inputs", json::array({node_name(layer.input)})},
                                           {"units", layer.units()},
                                           {"activation", name_of(layer.activation)}});
    if (layer.shortcut) entry["inputs"].push_back(node_name(*layer.shortcut));
    describe_quantisation(layer.quantisation, entry);
    for (const auto& [name, size] : layer.outputs) {
      entry["outputs"].push_back({{"name", name}, {"size", size}});
    }
    if (layer.is_convolution()) {
      const Window& window = layer.window;
      entry["window"] = {
          {"size", window.size}, {"stride", window.stride}, {"border", window.border}};
    }
  }
  const Shape input = network.input;
  json description{{"input", {input.height, input.width, input.channels}}, {"layers", layers}};
  describe_quantisation(network.input_quantisation, description);
  return description;
}

void TensorWriter::add(const std::string& name, const char* type, const json& shape,
                       std::string_view bytes) {
  header_[name] = {{"dtype", type},
                   {"shape", shape},
                   {"data_offsets", {data_.size(), data_.size() + bytes.size()}}};
  data_ += bytes;
}

void TensorWriter::add(const std::string& name, const Matrix& matrix) {
  const json shape{matrix.rows(), matrix.cols()};
  std::vector<Bfloat16> halves;
  for (const float value : std::span(matrix.data(), matrix.size())) {
    halves.push_back(static_cast<Bfloat16>(bits_as<Bfloat16>(value)));
    if (to_float(halves.back()) == value) continue;
    return add(name, "F32", shape, raw(matrix.data(), matrix.size()));
  }
  add(name, "BF16", shape, raw(halves.data(), halves.size()));
}

void TensorWriter::add(const std::string& name, const std::vector<std::uint64_t>& numbers) {
  add(name, "U64", json::array({numbers.size()}), raw(numbers.data(), numbers.size()));
}

json TensorWriter::add(const std::string& name, const Network& network) {
  for (std::size_t index = 0; index < network.layers.size(); ++index) {
    add(fmt::format("{}.{}.weights", name, index), network.layers[index].weights);
    add(fmt::format("{}.{}.bias", name, index), network.layers[index].bias);
  }
  return describe(network);
}

json TensorWriter::add(const std::string& name, const History& history) {
  const Epoch first = history.epochs.empty() ? Epoch{} : history.epochs.front();
  std::vector<int> columns{0};
  if (first.validation) columns = {0, 1, 2};
  if (first.training_accuracy) columns.push_back(3);
  Matrix table(std::ssize(history.epochs), std::ssize(columns));
  for (int row = 0; row < table.rows(); ++row) {
    const Epoch& epoch = history.epochs[row];
    const Score score = epoch.validation.value_or(Score{});
    const std::array values{epoch.training_error, score.error, score.accuracy,
                            epoch.training_accuracy.value_or(0)};
    for (int at = 0; at < table.cols(); ++at)
      table(row, at) = static_cast<float>(values.at(columns[at]));
  }
  std::vector<std::string> names;
  for (const int column : columns) names.emplace_back(kHistoryColumns.at(column));
  add(name + ".history", table);
  return {{"history", names},
          {"best_epoch", history.best_epoch},
          {"stop_reason", name_of(history.stop_reason)}};
}

std::string TensorWriter::finish(const std::string& format, const json& description) {
  std::uint32_t sum = 0;
  add("checksum", "U32", json::array({1}), raw(&sum));
  header_["__metadata__"] = {{"format", format},
                             {"version", std::to_string(kFormatVersion)},
                             {"description", json_text(description)}};
  std::string header = json_text(header_);
  header.resize((header.size() + 7) / 8 * 8, ' ');
  const std::uint64_t header_size = header.size();
  std::string bytes = std::string(raw(&header_size)) + header + data_;
  bytes.resize(bytes.size() - sizeof sum);
  sum = checksum(bytes);
  return bytes.append(raw(&sum));
}

TensorReader::TensorReader(std::string_view bytes, const std::string& format, Checksum check) {
  constexpr std::uint64_t kMaxHeader = 8U << 20U;
  std::uint64_t header_size = 0;
  if (bytes.empty()) throw Error("the file is empty");
  if (bytes.size() <= sizeof header_size) throw Error("the file is cut off, or not a {}", format);
  copy_raw(bytes.substr(0, sizeof header_size), &header_size);
  const std::string_view rest = bytes.substr(sizeof header_size);
  if (!rest.starts_with('{') || header_size > kMaxHeader) throw Error("it is not a {}", format);
  if (header_size > rest.size()) throw Error("the file is cut off");
  header_ = parse_shallow(rest.substr(0, header_size));
  data_ = rest.substr(header_size);

  const json metadata = header_.value("__metadata__", json::object());
  if (metadata.value("format", "") != format) throw Error("it is not a {}", format);
  const std::string version = metadata.at("version");
  std::from_chars(version.data(), version.data() + version.size(), version_);
  if (version != std::to_string(version_) || version_ < 1 || version_ > kFormatVersion) {
    throw Error("it has format version {}, from a newer facedir; this one reads up to version {}",
                version, kFormatVersion);
  }
  const std::size_t end = whole_number(header_.at("checksum").at("data_offsets").at(1));
  if (data_.size() < end) throw Error("the file is cut off: {} bytes missing", end - data_.size());
  if (data_.size() > end) throw Error("the file is damaged: {} bytes too long", data_.size() - end);
  if (check == Checksum::verify) {
    const std::uint32_t sum = checksum(bytes.substr(0, bytes.size() - sizeof sum));
    if (!bytes.ends_with(raw(&sum))) throw Error("the file is damaged: its checksum is wrong");
  }
  description_ = parse_shallow(metadata.at("description").get<std::string>());
}

std::string_view TensorReader::bytes_of(const std::string& name, const char* type) const {
  const json& entry = header_.at(name);
  const std::size_t begin = whole_number(entry.at("data_offsets").at(0));
  const std::size_t end = whole_number(entry.at("data_offsets").at(1));
  if (entry.at("dtype") != type || begin > end || end > data_.size()) {
    throw Error("the file is damaged: {} has the wrong type or place", name);
  }
  return data_.substr(begin, end - begin);
}

Matrix TensorReader::matrix(const std::string& name) const {
  const bool is_half = header_.at(name).at("dtype") == "BF16";
  const std::string_view bytes = bytes_of(name, is_half ? "BF16" : "F32");
  const json& shape = header_.at(name).at("shape");
  const Eigen::Index rows = whole_number(shape.at(0));
  const Eigen::Index columns = whole_number(shape.at(1));
  if (rows * columns * (is_half ? sizeof(Bfloat16) : sizeof(float)) != bytes.size()) {
    throw Error("the file is damaged: {} does not have its stated shape", name);
  }
  Matrix result(rows, columns);
  if (is_half) {
    vectorised_loop(result.size(), [from = bytes.data(), to = result.data()](auto at) {
      to[at] = to_float(load<Bfloat16>(from + at * sizeof(Bfloat16)));
    });
  } else {
    copy_raw(bytes, result.data());
  }
  return result;
}

std::vector<std::uint64_t> TensorReader::numbers(const std::string& name) const {
  const std::string_view bytes = bytes_of(name, "U64");
  std::vector<std::uint64_t> result(bytes.size() / sizeof(std::uint64_t));
  copy_raw(bytes.substr(0, result.size() * sizeof(std::uint64_t)), result.data());
  return result;
}

Network TensorReader::network(const std::string& name, const json& description) const {
  const json& input = description.at("input");
  Network result{{whole_number(input.at(0)), whole_number(input.at(1)), whole_number(input.at(2))},
                 {},
                 read_quantisation(description)};
  std::map<std::string, Node> nodes{{node_name(0), 0}};
  for (const json& entry : description.at("layers")) {
    const std::string prefix = fmt::format("{}.{}", name, result.layers.size());
    Layer& layer = result.layers.emplace_back(read_layer(entry, nodes));
    layer.weights = matrix(prefix + ".weights");
    layer.bias = matrix(prefix + ".bias");
    nodes[entry.at("name")] = result.last();
    if (result.weight_count() * sizeof(Bfloat16) > data_.size()) {
      throw Error("the file is damaged: its arrays overlap");
    }
  }
  validate(result);
  return result;
}

History TensorReader::history(const std::string& name, const json& description) const {
  const Matrix table = matrix(name + ".history");
  History result{{},
                 whole_number(description.at("best_epoch")),
                 named<StopReason>(description.at("stop_reason").get<std::string>())};
  // Columns go by name, so that a later release can add more.
  const auto names = description.at("history").get<std::vector<std::string>>();
  const auto [training, error, accuracy, training_accuracy] = std::apply(
      [&](auto... wanted) {
        return std::array{std::ranges::find(names, wanted) - names.begin()...};
      },
      kHistoryColumns);
  const Eigen::Index columns = std::min(table.cols(), std::ssize(names));
  if (training >= columns || result.best_epoch > table.rows()) {
    throw Error("the file is damaged: the history of {} is malformed", name);
  }
  for (const auto& row : table.rowwise()) {
    Epoch& epoch = result.epochs.emplace_back(Epoch{row[training], {}});
    if (error < columns && accuracy < columns) epoch.validation = Score{row[error], row[accuracy]};
    if (training_accuracy < columns) epoch.training_accuracy = row[training_accuracy];
  }
  return result;
}

}  // namespace facedir
