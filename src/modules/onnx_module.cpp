#include <onnx/onnx_pb.h>

#include "base/names.hpp"
#include "model/model.hpp"
#include "model/tensor_file.hpp"
#include "modules/modules.hpp"

namespace facedir {
namespace {

using Dimensions = std::vector<std::int64_t>;

// Operators, each fed by the one before unless `continue_from` names another.
class Chain {
 public:
  explicit Chain(onnx::GraphProto& graph) : graph_(graph) {}

  const std::string& last() const { return last_; }
  void continue_from(const std::string& value) { last_ = value; }

  onnx::NodeProto& add(const std::string& type) {
    onnx::NodeProto& node = *graph_.add_node();
    node.set_op_type(type);
    node.set_name(fmt::format("{}{}", type, graph_.node_size()));
    node.add_input(last_);
    node.add_output(last_ = node.name());
    return node;
  }

  // A further input of the latest operator.
  void add_constant(const Matrix& values, const Dimensions& dimensions) {
    onnx::TensorProto& tensor = *graph_.add_initializer();
    tensor.set_name(fmt::format("constant{}", graph_.initializer_size()));
    tensor.set_data_type(onnx::TensorProto::FLOAT);
    tensor.mutable_dims()->Add(dimensions.begin(), dimensions.end());
    tensor.set_raw_data(values.data(), values.size() * sizeof(float));
    graph_.mutable_node()->rbegin()->add_input(tensor.name());
  }

  void add_with(const std::string& type, float value) {
    add(type);
    add_constant(Matrix::Constant(1, 1, value), {});
  }

