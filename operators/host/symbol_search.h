// Guesses from its text whether a source defines a symbol, so that only those which are needed get compiled.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "compile/checkout/host_file.h"

namespace ascsim::tool {

std::string demangled_symbol(const std::string& symbol);

class SymbolSearch {
 public:
  // Throws InputError.
  bool may_define(const std::filesystem::path& source, const std::string& symbol);
  bool may_declare(const std::filesystem::path& header, const std::string& symbol);

 private:
  struct Read {
    std::string text{};
    std::unique_ptr<HostFile> file{};  // only once the text looks promising
  };

  std::map<std::filesystem::path, Read> sources_;
};

}  // namespace ascsim::tool
