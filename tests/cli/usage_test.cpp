#include <opencv2/dnn.hpp>

#include "data/model_file.hpp"
#include "face/recogniser.hpp"
#include "image/encoder.hpp"
#include "image/resample.hpp"
#include "support/loopback.hpp"
#include "support/support.hpp"
#include "training/finder_recipe.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("usage");

TEST_CASE("wrong usage exits with 2, and suggests what was meant") {
  for (const auto& [words, hint] : std::vector<std::pair<Words, std::string>>{
           {{"clasify"}, "did you mean 'classify'?"},
           {{"classify", "x", "--modle", "classic"}, "did you mean '--model'?"},
           {{"classify", "x", "--format", "json"}, "did you mean 'jsonl'?"},
           {{"classify", "x", "--threads", "0"}, "'0' is not a whole number from 1"},
           {{"classify"}, "needs INPUT"},
           {{"train", "x"}, "needs --output"},
           {{"train", "x", "--output", "y", "--rate", "0,3"}, "'0,3' is not a number"},
           {{"train", "x", "--output", "y", "--learner", "delta", "--hidden", "3"}, "for backprop"},
           {{"webcam", "x", "--keys", "sideways=a"}, "no class 'sideways'"},
           {{"webcam", "x", "--udp", "4242"}, "not HOST:PORT"},
           {{"inspect", "a", "b"}, "no use for 'b'"}}) {
    const Finished run = facedir(words);
    CHECK(run.status == 2);
    CHECK(run.out.empty());
    CHECK_HAS(run.err, hint);
  }
}

TEST_CASE("help, the manual page and completion follow the real options") {
  for (const std::string command :
       {"classify", "train", "eval", "webcam", "collect", "inspect", "export"}) {
    CHECK_HAS(facedir({command, "--help"}).out, "Example:\n  facedir " + command);
  }
  CHECK_HAS(facedir({"--version"}).out, "facedir " FACEDIR_VERSION);
  CHECK_HAS(facedir({"help", "--man"}).out, "\\-\\-sort\\-into");
  const std::string complete =
      R"(source <(facedir help --completion); COMP_WORDS=(facedir "$@"); COMP_CWORD=$#; _facedir; echo "${COMPREPLY[*]}")";
  CHECK(shell(complete, {"train", "--lea"}).out == "--learner\n");
  CHECK(shell(complete, {"train", "--learner", "p"}).out == "perceptron\n");
}

TEST_CASE("an ONNX export gives the same outputs in OpenCV's DNN module") {
  const TempFolder folder;
  const std::string perceptron = folder / "p.model";
  REQUIRE(facedir({"train", samples_folder(), "--learner", "perceptron", "--input", "frame",
                   "--output", perceptron})
              .status == 0);
  for (const std::string& name : Words{"classic", "general", perceptron}) {
    CAPTURE(name);
    REQUIRE(facedir({"export", name, "--onnx", folder / "m.onnx"}).status == 0);
    CHECK(has(contents(folder / "m.onnx"), R"(["left","right","up",)"));
    const Recogniser recogniser(load_model(name));
    Recogniser::Scratch scratch;
    const cv::Mat grey = sample("left");
    const Detection face = recognise(recogniser, {grey}, scratch).at(0);
    Matrix input = encode_frame(view_of(grey));
    std::vector<float> expected = face.scores;
    std::vector<int> shape{1, 960};
    if (face.box) {
      recogniser.locator()->estimator().encode(view_of(grey), *face.box, input);
      const Matrix outputs = ForwardPass(recogniser.model().main().network)
                                 .run(input.reshaped<Eigen::RowMajor>(1, input.size()));
      expected.assign(outputs.data(), outputs.data() + outputs.size());
      shape = {1, 1, static_cast<int>(input.rows()), static_cast<int>(input.cols())};
    }
    cv::dnn::Net net = cv::dnn::readNetFromONNX(folder / "m.onnx");
    net.setInput(as_mat(input).reshape(1, shape));
    CHECK(cv::norm(net.forward(), cv::Mat(expected).t(), cv::NORM_INF) < 1e-4);
  }
}

TEST_CASE("skip connections and heads at several strides are exported too") {
  const TempFolder folder;
  Model model = load_model("general");
  model.kind = ModelKind::finder;
  model.networks.erase("pose");
  Network& network = model.networks["finder"].network = finder_network();
  Random random(32);
  randomise(network, 0.08F, random);
  save_model(model, folder / "f.model");
  REQUIRE(facedir({"export", folder / "f.model", "--onnx", folder / "f.onnx"}).status == 0);
  Matrix input = random_matrix(network.input.height, network.input.width, random, -1);
  ForwardPass::Scratch scratch;
  ForwardPass(network).run(input.data(), network.input, 1, scratch);
  cv::dnn::Net net = cv::dnn::readNetFromONNX(folder / "f.onnx");
  net.setInput(as_mat(input).reshape(1, {1, 1, network.input.height, network.input.width}));
  REQUIRE(network.heads().size() == 2);
  for (const Node head : network.heads()) {
    Matrix expected = scratch.values(head).transpose();
    const cv::Mat given = net.forward(fmt::format("stride{}", network.stride(head)));
    CHECK(cv::norm(given.reshape(1, 5), as_mat(expected), cv::NORM_INF) < 1e-4);
  }
}

Finished fetch_from_loopback(const std::string& archive, const TempFolder& folder) {
  const WebServer server([&](const WebServer::Send& send) {
    send("HTTP/1.0 200 OK\r\nContent-Length: " + std::to_string(archive.size()) + "\r\n\r\n" +
         archive);
  });
  return Process({project_folder() / "tools/fetch-data", "cmu", "--from", server.url(), "--into",
                  folder / "sets"},
                 {"FACEDIR=" FACEDIR_BUILD "/facedir", "no_proxy=127.0.0.1"})
      .wait();
}

TEST_CASE("fetch-data unpacks nested archives, and keeps nothing of a bad download") {
  const TempFolder folder;
  std::string last;
  for (const std::string& line : lines_of(contents(project_folder() / "datasets/faces.csv"))) {
    if (line.starts_with("cmu/")) last = folder.write(line.substr(0, line.find(',')), "P2 1 1 9 5");
  }
  const auto pack = [&] {
    return shell(R"(cd "$1" && tar czf faces.tar.gz -C cmu faces && zip -q - faces.tar.gz)",
                 {folder.path()})
        .out;
  };
  const std::string whole = pack();
  write_file(last, "P2 1 1");
  for (const std::string& bad : {pack(), whole.substr(0, whole.size() / 2)}) {
    CHECK(fetch_from_loopback(bad, folder).status == 1);
    CHECK(is_empty(Path(folder / "sets")));
  }
  const Finished run = fetch_from_loopback(whole, folder);
  CHECK_MESSAGE(run.status == 0, run.err);
  CHECK(facedir({"eval", folder / "sets/cmu", "--model", "classic", "--format", "json"})
            .json()["pictures"] == 624);
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
