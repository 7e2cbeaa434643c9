#include <csignal>

#include "media/picture.hpp"
#include "support/support.hpp"

namespace facedir::test {
namespace {

TEST_SUITE_BEGIN("train");

Finished train_samples(const std::string& output, const Words& more) {
  Words words{"train", samples_folder(), "--input", "frame", "--output", output};
  words.insert(words.end(), more.begin(), more.end());
  return facedir(words);
}

nlohmann::json inspected(const std::string& model) {
  return facedir({"inspect", model, "--format", "json"}).json();
}

TEST_CASE("training is repeatable, and inspect tells what it did") {
  const TempFolder folder;
  const Words options{"--epochs", "40", "--patience", "0", "--history", folder / "h.csv"};
  const Finished run = train_samples(folder / "a", options);
  CHECK_HAS(run.out, "after 40 epochs: the epoch limit");
  CHECK_HAS(run.out, "test        100.0% (8 of 8)");
  CHECK(lines_of(contents(folder / "h.csv")).size() == 41);
  train_samples(folder / "b", options);
  train_samples(folder / "c", {"--epochs", "40", "--patience", "0", "--seed", "2"});
  CHECK(contents(folder / "a") == contents(folder / "b"));
  CHECK(contents(folder / "a") != contents(folder / "c"));
  const nlohmann::json facts = inspected(folder / "a");
  CHECK(facts["layers"].get<std::vector<int>>() == std::vector{960, 30, 4});
  CHECK(facts["classes"].get<Words>() == Words{"left", "right", "up", "straight"});
  CHECK(facts["epochs_run"] == 40);
  CHECK(facedir({"inspect", folder / "a", "--weights", folder / "w.png"}).status == 0);
  CHECK(read_picture(folder / "w.png").pixels.cols > 1000);
}

TEST_CASE("every learner and option of the lecture learns the samples") {
  const TempFolder folder;
  for (const auto& [options, summary] : std::vector<std::pair<Words, std::string>>{
           {{"--learner", "perceptron"}, "the data is separated"},
           {{"--learner", "delta"}, "960-4 linear"},
           {{"--learner", "delta", "--batch", "epoch", "--epochs", "600"}, "960-4 linear"},
           {{"--recipe", "book", "--hidden", "12,6", "--epochs", "400"}, "960-12-6-4 sigmoid"},
           {{"--recipe", "book", "--outputs", "linear", "--stop-training-error", "0.02"},
            "training error reached"},
           {{"--recipe", "book", "--loss", "cross-entropy", "--stop-validation-error", "0.1"},
            "validation error reached"},
           {{"--recipe", "book", "--hidden", "8", "--prune", "--weight-decay", "1e-4"},
            "from 8 hidden units to "}}) {
    const Finished run = train_samples(folder / "m", options);
    CHECK_HAS(run.out, summary);
    CHECK(facedir({"eval", samples_folder(), "--model", folder / "m", "--format", "json"})
              .json()["accuracy"] >= 0.85);
  }
  CHECK_HAS(train_samples(folder / "m", {"--learner", "perceptron", "--epochs", "1"}).out,
            "not separated");
}

TEST_CASE("the trace's numbers follow its formulas") {
  const TempFolder folder;
  const std::string trace =
      train_samples(folder / "m", {"--trace", "--hidden", "3", "--epochs", "1"}).out;
  const auto first_after = [&](const std::string& symbol, std::size_t from) {
    return std::stod(trace.substr(trace.find("\n  " + symbol, from) + 3 + symbol.size()));
  };
  const double o = first_after("o_k", 0);
  const double delta = first_after("δ_k", 0);
  CHECK(delta == doctest::Approx(o * (1 - o) * (first_after("t_k", 0) - o)));
  CHECK(first_after("Δw_j0", trace.rfind("the output layer:")) == doctest::Approx(0.3 * delta));
}

TEST_CASE("a failed run leaves the earlier model whole") {
  const TempFolder folder;
  const std::string earlier = contents(project_folder() / "models/classic.model");
  const std::string model = folder.write("m", earlier);
  const Finished diverged = train_samples(model, {"--learner", "delta", "--rate", "1"});
  CHECK(diverged.status == 1);
  CHECK_HAS(diverged.err, "diverged");
  const Finished full =
      shell(R"(ulimit -f 20; facedir train "$1" --recipe book --epochs 1 --output "$2")",
            {samples_folder(), model});
  CHECK(full.status == 1);
  CHECK_HAS(full.err, "cannot write");
  CHECK(contents(model) == earlier);
  CHECK(std::ranges::distance(std::filesystem::directory_iterator(folder.path())) == 1);
  CHECK(train_samples(folder / "no/such/m", {}).err.starts_with("facedir: cannot write"));
}

TEST_CASE("Ctrl-C saves the best weights so far") {
  const TempFolder folder;
  Process training(facedir_command({"train", samples_folder(), "--trace", "--epochs", "1000000",
                                    "--patience", "0", "--output", folder / "m"}));
  wait_until([&] { return has(training.out_so_far(), "Update each weight"); });
  training.signal(SIGINT);
  const Finished run = training.wait();
  CHECK(run.status == 0);
  CHECK(inspected(folder / "m")["stop_reason"] == "interrupted");
}

TEST_CASE("faults in the data are named") {
  const TempFolder folder;
  const auto list = [&](const std::string& name, const std::vector<Path>& paths) {
    std::string text;
    for (const Path& path : paths) text += path.string() + '\n';
    return folder.write(name + ".list", text);
  };
  const std::string both = list("both", {sample_path("left"), sample_path("up")});
  const auto fault = [&](const std::string& data, const std::string& validation,
                         const std::string& output) {
    const Finished run = facedir(
        {"train", data, "--validation", validation, "--recipe", "book", "--output", output});
    CHECK(run.status == 1);
    return run.err;
  };
  const std::string up = list("up", {sample_path("up", 2)});
  CHECK_HAS(fault(list("gone", {sample_path("left"), "up/gone.png"}), up, folder / "m"),
            "gone.png: No such file");
  CHECK_HAS(fault(list("one", {sample_path("up")}), up, folder / "m"), "single class 'up'");
  CHECK_HAS(fault(both, list("right", {sample_path("right")}), folder / "m"), "class 'right'");
  CHECK_HAS(fault(both, both, folder / "m"), "same picture is in both train and validation");
  CHECK_HAS(fault(both, up, both), "would overwrite the input");
  CHECK(!exists(Path(folder / "m")));
}

TEST_CASE("a user's own folders are learned from the face crop, wherever the face then is") {
  const TempFolder folder;
  for (int number = 1; number <= 6; ++number) {
    folder.write("in/door/" + std::to_string(number) + ".png", sample("left", number));
    folder.write("in/window/" + std::to_string(number) + ".png", sample("right", number));
  }
  CHECK_HAS(facedir({"train", folder / "in", "--epochs", "100", "--output", folder / "m"}).out,
            "960-30-2 sigmoid on the face crop");
  cv::Mat room = empty_room({400, 300});
  paste_head(room, sample("right", 9), {310, 90}, 1.5F);
  CHECK(facedir({"classify", folder.write("room.png", room), "--model", folder / "m", "--format",
                 "jsonl"})
            .json()["direction"] == "window");
  CHECK_HAS(facedir({"eval", samples_folder(), "--model", folder / "m"}).err, "none of the labels");
  const Finished own =
      facedir({"eval", folder / "in", "--model", folder / "m", "--report", folder / "report"});
  CHECK_HAS(own.out, "pictures seen in training (10); new pictures, people not named (2)");
  CHECK(has(contents(folder / "report/index.html"), "data:image/png;base64,"));
}

TEST_CASE("a table's box, and not a larger bystander, is what is learned and evaluated") {
  const TempFolder folder;
  std::string table = "path,direction,x,y,width,height\n";
  for (int number = 1; number <= 5; ++number) {
    for (const auto& [own, other] : {std::pair{"left", "right"}, {"right", "left"}}) {
      cv::Mat room = empty_room({400, 200});
      paste_head(room, sample(own, number), {80, 100}, 1);
      paste_head(room, sample(other, number), {280, 100}, 1.8F);
      table += fmt::format("{},{},60,74,40,52\n",
                           folder.write(fmt::format("{}{}.png", own, number), room), own);
    }
  }
  const std::string data = folder.write("faces.csv", table);
  CHECK(facedir({"train", data, "--epochs", "100", "--output", folder / "m"}).status == 0);
  CHECK(facedir({"eval", data, "--model", folder / "m", "--format", "json"}).json()["accuracy"] ==
        1);
}

TEST_CASE("the default recipe is ended by early stopping, and its history has both accuracies") {
  const TempFolder folder;
  CHECK_HAS(train_samples(folder / "m", {"--history", folder / "h.csv"}).out, "epochs: early");
  train_samples(folder / "b",
                {"--recipe", "book", "--epochs", "300", "--history", folder / "b.csv"});
  const Words lines = lines_of(contents(folder / "b.csv"));
  CHECK(lines[0].ends_with("validation_accuracy,training_accuracy"));
  CHECK(std::stod(lines[1].substr(lines[1].rfind(',') + 1)) < 0.6);
  CHECK(lines.back().ends_with(",1,1"));
  facedir({"inspect", folder / "m", "--history", folder / "again.csv"});
  CHECK(lines_of(contents(folder / "again.csv")).at(1) ==
        lines_of(contents(folder / "h.csv")).at(1));
}

TEST_CASE("--from goes on where a model stopped, with its recipe, and takes new classes") {
  const TempFolder folder;
  for (const Words& options :
       {Words{"--recipe", "book", "--hidden", "5"}, Words{"--learner", "delta"}, Words{}}) {
    Words first = options;
    first.insert(first.end(), {"--epochs", "300"});
    const std::string network = lines_of(train_samples(folder / "a", first).out).at(0);
    const Finished more =
        train_samples(folder / "b", {"--from", folder / "a", "--epochs", "1", "--rate", "1e-6"});
    CHECK(lines_of(more.out).at(0) == network);
    CHECK_HAS(more.out, "training    100.0%");
  }
  for (int number = 1; number <= 5; ++number) {
    folder.write(fmt::format("own/up/{}.png", number), sample("up", number));
    folder.write(fmt::format("own/door/{}.png", number), sample("left", number));
  }
  CHECK_HAS(
      facedir({"train", folder / "own", "--from", folder / "a", "--output", folder / "c"}).out,
      "960-30-2 sigmoid on the whole frame");
  CHECK(inspected(folder / "c")["pictures_seen"] >= inspected(folder / "a")["pictures_seen"]);
}

TEST_CASE("an option that would be ignored, or cannot work, is refused") {
  const TempFolder folder;
  for (const auto& [options, message] : std::vector<std::pair<Words, std::string>>{
           {{"--epoch-size", "9"}, "--epoch-size is for --recipe finder"},
           {{"--recipe", "finder"}, "--input is for 960-input"},
           {{"--recipe", "pose", "--task", "person"}, "--task is for 960-input"},
           {{"--recipe", "default", "--momentum", "1"}, "must be below 1"},
           {{"--hidden", "0", "--prune"}, "there are none"},
           {{"--validation", samples_folder(), "--split", "time"}, "nothing for --split"},
           {{"--from", "classic", "--hidden", "3"}, "sets the hidden layers"},
           {{"--from", "general", "--recipe", "book"}, "no 960-input network"}}) {
    const Finished run = train_samples(folder / "m", options);
    CHECK(run.status == 2);
    CHECK_HAS(run.err, message);
  }
  CHECK_HAS(facedir({"eval", samples_folder(), "--folds", "2", "--min-face", "0.1"}).err,
            "--min-face does not apply");
}

TEST_CASE("copies, contradictions and labels that mean nothing are each told") {
  const TempFolder folder;
  const auto trained = [&](const char* name) {
    return facedir(
        {"train", folder / name, "--input", "frame", "--epochs", "60", "--output", folder / "m"});
  };
  for (int number = 1; number <= 10; ++number) {
    for (const char* direction : {"left", "up"}) {
      folder.write(fmt::format("copies/{}/{}.png", direction, number), sample(direction));
      folder.write(fmt::format("both/{}/{}.png", direction, number), sample(direction, number));
    }
    for (const char* direction : {"left", "right", "up", "straight"}) {
      folder.write(fmt::format("noise/{}/{}{}.png", number % 2, direction, number),
                   sample(direction, number));
    }
  }
  folder.write("both/up/wrong.png", sample("left", 3));
  CHECK_HAS(trained("copies").out, "validation  none, so nothing tells");
  const Finished both = trained("both");
  CHECK_HAS(both.err, "two labels, so it is left out: 'left' as");
  CHECK(!has(both.out, "chance"));
  CHECK_HAS(trained("noise").out, "no better than chance");
}

TEST_CASE("--angles learns directions from rows that have none") {
  const TempFolder folder;
  std::string table = "path,yaw,pitch\n";
  for (int number = 1; number <= 10; ++number) {
    for (const auto& [direction, angles] :
         {std::pair{"left", "-50,0"}, {"up", "3,40"}, {"straight", "0,0"}}) {
      table += fmt::format("{},{}\n", sample_path(direction, number).string(), angles);
    }
  }
  Words words{"train", folder.write("t.csv", table), "--epochs", "100", "--output", folder / "m"};
  CHECK_HAS(facedir(words).err, "--angles learns from angles");
  words.emplace_back("--angles");
  const std::string summary = facedir(words).out;
  CHECK_HAS(summary, "classes     left, up, straight");
  CHECK_HAS(summary, "test        100.0% (6 of 6)");
}

TEST_CASE("eval compares several models on one chart") {
  const TempFolder folder;
  for (const char* units : {"3", "30"})
    train_samples(folder / units, {"--hidden", units, "--epochs", "5"});
  const auto figures = facedir({"eval", samples_folder(), "--model", folder / "3", folder / "30",
                                "--model", "classic", "--report", folder / "r", "--format", "json"})
                           .json();
  CHECK(figures.size() == 3);
  for (const auto& entry : figures)
    CHECK_HAS(contents(folder / "r/curves.svg"), entry["model"].get<std::string>() + '<');
  CHECK_HAS(contents(folder / "r/index.html"), "960-3-4 sigmoid");
  CHECK(lines_of(contents(folder / "r/history.csv")).back().ends_with("/30"));
}

TEST_SUITE_END();

}  // namespace
}  // namespace facedir::test
