// The raw file of a case's tensor, read into memory as a row of lanes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "operators/tables/stated_types.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

class LaneFile {
 public:
  LaneFile(const StatedType& type, const Shape& shape, Bytes data);
  // Both throw InputError.
  explicit LaneFile(const StatedTensor& tensor);
  explicit LaneFile(const ExpectedValues& values);

  const StatedType& type() const { return *type_; }
  const Bytes& data() const { return data_; }
  int64_t size() const { return size_; }
  uint64_t bits(int64_t lane) const { return type_->load_bits(data_, lane); }
  Number operator[](int64_t lane) const { return type_->decode(bits(lane)); }
  void set_bits(int64_t lane, uint64_t bits) { type_->store_bits(data_, lane, bits); }
  // As ValueScale has it.
  Number scale() const;

  // Makes the folder too, and gives the absolute path. Throws OutputError.
  std::filesystem::path save(const std::filesystem::path& file) const;

 private:
  const StatedType* type_;
  Bytes data_;
  int64_t size_;
};

std::filesystem::path save_bytes(const std::filesystem::path& file, std::span<const std::byte> data);

}  // namespace ascsim::tool
