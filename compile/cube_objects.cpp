#include "compile/cube_objects.h"

#include <fmt/core.h>
#include <unistd.h>

#include <set>
#include <system_error>
#include <utility>

#include "base/input_error.h"
#include "base/process.h"
#include "compile/cube_build.h"
#include "compile/preprocessor.h"
#include "compile/symbol_table.h"

namespace ascsim::tool {
namespace {

void run_objcopy(Arguments arguments) {
  const MemoryFile log;
  try {
    if (wait_for(start_program({"objcopy", std::move(arguments), {{STDERR_FILENO, log.descriptor()}}})) == 0) return;
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot run objcopy: {}; install binutils", error.code().message()));
  }
  throw InputError("objcopy failed: " + log.head(size_t{1} << 12));
}

}  // namespace

const Arguments& two_build_arguments() {
  static const Arguments arguments{"-ffunction-sections", "-Wl,--emit-relocs"};
  return arguments;
}

void set_apart(std::span<const std::string> objects) {
  using SymbolKind = SymbolTable::Symbol::Kind;
  std::set<std::string> defined;
  for (const std::string& object : objects) {
    for (const SymbolTable::Symbol& symbol : SymbolTable(object).symbols) {
      if (symbol.kind != SymbolKind::Undefined && symbol.kind != SymbolKind::Other && !symbol.name.empty())
        defined.insert(symbol.name);
    }
  }
  std::string renamings;
  for (const std::string& name : defined) renamings += fmt::format("{0} {0}{1}\n", name, kCubeSuffix);
  const std::string list = objects.front() + ".names";
  write_scratch_file(list, renamings);
  for (const std::string& object : objects) {
    run_objcopy({"--redefine-syms=" + list, "--remove-section=.init_array*", "--remove-section=.llvm_addrsig", object});
  }
}

void record_references(const std::filesystem::path& object) {
  const std::string list = object.string() + ".references";
  write_scratch_file(list, CubeBuild(object).references_by_name());
  run_objcopy({fmt::format("--add-section={}={}", SymbolTable::kReferencesSection, list), object});
  std::filesystem::remove(list);
}

}  // namespace ascsim::tool
