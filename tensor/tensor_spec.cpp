#include "tensor/tensor_spec.h"

#include <fmt/core.h>

#include <algorithm>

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
  Sampler sampler(type, generator);
  int64_t left = type.elements();
  in_pieces(type, visit, [&](int64_t /*offset*/, std::span<std::byte> piece) {
    piece.back() = {};  // an odd number of 4-bit elements fills only half of it
    const int64_t count = std::min(left, elements_in(std::ssize(piece), type.dtype));
    sampler.fill(piece.data(), count);
    left -= count;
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

bool is_data_file(const fs::path& file) { return is_npy(file) || extension_of(file) == ".bin"; }

TensorSpec spec_of_file(const fs::path& file, std::optional<DType> dtype, const std::optional<Shape>& shape) {
  if (is_npy(file)) return {type_of_npy(file, dtype, shape), file};
  if (is_data_file(file)) return {type_of_raw(file, dtype, shape), file};
  throw InputError(fmt::format("{} is neither .npy nor raw data (.bin)", file.string()));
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
