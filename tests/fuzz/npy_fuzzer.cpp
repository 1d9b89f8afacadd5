#include <cstdlib>
#include <sstream>

#include "base/input_error.h"
#include "tensor/npy.h"

// Any bytes are refused, or give a tensor that survives being written and read again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ascsim::tool;
  Tensor tensor;
  try {
    std::istringstream in(std::string(data, data + size));
    tensor = read_npy(in, size);
  } catch (const ascsim::InputError&) {
    return 0;
  }
  std::stringstream file;
  write_npy(file, tensor);
  const Tensor again = read_npy(file, file.str().size());
  if (again.data != tensor.data || again.type.shape != tensor.type.shape) std::abort();
  return 0;
}
