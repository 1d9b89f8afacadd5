// The symbols of an ELF file that the compiler has made, and the references between them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

// On x86-64 an addend counts from the end of the field that is relocated. On aarch64 it is the target's own offset.
#if defined(__x86_64__)
inline constexpr uint64_t kRelocatedFieldBytes = 4;
#else
inline constexpr uint64_t kRelocatedFieldBytes = 0;
#endif

struct SymbolTable {
  struct Symbol {
    enum class Kind : uint8_t { Undefined, Function, Variable, Constant, Other };

    std::string name;
    Kind kind = Kind::Other;
    uint64_t address = 0;
    uint64_t size = 0;
  };

  // From the code at `place`, to an undefined symbol or else to about `target`. Only a link with --emit-relocs has any.
  struct Reference {
    uint64_t place = 0;
    size_t symbol = 0;
    uint64_t target = 0;
  };

  static constexpr std::string_view kReferencesSection = ".ascsim.references";

  // In an object, each section has addresses of its own. Throws InputError.
  explicit SymbolTable(const std::filesystem::path& file);

  std::vector<Symbol> symbols;
  std::vector<Reference> references;
  std::string recorded_references;  // that section's text
};

}  // namespace ascsim::tool
