#include "operators/tables/lane_file.h"

#include <algorithm>
#include <string>
#include <utility>

#include "base/input_file.h"
#include "base/output_file.h"
#include "operators/tables/tolerance.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

Bytes bytes_in_file(const fs::path& file) {
  const std::string text = read_input(file, kMaxTensorBytes);
  const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

}  // namespace

LaneFile::LaneFile(const StatedType& type, const Shape& shape, Bytes data)
    : type_(&type),
      data_(std::move(data)),
      size_(std::min<int64_t>(type.lanes_in(elements_of(shape)), std::ssize(data_) * 8 / abi::bits_of(type.lane))) {}

LaneFile::LaneFile(const StatedTensor& tensor)
    : LaneFile(stated_type(tensor.dtype), tensor.shape, bytes_in_file(tensor.file)) {}

LaneFile::LaneFile(const ExpectedValues& values)
    : LaneFile(stated_type(values.dtype), values.shape, bytes_in_file(values.file)) {}

Number LaneFile::scale() const { return scale_of(*type_, data_, size_); }

fs::path LaneFile::save(const fs::path& file) const { return save_bytes(file, data_); }

fs::path save_bytes(const fs::path& file, std::span<const std::byte> data) {
  std::error_code ignored;  // opening the file says what is wrong
  fs::create_directories(file.parent_path(), ignored);
  OutputFile out(fs::absolute(file));
  out.write({reinterpret_cast<const char*>(data.data()), data.size()});
  out.commit();
  return out.path();
}

}  // namespace ascsim::tool
