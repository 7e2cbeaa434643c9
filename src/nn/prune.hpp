#pragma once

#include <functional>

#include "nn/examples.hpp"

namespace facedir {

// Removes hidden units of a fully connected network one at a time, for as long as validation
// accuracy stays what it was. `retrain` gives a smaller network a short chance to recover.
// Once `stop` says so, it returns what it has reached.
Network prune(Network network, const Examples& training, const Examples& validation, Loss loss,
              const std::function<Network(const Network&)>& retrain,
              const std::function<bool()>& stop = {});

}  // namespace facedir
