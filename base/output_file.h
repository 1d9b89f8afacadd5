#pragma once

#include <cstdio>
#include <filesystem>
#include <ostream>
#include <stdexcept>
#include <streambuf>
#include <string_view>

namespace ascsim::tool {

// Its message names the file and the cause.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file that appears whole or not at all: text streams to a nameless file, which commit() links and renames, so even
// a killed process leaves nothing. Where the file system has no such files, a hidden neighbour stands in. Until then an
// older file of that name is untouched. `-` is standard output; devices and pipes are written directly.
class OutputFile : private std::streambuf {
 public:
  // Throws OutputError, so open outputs before a long run.
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Discards what was not committed.
  ~OutputFile() override;

  const std::filesystem::path& path() const { return path_; }
  bool is_standard_output() const { return path_ == "-" || path_ == "/dev/stdout"; }

  // Neither throws, so observers may write in mid-launch. A failure is kept for commit().
  void write(std::string_view text);
  std::ostream& stream() { return stream_; }

  // Throws OutputError.
  void commit();

 private:
  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int_type overflow(int_type c) override;
  void open();
  void link_nameless_file();
  void close();
  void check(bool succeeded);
  void throw_if_failed() const;

  std::filesystem::path path_;
  std::filesystem::path target_;   // path_ with its links followed
  std::filesystem::path partial_;  // empty when writing directly
  std::FILE* file_ = nullptr;
  bool is_nameless_ = false;  // partial_ does not exist yet
  int error_ = 0;             // the first errno
  std::ostream stream_{this};
};

}  // namespace ascsim::tool