 private:
  onnx::GraphProto& graph_;
  std::string last_;
};

void set_numbers(onnx::NodeProto& node, const std::string& name, const Dimensions& values) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(values.size() == 1 ? onnx::AttributeProto::INT : onnx::AttributeProto::INTS);
  if (values.size() == 1) return attribute.set_i(values[0]);
  attribute.mutable_ints()->Add(values.begin(), values.end());
}

// The first dimension, for any number of pictures, is implied.
void declare_value(onnx::ValueInfoProto& value, const std::string& name,
                   const Dimensions& dimensions) {
  value.set_name(name);
  onnx::TypeProto::Tensor& tensor = *value.mutable_type()->mutable_tensor_type();
  tensor.set_elem_type(onnx::TensorProto::FLOAT);
  tensor.mutable_shape()->add_dim()->set_dim_param("pictures");
  for (const std::int64_t size : dimensions) tensor.mutable_shape()->add_dim()->set_dim_value(size);
}

// Ours have a column per unit and the channels of a pixel together; ONNX wants a row per unit, and
// channel after channel.
Matrix channel_major_weights(const Layer& layer, int channels) {
  const int pixels = layer.inputs() / channels;
  Matrix result(layer.units(), layer.inputs());
  for (int input = 0; input < layer.inputs(); ++input) {
    result.col(input % channels * pixels + input / channels) = layer.weights.row(input).transpose();
  }
  return result;
}

void set_text(onnx::NodeProto& node, const std::string& name, const std::string& value) {
  onnx::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(onnx::AttributeProto::STRING);
  attribute.set_s(value);
}

void repeat_pixels(Chain& chain, int factor) {
  onnx::NodeProto& node = chain.add("Resize");
  set_text(node, "mode", "nearest");
  set_text(node, "coordinate_transformation_mode", "asymmetric");
  set_text(node, "nearest_mode", "floor");
  node.add_input("");  // no region of interest
  const auto scale = static_cast<float>(factor);
  chain.add_constant(Matrix{{1, 1, scale, scale}}, {4});
}

// `shortcut` is the value to add to net, if any.
void add_layer(Chain& chain, const Layer& layer, int channels, const std::string& shortcut) {
  const auto [size, stride, border] = layer.window;
  onnx::NodeProto& node = chain.add(layer.is_convolution() ? "Conv" : "Gemm");
  Dimensions dimensions{layer.units(), layer.inputs()};
  if (layer.is_convolution()) {
    dimensions = {layer.units(), channels, size, size};
    set_numbers(node, "kernel_shape", {size, size});
    set_numbers(node, "strides", {stride, stride});
    set_numbers(node, "pads", {border, border, border, border});
  } else {
    set_numbers(node, "transB", {1});
  }
  chain.add_constant(channel_major_weights(layer, channels), dimensions);
  chain.add_constant(layer.bias, {layer.units()});
  if (!shortcut.empty()) chain.add("Add").add_input(shortcut);
  if (layer.activation == Activation::sigmoid) chain.add("Sigmoid");
  if (layer.activation == Activation::relu) chain.add("Relu");
  if (layer.activation == Activation::threshold) {  // a perceptron's score, as Classifier gives it
    chain.add("Softsign");
    chain.add_with("Mul", 0.5F);
    chain.add_with("Add", 0.5F);
  }
}

Dimensions dimensions_of(Shape shape, bool is_flat) {
  return is_flat ? Dimensions{shape.size()} : Dimensions{shape.channels, shape.height, shape.width};
}

std::string head_name(const Model& model, Node head) {
  const Network& network = model.main().network;
  if (model.kind == ModelKind::finder) return fmt::format("stride{}", network.stride(head));
  if (head != network.last()) return fmt::format("layer{}", head);
  return model.gives_angles() ? "pose" : "scores";
}

void build_graph(onnx::GraphProto& graph, const Model& model) {
  const Network& network = model.main().network;
  const std::vector<Shape> shapes = network.shapes();
  std::vector<std::string> values{"pixels"};  // by node
  std::vector<bool> is_flat{network.is_fully_connected()};
  declare_value(*graph.add_input(), values[0], dimensions_of(shapes[0], is_flat[0]));
  Chain chain(graph);
  for (Node node = 1; node <= network.last(); ++node) {
    const Layer& layer = network.layer(node);
    std::string shortcut;
    if (const auto from = layer.shortcut) {
      chain.continue_from(values[*from]);
      const int factor = shapes[node].height / shapes[*from].height;
      if (factor > 1) repeat_pixels(chain, factor);
      shortcut = chain.last();
    }
    chain.continue_from(values[layer.input]);
    is_flat.push_back(!layer.is_convolution());
    if (is_flat[node] && !is_flat[layer.input]) chain.add("Flatten");
    add_layer(chain, layer, shapes[layer.input].channels, shortcut);
    values.push_back(chain.last());
    if (!network.is_head(node)) continue;
    const std::string name = head_name(model, node);
    if (name == "scores" && layer.activation == Activation::linear) {
      chain.add_with("Clip", 0);
      chain.add_constant(Matrix::Ones(1, 1), {});
    }
    graph.mutable_node()->rbegin()->set_output(0, name);
    declare_value(*graph.add_output(), name, dimensions_of(shapes[node], is_flat[node]));
  }
}

// "0-8: the head's rotation..."
std::string describe_outputs(const Network& network) {
  const std::map<std::string, std::string> meanings{
      {"rotation",
       "the head's rotation R, row by row, to be made orthonormal; the face points along -R z, "
       "with x right, y down and z into the picture"},
      {"box",
       "the face's centre from the crop's, and the logarithms of its width and height, all in "
       "face sizes"},
      {"face", "log-odds of a face"},
      {"error", "logarithm of the expected error in degrees"}};
  std::vector<std::string> parts;
  for (const Layer& layer : network.layers) {
    int first = 0;
    for (const auto& [name, size] : layer.outputs) {
      parts.push_back(fmt::format("{}{}: {}", first,
                                  size > 1 ? fmt::format("-{}", first + size - 1) : "",
                                  meanings.contains(name) ? meanings.at(name) : name));
      first += size;
    }
  }
  if (parts.empty()) return "one score for each class; confidence is the highest minus the second";
  return fmt::format("{}", fmt::join(parts, ". "));
}

std::string to_onnx(const Model& model) {
  onnx::ModelProto file;
  file.set_ir_version(7);
  file.add_opset_import()->set_version(13);
  file.set_producer_name("facedir");
  file.set_producer_version(FACEDIR_VERSION);
  file.mutable_graph()->set_name(model.main_name());
  build_graph(*file.mutable_graph(), model);
  const auto note = [&](const std::string& key, const std::string& value) {
    onnx::StringStringEntryProto& entry = *file.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
  };
  note("classes", json_text(nlohmann::json(model.classes)));
  note("preprocessing", encoding_of(model));
  note("outputs", describe_outputs(model.main().network));
  return file.SerializeAsString();
}

}  // namespace

FACEDIR_MODULE OnnxModule facedir_module{to_onnx};

}  // namespace facedir
