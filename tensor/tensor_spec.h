// Where a tensor's data comes from. Its type is known, and checked, before any of the data is read or made.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "tensor/generator.h"
#include "tensor/tensor.h"

namespace ascsim::tool {

struct TensorSpec {
  TensorType type{};
  // Nothing for an output; a file is .npy or raw by its extension.
  std::variant<std::monostate, std::filesystem::path, Bytes, Generator> source{};

  bool has_data() const { return !std::holds_alternative<std::monostate>(source); }
};

bool is_npy(const std::filesystem::path& file);
// .npy or .bin
bool is_data_file(const std::filesystem::path& file);

// A .npy file must agree with the dtype and shape that are given, and supplies the others. A raw file needs a dtype,
// and is flat without a shape. Throws InputError.
TensorSpec spec_of_file(const std::filesystem::path& file, std::optional<DType> dtype,
                        const std::optional<Shape>& shape);

// Both need a `spec` that has data, and throw InputError. Pieces spare a large tensor a second copy in memory.
using PieceVisitor = std::function<void(int64_t offset, std::span<const std::byte> piece)>;
void for_each_piece(const TensorSpec& spec, const PieceVisitor& visit);
Tensor load(const TensorSpec& spec);

// As .npy or raw, by the extension. Throws OutputError.
void save(const Tensor& tensor, const std::filesystem::path& file);

}  // namespace ascsim::tool
