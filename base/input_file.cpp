#include "base/input_file.h"

#include <fmt/core.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <cstring>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

}  // namespace

std::string extension_of(const std::filesystem::path& path) {
  return boost::algorithm::to_lower_copy(path.extension().string(), std::locale::classic());
}

uint64_t size_of_input(const std::filesystem::path& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  if (error) refuse(path, error == std::errc::not_supported ? "not a regular file" : error.message());
  return size;
}

std::ifstream open_input(const std::filesystem::path& path) {
  std::ifstream in(path, std::ios::binary);
  if (!in) refuse(path, std::strerror(errno));
  return in;
}

std::string read_input(const std::filesystem::path& path, uint64_t max_bytes) {
  const uint64_t size = size_of_input(path);
  if (size > max_bytes) refuse(path, fmt::format("it has {} bytes, and the limit is {}", size, max_bytes));
  std::string bytes(size, '\0');
  if (!open_input(path).read(bytes.data(), static_cast<std::streamsize>(size))) refuse(path, "it ended early");
  return bytes;
}

}  // namespace ascsim::tool
