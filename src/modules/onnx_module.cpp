#include <onnx/onnx_pb.h>

#include "base/names.hpp"
#include "model/model.hpp"
#include "model/tensor_file.hpp"
#include "modules/modules.hpp"

namespace facedir {
namespace {

using Dimensions = std::vector<std::int64_t>;

// A chain of operators, each fed by the one before.
class Chain {
 public:
  Chain(onnx::GraphProto& graph, const std::string& input) : graph_(graph), last_(input) {}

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

void add_layer(Chain& chain, const Layer& layer, int channels) {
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
  if (layer.activation == Activation::sigmoid) chain.add("Sigmoid");
  if (layer.activation == Activation::relu) chain.add("Relu");
  if (layer.activation == Activation::threshold) {  // a perceptron's score, as Classifier gives it
    chain.add("Softsign");
    chain.add_with("Mul", 0.5F);
    chain.add_with("Add", 0.5F);
  }
}

void build_graph(onnx::GraphProto& graph, const Network& network, bool gives_scores) {
  Shape shape = network.input;
  bool is_flat = network.is_fully_connected();
  declare_value(
      *graph.add_input(), "pixels",
      is_flat ? Dimensions{shape.size()} : Dimensions{shape.channels, shape.height, shape.width});
  Chain chain(graph, "pixels");
  for (const Layer& layer : network.layers) {
    if (!layer.is_convolution() && !std::exchange(is_flat, true)) chain.add("Flatten");
    add_layer(chain, layer, shape.channels);
    shape = layer.output_shape(shape);
  }
  if (gives_scores && network.layers.back().activation == Activation::linear) {
    chain.add_with("Clip", 0);
    chain.add_constant(Matrix::Ones(1, 1), {});
  }
  const std::string output = gives_scores ? "scores" : "pose";
  graph.mutable_node()->rbegin()->set_output(0, output);
  declare_value(*graph.add_output(), output, {shape.size()});
}

std::string to_onnx(const Model& model) {
  if (model.kind == ModelKind::finder) throw Error("a finder alone cannot be exported");
  const bool gives_scores = model.kind != ModelKind::pose;
  onnx::ModelProto file;
  file.set_ir_version(7);
  file.add_opset_import()->set_version(13);
  file.set_producer_name("facedir");
  file.set_producer_version(FACEDIR_VERSION);
  file.mutable_graph()->set_name(model.main_name());
  build_graph(*file.mutable_graph(), model.main().network, gives_scores);
  const auto note = [&](const std::string& key, const std::string& value) {
    onnx::StringStringEntryProto& entry = *file.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
  };
  note("classes", json_text(nlohmann::json(model.classes)));
  note("preprocessing", encoding_of(model.kind));
  note("outputs",
       gives_scores
           ? "one score for each class; confidence is the highest minus the second"
           : "0-8: the head's rotation R, row by row, to be made orthonormal; the face points "
             "along -R z, with x right, y down and z into the picture. 9-10: the face's centre "
             "from the crop's, and 11-12: the logarithms of its width and height, all in "
             "face sizes. 13: log-odds of a face. 14: logarithm of the expected error in degrees");
  return file.SerializeAsString();
}

}  // namespace

FACEDIR_MODULE OnnxModule facedir_module{to_onnx};

}  // namespace facedir
