#pragma once

#include <floatfann.h>

// FANN's 960-30-4 network, set up to follow the book recipe.
inline fann* make_fann_book() {
  fann* network = fann_create_standard(3, 960, 30, 4);
  fann_set_activation_function_hidden(network, FANN_SIGMOID);
  fann_set_activation_function_output(network, FANN_SIGMOID);
  fann_set_training_algorithm(network, FANN_TRAIN_INCREMENTAL);
  fann_set_train_error_function(network, FANN_ERRORFUNC_LINEAR);
  fann_set_learning_rate(network, 0.3F);
  fann_set_learning_momentum(network, 0.3F);
  fann_randomize_weights(network, -0.05F, 0.05F);
  return network;
}
