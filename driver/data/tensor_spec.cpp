#include "driver/data/tensor_spec.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "driver/data/input_file.h"
#include "driver/data/npy.h"
#include "driver/input_error.h"
#include "traces/output_file.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;

template <class Result>
Result with_npy(const fs::path& file, Result (*read)(std::istream&, uint64_t)) {
  const uint64_t size = size_of_input(file);
  std::ifstream in = open_input(file);
  try {
    return read(in, size);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

TensorType type_of_npy(const fs::path& file, std::optional<DType> dtype, const std::optional<Shape>& shape) {
  const TensorType stored = with_npy(file, read_npy_header).type;
  TensorType wanted{dtype.value_or(stored.dtype), shape.value_or(stored.shape)};
  const bool as_bits =
      wanted.dtype == DType::Bfloat16 && (stored.dtype == DType::Uint16 || stored.dtype == DType::Int16);
  if ((wanted.dtype != stored.dtype && !as_bits) || wanted.bytes() != stored.bytes() ||
      !same_layout(wanted.shape, stored.shape)) {
    throw InputError(fmt::format("{} holds {}, but {} is needed", file.string(), stored.text(), wanted.text()));
  }
  return wanted;
}

TensorType type_of_raw(const fs::path& file, std::optional<DType> dtype, const std::optional<Shape>& shape) {
  const auto size = static_cast<int64_t>(size_of_input(file));
  if (!dtype) throw InputError(fmt::format("{} is raw data, so it needs a dtype", file.string()));
  const int64_t width = abi::bytes_of(*dtype);
  TensorType wanted{*dtype, shape.value_or(Shape{(size + width - 1) / width})};
  if (wanted.bytes() != size) {
    throw InputError(
        fmt::format("{} has {} bytes, but {} needs {}", file.string(), size, wanted.text(), wanted.bytes()));
  }
  return wanted;
}

// The standard fixes the engine's output but not that of its distributions, and seeded data must be the same on
// every host.
class Sampler {
 public:
  Sampler(const Generator& generator, DType dtype)
      : generator_(generator), floating_(is_floating(dtype)), engine_(generator.seed) {}

  Number at(int64_t index) {
    const Number first = generator_.first;
    const Number second = generator_.second;
    switch (generator_.kind) {
      case Generator::Kind::Ramp: return second == 0 ? first : first + index * second;
      case Generator::Kind::Uniform:
        if (floating_) return first + unit() * (second - first);
        return std::min(second, first + std::floor(unit() * (second - first + 1)));
      case Generator::Kind::Normal: {
        const double radius = std::sqrt(-2 * std::log(1 - unit()));
        return first + second * radius * std::cos(2 * std::numbers::pi * unit());
      }
    }
    return 0;
  }

 private:
  double unit() { return static_cast<double>(engine_() >> 11) * 0x1p-53; }

  Generator generator_;
  bool floating_;
  std::mt19937_64 engine_;
};

Bytes generate(const TensorType& type, const Generator& generator) {
  Bytes data(type.bytes());
  Sampler sampler(generator, type.dtype);
  const int64_t width = abi::bytes_of(type.dtype);
  for (int64_t index = 0, count = type.elements(); index < count; ++index) {
    store_element(type.dtype, sampler.at(index), &data[index * width]);
  }
  return data;
}

Bytes read_file(const TensorType& type, const fs::path& file) {
  Bytes data;
  if (is_npy(file)) {
    data = with_npy(file, read_npy).data;
  } else {
    data.resize(type.bytes());
    std::ifstream in = open_input(file);
    data.resize(in.read(reinterpret_cast<char*>(data.data()), type.bytes()).gcount());
  }
  if (std::ssize(data) != type.bytes()) throw InputError(fmt::format("{} changed while it was read", file.string()));
  return data;
}

}  // namespace

bool is_npy(const fs::path& file) { return extension_of(file) == ".npy"; }

TensorSpec spec_of_file(const fs::path& file, std::optional<DType> dtype, const std::optional<Shape>& shape) {
  if (is_npy(file)) return {type_of_npy(file, dtype, shape), file};
  if (extension_of(file) == ".bin") return {type_of_raw(file, dtype, shape), file};
  throw InputError(fmt::format("{} is neither .npy nor raw data (.bin)", file.string()));
}

TensorSpec spec_of_generator(const TensorType& type, const Generator& generator) {
  const auto require_held = [&](Number value) {
    if (!can_hold(type.dtype, value)) throw InputError(fmt::format("{} cannot hold {}", dtype_name(type.dtype), value));
  };
  const int64_t last = std::max<int64_t>(type.elements() - 1, 0);
  require_held(generator.first);
  if (generator.kind == Generator::Kind::Ramp) {
    for (const int64_t index : {std::min<int64_t>(1, last), last})
      require_held(Sampler(generator, type.dtype).at(index));
    return {type, generator};
  }
  require_held(generator.second);
  if (!std::isfinite(generator.first + generator.second)) throw InputError("random data needs finite parameters");
  if (generator.kind == Generator::Kind::Uniform && generator.second < generator.first) {
    throw InputError(fmt::format("the range from {} to {} is empty", generator.first, generator.second));
  }
  if (generator.kind == Generator::Kind::Normal && !is_floating(type.dtype)) {
    throw InputError(fmt::format("normal data needs a floating dtype, not {}", dtype_name(type.dtype)));
  }
  return {type, generator};
}

Tensor load(const TensorSpec& spec) {
  if (const auto* file = std::get_if<fs::path>(&spec.source)) return {spec.type, read_file(spec.type, *file)};
  if (const auto* generator = std::get_if<Generator>(&spec.source)) return {spec.type, generate(spec.type, *generator)};
  return {spec.type, std::get<Bytes>(spec.source)};
}

void save(const Tensor& tensor, const fs::path& file) {
  traces::OutputFile out(file);
  if (is_npy(file)) {
    write_npy(out.stream(), tensor);
  } else {
    out.write({reinterpret_cast<const char*>(tensor.data.data()), tensor.data.size()});
  }
  out.commit();
}

}  // namespace ascsim::driver
