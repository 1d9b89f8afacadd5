// Host source, read as tokens without being preprocessed: its headers are the vendor's, which are not here.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "source/lexer.h"
#include "source/source.h"

namespace ascsim::tool {

class HostFile {
 public:
  // Throws InputError.
  explicit HostFile(const std::filesystem::path& path);
  HostFile(const HostFile&) = delete;
  HostFile& operator=(const HostFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  const rewrite::Source& tokens() const { return tokens_; }
  // What follows each `#include` or `#define`: at least one token.
  std::vector<std::vector<SourceToken>> directives(std::string_view name) const;

 private:
  std::filesystem::path path_;
  std::string text_;
  rewrite::Source tokens_;
};

// The C++ files under a folder, at any depth, sorted.
std::vector<std::filesystem::path> sources_under(const std::filesystem::path& folder);

}  // namespace ascsim::tool
