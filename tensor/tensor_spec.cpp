#include "tensor/tensor_spec.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "tensor/npy.h"

namespace ascsim::tool {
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

// Calls fill(offset, piece), and then visit, for each piece of a tensor.
template <class Fill>
void in_pieces(const TensorType& type, const PieceVisitor& visit, Fill&& fill) {
  constexpr int64_t kPieceBytes = int64_t{1} << 18;
  const int64_t bytes = type.bytes();
  Bytes buffer(std::min(bytes, kPieceBytes));
  for (int64_t offset = 0; offset < bytes; offset += kPieceBytes) {
    const std::span<std::byte> piece = std::span(buffer).first(std::min(bytes - offset, kPieceBytes));
    fill(offset, piece);
    visit(offset, piece);
  }
}

void generate(const TensorType& type, const Generator& generator, const PieceVisitor& visit) {
  Sampler sampler(generator, type.dtype);
  const int64_t width = abi::bytes_of(type.dtype);
  in_pieces(type, visit, [&](int64_t offset, std::span<std::byte> piece) {
    for (int64_t at = 0, index = offset / width; at < std::ssize(piece); at += width, ++index) {
      store_element(type.dtype, sampler.at(index), &piece[at]);
    }
  });
}

void read_file(const TensorType& type, const fs::path& file, const PieceVisitor& visit) {
  const auto require_unchanged = [&](bool holds) {
    if (!holds) throw InputError(fmt::format("{} changed while it was read", file.string()));
  };
  std::ifstream in = open_input(file);
  if (is_npy(file)) {
    const NpyHeader header = with_npy(file, read_npy_header);
    require_unchanged(header.type.bytes() == type.bytes());
    if (header.big_endian || header.fortran_order) return visit(0, with_npy(file, read_npy).data);
    in.seekg(-type.bytes(), std::ios::end);
  }
  in_pieces(type, visit, [&](int64_t /*offset*/, std::span<std::byte> piece) {
    require_unchanged(in.read(reinterpret_cast<char*>(piece.data()), std::ssize(piece)).good());
  });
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

void for_each_piece(const TensorSpec& spec, const PieceVisitor& visit) {
  if (const auto* file = std::get_if<fs::path>(&spec.source)) return read_file(spec.type, *file, visit);
  if (const auto* generator = std::get_if<Generator>(&spec.source)) return generate(spec.type, *generator, visit);
  visit(0, std::get<Bytes>(spec.source));
}

Tensor load(const TensorSpec& spec) {
  Tensor tensor{spec.type};
  tensor.data.reserve(spec.type.bytes());
  for_each_piece(spec, [&](int64_t /*offset*/, std::span<const std::byte> piece) {
    tensor.data.insert(tensor.data.end(), piece.begin(), piece.end());
  });
  return tensor;
}

void save(const Tensor& tensor, const fs::path& file) {
  OutputFile out(file);
  if (is_npy(file)) {
    write_npy(out.stream(), tensor);
  } else {
    out.write({reinterpret_cast<const char*>(tensor.data.data()), tensor.data.size()});
  }
  out.commit();
}

}  // namespace ascsim::tool
