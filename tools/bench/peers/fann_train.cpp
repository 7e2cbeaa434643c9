// fann_train TRAINING VALIDATION: 1,000 book epochs, validating after each.

#include "fann_book.hpp"

int main(int count, char** words) {
  if (count != 3) return 2;
  fann* network = make_fann_book();
  fann_train_data* training = fann_read_train_from_file(words[1]);
  fann_train_data* validation = fann_read_train_from_file(words[2]);
  for (int epoch = 0; epoch < 1000; ++epoch) {
    fann_train_epoch(network, training);
    fann_test_data(network, validation);
  }
}
