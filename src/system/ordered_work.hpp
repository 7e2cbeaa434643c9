#pragma once

#include <functional>
#include <optional>

namespace facedir {

// Something to do once everything before it is done, such as printing a row.
using Delivery = std::function<void()>;
using Deliver = std::function<void(Delivery)>;
using Job = std::function<void(int thread, const Deliver& deliver)>;

// Runs the jobs that `next` gives on several threads. Their deliveries run one at a time, in the
// order that a single thread would have made them. Memory stays bounded: a job that is far ahead
// waits. The first exception stops the work and is rethrown.
void run_in_order(int threads, const std::function<std::optional<Job>()>& next);

}  // namespace facedir
