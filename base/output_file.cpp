#include "base/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

namespace ascsim::tool {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
  open();
  check(file_ != nullptr);
  throw_if_failed();
}

OutputFile::~OutputFile() {
  close();
  if (!partial_.empty()) std::remove(partial_.c_str());
}

void OutputFile::open() {
  if (is_standard_output()) {
    file_ = stdout;
    return;
  }
  std::error_code unreachable;  // fopen() meets the same obstacle, and names it
  const fs::file_status status = fs::status(path_, unreachable);
  const bool is_descriptor = path_ == "/dev/stderr" || path_.parent_path() == "/dev/fd";
  if (is_descriptor || !path_.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    file_ = std::fopen(path_.c_str(), "ae");
    return;
  }
  // Absolute, because a program under simulation may change the working folder.
  target_ = fs::exists(status) ? fs::canonical(path_) : fs::absolute(path_);
  partial_ = target_.parent_path() / fmt::format(".ascsim-{:08x}.partial", std::random_device()());
  const int nameless = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  is_nameless_ = nameless >= 0;
  file_ = is_nameless_ ? fdopen(nameless, "w") : std::fopen(partial_.c_str(), "wxe");
}

// A link cannot replace a file, so the rename is still needed.
void OutputFile::link_nameless_file() {
  const std::string descriptor = fmt::format("/proc/self/fd/{}", fileno(file_));
  check(std::fflush(file_) == 0 &&
        linkat(AT_FDCWD, descriptor.c_str(), AT_FDCWD, partial_.c_str(), AT_SYMLINK_FOLLOW) == 0);
}

void OutputFile::write(std::string_view text) {
  if (error_ == 0 && file_ != nullptr) check(std::fwrite(text.data(), 1, text.size(), file_) == text.size());
}

void OutputFile::commit() {
  if (error_ == 0 && std::exchange(is_nameless_, false)) link_nameless_file();
  close();
  if (error_ == 0 && !partial_.empty()) check(std::rename(partial_.c_str(), target_.c_str()) == 0);
  throw_if_failed();
  partial_.clear();
}

void OutputFile::close() {
  std::FILE* file = std::exchange(file_, nullptr);
  if (file != nullptr) check((file == stdout ? std::fflush(file) : std::fclose(file)) == 0);
}

void OutputFile::check(bool succeeded) {
  if (!succeeded && error_ == 0) error_ = errno;
}

void OutputFile::throw_if_failed() const {
  if (error_ != 0) throw OutputError(fmt::format("cannot write '{}': {}", path_.string(), std::strerror(error_)));
}

std::streamsize OutputFile::xsputn(const char* text, std::streamsize size) {
  write({text, static_cast<size_t>(size)});
  return size;
}

OutputFile::int_type OutputFile::overflow(int_type c) {
  const char byte = traits_type::to_char_type(c);
  if (c != traits_type::eof()) write({&byte, 1});
  return traits_type::not_eof(c);
}

}  // namespace ascsim::tool
