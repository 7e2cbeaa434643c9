// facedir._core, which gives plain tuples. facedir/__init__.py has the names that users see.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <exception>
#include <mutex>
#include <thread>

#include "base/names.hpp"
#include "live/video_pipeline.hpp"
#include "model/built_in.hpp"
#include "model/tensor_file.hpp"
#include "system/pool.hpp"

namespace nb = nanobind;

namespace facedir {
namespace {

// Height, width and channels. Only the rows may lie apart.
using Pixels = nb::ndarray<const std::uint8_t, nb::ndim<3>, nb::device::cpu>;

ImageView view_of(const Pixels& pixels, bool is_bgr) {
  const auto channels = static_cast<int>(pixels.shape(2));
  PixelFormat format = PixelFormat::grey;
  if (channels == 3) format = is_bgr ? PixelFormat::bgr : PixelFormat::rgb;
  if (channels == 4) format = is_bgr ? PixelFormat::bgra : PixelFormat::rgba;
  return {pixels.data(), static_cast<int>(pixels.shape(1)), static_cast<int>(pixels.shape(0)),
          static_cast<std::ptrdiff_t>(pixels.stride(0)), format};
}

// Before 3.14, an interpreter that is exiting ends a daemon thread that asks for the GIL by
// unwinding it, which aborts in nanobind's frames. Such a thread waits for the exit instead.
void take_gil(PyThreadState* state) {
  struct Sentry {
    bool has_returned = false;
    ~Sentry() {
      while (!has_returned) std::this_thread::sleep_for(std::chrono::hours(1));
    }
  } sentry;
  PyEval_RestoreThread(state);
  sentry.has_returned = true;
}

template <typename Work>
auto without_gil(Work work) {
  decltype(work()) result{};
  std::exception_ptr failure;
  PyThreadState* state = PyEval_SaveThread();
  try {
    result = work();
  } catch (...) {
    failure = std::current_exception();
  }
  take_gil(state);
  if (failure) std::rethrow_exception(failure);
  return result;
}

nb::tuple to_python(const Detection& face) {
  nb::object box = nb::none();
  nb::object angles = nb::none();
  if (face.box) box = nb::make_tuple(face.box->x, face.box->y, face.box->width, face.box->height);
  if (face.angles) angles = nb::make_tuple(face.angles->yaw, face.angles->pitch, face.angles->roll);
  return nb::make_tuple(face.id, face.direction, face.confidence, face.scores, box, angles,
                        face.doubt);
}

nb::tuple to_python(const Event& event) {
  return nb::make_tuple(event.time, event.face, name_of(event.kind), event.direction);
}

template <typename Item>
nb::list to_python(const std::vector<Item>& items) {
  nb::list list;
  for (const Item& item : items) list.append(to_python(item));
  return list;
}

nb::tuple to_python(const VideoUpdate& update) {
  return nb::make_tuple(to_python(update.faces), to_python(update.events), update.user_id,
                        to_python(update.user_events), update.prompt ? update.prompt->text : "");
}

using DegreePair = std::optional<std::pair<float, float>>;

Model model_with_limits(const std::string& name, const std::optional<nb::bytes>& file,
                        const DegreePair& limits) {
  Model model =
      file ? parse_model({file->c_str(), file->size()}, name) : built_in_model(name).value();
  if (!limits) return model;
  if (!model.gives_angles()) throw UsageError("limits need angles, as general gives");
  model.limits = {limits->first, limits->second};
  return model;
}

struct SharedDetector {
  Recogniser recogniser;
  Pool<Recogniser::Scratch> scratches{[] { return std::make_unique<Recogniser::Scratch>(); }};

  SharedDetector(const std::string& name, const std::optional<nb::bytes>& file, float min_face,
                 const DegreePair& limits)
      : recogniser(model_with_limits(name, file, limits), {min_face}) {}

  nb::list detect(const Pixels& pixels, bool is_bgr) {
    const ImageView view = view_of(pixels, is_bgr);
    return to_python(without_gil([&] { return recogniser.recognise(view, *scratches.borrow()); }));
  }
};

// Threads that share one take turns.
class LockedPipeline {
 public:
  LockedPipeline(const SharedDetector& detector, bool gestures, bool smooth,
                 std::optional<double> dwell, double hold, const std::string& rest)
      : pipeline_(detector.recogniser,
                  {{smooth},
                   {.dwell = dwell.value_or(EventOptions{}.dwell),
                    .rest = rest,
                    .gestures = gestures ? all_gestures() : std::set<Gesture>(),
                    .hold = hold}}) {}

  nb::tuple update(const Pixels& pixels, bool is_bgr, double seconds) {
    const ImageView view = view_of(pixels, is_bgr);
    return to_python(in_turn([&] { return pipeline_.update(view, seconds); }));
  }
  nb::tuple update_without_frame(double seconds) {
    return to_python(in_turn([&] { return pipeline_.update_without_frame(seconds); }));
  }
  bool recentre() {
    return in_turn([&] { return pipeline_.recentre(); });
  }
  void calibrate() {
    in_turn([&] {
      pipeline_.start_calibration();
      return true;
    });
  }

 private:
  template <typename Work>
  std::invoke_result_t<Work> in_turn(Work work) {
    return without_gil([&] {
      const std::lock_guard lock(mutex_);
      return work();
    });
  }

  std::mutex mutex_;
  VideoPipeline pipeline_;
};

}  // namespace
}  // namespace facedir

NB_MODULE(_core, module) {
  using namespace facedir;
  nb::set_leak_warnings(false);  // a daemon thread's objects outlive the interpreter
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& failure) {
      PyErr_Format(PyExc_ValueError, "%s", failure.what());  // which mends any broken UTF-8
    }
  });
  module.attr("VERSION") = FACEDIR_VERSION;
  module.attr("MAX_MODEL_MEGABYTES") = kMaxModelMegabytes;
  module.def("is_built_in",
             [](const std::string& name) { return built_in_bytes(name).has_value(); });
  module.def("require_within_limit", require_within_limit);
  nb::class_<SharedDetector>(module, "Detector")
      .def(
          nb::init<const std::string&, const std::optional<nb::bytes>&, float, const DegreePair&>())
      .def("classes", [](const SharedDetector& self) { return self.recogniser.model().classes; })
      .def("detect", &SharedDetector::detect);
  nb::class_<LockedPipeline>(module, "Tracker")
      .def(nb::init<const SharedDetector&, bool, bool, std::optional<double>, double,
                    const std::string&>(),
           nb::keep_alive<1, 2>())
      .def("update", &LockedPipeline::update)
      .def("update_without_frame", &LockedPipeline::update_without_frame)
      .def("recentre", &LockedPipeline::recentre)
      .def("calibrate", &LockedPipeline::calibrate);
}
