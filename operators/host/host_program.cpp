#include "operators/host/host_program.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <fstream>
#include <optional>
#include <set>
#include <thread>

#include "base/input_error.h"
#include "compile/diagnostics.h"
#include "compile/resources.h"
#include "operators/host/checkout_search.h"
#include "operators/host/closed_library.h"
#include "operators/host/compile_failure.h"
#include "operators/host/elf_facts.h"
#include "operators/host/gcc_leniency.h"
#include "operators/host/object_store.h"
#include "operators/host/symbol_search.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using Object = ObjectStore::Object;

fs::path toolkit_folder() { return resource_folder() / "toolkit"; }

ObjectStore::Aliases aliases_for(const HostLayout& layout) {
  ObjectStore::Aliases aliases = {{resource_folder(), std::string(kOwnFilesAlias)}};
  if (layout.opbase()) aliases.emplace_back(*layout.opbase(), "opbase");
  aliases.emplace_back(layout.root(), "");
  return aliases;
}

// Tiling is a program of its own. An aclnn layer runs in its caller's process.
enum class HostPart : uint8_t { Tiling, AclnnLayer };

Arguments host_options(HostPart part, const HostLayout::Paths& include_folders) {
  const bool is_layer = part == HostPart::AclnnLayer;
  Arguments options = {"-std=c++17", "-O0", is_layer ? "-fPIC" : "-fno-pie", "-gline-tables-only",
                       "-fdebug-compilation-dir=.", "-ferror-limit=10", "-DLOG_CPP", "-DDISABLE_COMPILE_V1",
                       // The vendor builds with g++, which lets these pass.
                       "-Wno-everything", "-fno-strict-return"};
  const auto add = [&](const fs::path& folder) { options.insert(options.end(), {"-I", folder}); };
  const std::vector<fs::path>& ours = header_folders();
  for (const fs::path& folder : {toolkit_folder() / "include", toolkit_folder() / "names", ours[1], ours[0]})
    add(folder);
  for (const fs::path& folder : include_folders) add(folder);
  add(ours[2]);
  if (is_layer) {
    add(toolkit_folder() / "opdev_names");
    options.emplace_back("-DOP_LOG_LIBOPAPI_ONLY");
  }
  return options;
}

// The program links the same C and C++ libraries as this process. A layer has libascsim.so too.
bool is_of_system(HostPart part, const std::string& symbol) {
  const std::string name = demangled_symbol(symbol);
  const bool is_of_aclnn = name.starts_with("acl") || name.starts_with("op::") || name.starts_with("l0op::");
  if (part == HostPart::Tiling && is_of_aclnn) return false;
  const bool is_from_start_files = symbol == "__dso_handle" || symbol == "_GLOBAL_OFFSET_TABLE_" || symbol == "atexit";
  return is_from_start_files || dlsym(RTLD_DEFAULT, symbol.c_str()) != nullptr;
}

// As opposed to the toolkit, which no checkout defines.
bool is_of_operator_library(const std::string& symbol) {
  const std::string name = demangled_symbol(symbol);
  return !answer_of_empty_banks(name.substr(0, name.find_first_of("(["))) &&
         std::ranges::none_of(
             std::array{"ge::", "gert::", "fe::", "AscendC::", "platform_ascendc::", "matmul_tiling::"},
             [&](const char* scope) { return name.starts_with(scope); });
}

class ProgramBuilder {
 public:
  ProgramBuilder(const HostLayout& layout, HostPart part)
      : layout_(layout), part_(part), store_(*cache_, aliases_for(layout)) {}

  HostObjects gather() {
    // A precompiled header holds the paths of its files, so it cannot move with them.
    Arguments options = host_options(part_, {});
    options.insert(options.end(), {"-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp", "-xc++-header"});
    prelude_ = required(store_.compile(prelude_source(), options, resource_folder()));

    HostLayout::Paths sources = layout_.needed_sources();
    if (part_ == HostPart::Tiling) sources.push_back(runtime_main());
    for (const Object& object : compile_all(sources)) take(required(object));
    while (take_what_is_wanted()) {
    }
    return {linked_, defined_, wanted_, cache_};
  }

 private:
  static fs::path runtime_main() { return toolkit_folder() / "runtime/main.cpp"; }

  fs::path prelude_source() const {
    return toolkit_folder() / "include/ascsim" / (part_ == HostPart::Tiling ? "toolkit/prelude.h" : "opdev/opdev.h");
  }

  Object required(Object object) const {
    if (object.file.empty()) reject_host_code(layout_, object.errors);
    return object;
  }

  Object compile(const fs::path& source) {
    const bool is_runtime = source == runtime_main();
    Arguments options = host_options(part_, is_runtime ? HostLayout::Paths{} : layout_.include_folders_of(source));
    // The build of some libraries gives their logging macros these tags.
    options.insert(options.end(), {"-DOPS_UTILS_LOG_SUB_MOD_NAME=\"OP_TILING\"", "-DOPS_UTILS_LOG_PACKAGE_TYPE=\"\""});
    for (const std::string& define : is_runtime ? Arguments{} : layout_.defines()) {
      if (define.empty()) throw InputError("-D needs the name of a macro");
      options.push_back("-D" + define);
    }
    // One unit is much faster than several.
    for (const fs::path& part : is_runtime ? children_of(source.parent_path()) : HostLayout::Paths{}) {
      if (part != source && part.extension() == ".cpp") options.insert(options.end(), {"-include", part});
    }
    for (std::optional<Object> failed;;) {
      const Arguments edits = leniency_.arguments();
      Arguments unkeyed = edits;
      // A precompiled header does not suit another dialect.
      const bool is_relaxed =
          std::ranges::count(options, kRelaxedTemplateArguments) + std::ranges::count(options, kWithoutClimits) > 0;
      unkeyed.insert(unkeyed.end(),
                     {is_relaxed ? "-include" : "-include-pch", is_relaxed ? prelude_source() : prelude_.file});
      Object object = store_.compile(source, options, prelude_.contents_hash, unkeyed);
      leniency_.learn_from(object.errors);
      if (!object.file.empty()) return object;
      if (failed && object.errors.find("unknown argument") != std::string::npos) return *failed;
      if (!add_options_for(object.errors, source, options) && leniency_.arguments() == edits) return object;
      failed = std::move(object);
    }
  }

  // False if these errors call for none that is new.
  bool add_options_for(const std::string& diagnostics, const fs::path& source, Arguments& options) {
    const size_t before = options.size();
    const auto add = [&](const Arguments& more) {
      if (std::ranges::count(options, more.back()) == 0) options.insert(options.end(), more.begin(), more.end());
    };
    for (const Diagnostic& error : read_diagnostics(diagnostics, Diagnostic::Level::Error)) {
      for (const std::string& option : options_to_be_like_gcc(error)) add({option});
      if (!error.message.is(Topic::MissingHeader)) continue;
      if (const auto folder = checkout_.folder_with(error.message.quoted(), source)) add({"-I", *folder});
    }
    return options.size() > before;
  }

  std::vector<Object> compile_all(const HostLayout::Paths& sources) {
    tried_.insert(sources.begin(), sources.end());
    std::vector<Object> objects(sources.size());
    std::atomic<size_t> next = 0;
    std::vector<std::exception_ptr> failures(sources.size());
    const auto work = [&] {
      for (size_t i = 0; (i = next++) < sources.size();) {
        try {
          objects[i] = compile(sources[i]);
        } catch (...) {
          failures[i] = std::current_exception();
        }
      }
    };
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<size_t>(std::thread::hardware_concurrency(), sources.size())) {
      helpers.emplace_back(work);
    }
    work();
    helpers.clear();
    for (const std::exception_ptr& failure : failures) {
      if (failure) std::rethrow_exception(failure);
    }
    return objects;
  }

  void take(const Object& object) {
    const ObjectSymbols symbols = symbols_of_object(object.file);
    linked_.push_back(object.file);
    headers_.insert(object.files_read.begin(), object.files_read.end());
    for (const std::string& symbol : symbols.defined) {
      defined_.insert(symbol);
      wanted_.erase(symbol);
    }
    for (const std::string& symbol : symbols.wanted) {
      if (!defined_.contains(symbol) && !is_of_system(part_, symbol)) wanted_.insert(symbol);
    }
  }

  // As a linker does with an archive. False once there is nothing left to try.
  bool take_what_is_wanted() {
    const auto is_useful = [&](const Object& object) {
      const std::vector<std::string> defined = symbols_of_object(object.file).defined;
      return std::any_of(defined.begin(), defined.end(), [&](const auto& symbol) { return wanted_.contains(symbol); });
    };
    if (const auto spare = std::find_if(spare_.begin(), spare_.end(), is_useful); spare != spare_.end()) {
      take(*spare);
      spare_.erase(spare);
      return true;
    }

    const HostLayout::Paths others = layout_.other_sources({headers_.begin(), headers_.end()});
    std::set<fs::path> guesses;
    for (const std::string& symbol : wanted_) {
      const auto guess = std::find_if(others.begin(), others.end(), [&](const fs::path& source) {
        return !tried_.contains(source) && search_.may_define(source, symbol);
      });
      if (guess != others.end()) guesses.insert(*guess);
    }
    for (const Object& object : compile_all({guesses.begin(), guesses.end()})) {
      // A layer refers to many operators that it seldom calls. A call then stops by name.
      if (object.file.empty() && part_ == HostPart::AclnnLayer) {
        spdlog::info("left out, since it does not compile: {}", object.errors);
      } else {
        spare_.push_back(required(object));
      }
    }
    return !guesses.empty() || try_sources_elsewhere(others);
  }

  // For the library's own symbols that are still wanted. A source that does not compile is passed over.
  bool try_sources_elsewhere(const HostLayout::Paths& others) {
    std::optional<HostLayout::Paths> all;
    std::set<fs::path> guesses;
    for (const std::string& symbol : wanted_) {
      if (part_ != HostPart::Tiling || !is_of_operator_library(symbol) || !searched_for_.insert(symbol).second)
        continue;
      if (!all) all = layout_.sources_of_all_operators();
      for (const fs::path& source : *all) {
        if (!tried_.contains(source) && search_.may_define(source, symbol)) guesses.insert(source);
      }
      // Its source may call a class by another name than its header does.
      for (const fs::path& source : others) {
        const auto declares = [&](const fs::path& header) {
          return header.stem() == source.stem() && search_.may_declare(header, symbol);
        };
        if (!tried_.contains(source) && std::ranges::any_of(headers_, declares)) guesses.insert(source);
      }
    }
    const HostLayout::Paths sources(guesses.begin(), guesses.end());
    const std::vector<Object> objects = compile_all(sources);
    for (size_t i = 0; i < objects.size(); ++i) {
      if (objects[i].file.empty()) continue;
      spdlog::info("{} may define what the build files do not lead to", sources[i].string());
      spare_.push_back(objects[i]);
    }
    return !guesses.empty();
  }

  const HostLayout& layout_;
  HostPart part_;
  std::shared_ptr<const Cache> cache_ = std::make_shared<const Cache>();
  ObjectStore store_;
  GccLeniency leniency_{cache_->scratch()};
  SymbolSearch search_;
  CheckoutSearch checkout_{{layout_.folder().root, layout_.opbase().value_or("")}};
  Object prelude_;
  std::set<fs::path> tried_;
  std::vector<Object> spare_;  // compiled on a guess, and not needed so far
  std::vector<fs::path> linked_;
  std::set<fs::path> headers_;
  std::set<std::string> defined_;
  std::set<std::string> wanted_;
  std::set<std::string> searched_for_;
};

}  // namespace

std::string traps_for(const std::set<std::string>& symbols) {
  std::string source = "namespace ascsim::abi { [[noreturn]] void unsupported(const char*); }\n";
  size_t count = 0;
  for (const std::string& symbol : symbols) {
    const std::string name = demangled_symbol(symbol);
    if (name != symbol && name.find('(') == std::string::npos) continue;
    const std::string function = name.substr(0, name.find_first_of("(["));
    const std::optional<int> answer = answer_of_empty_banks(function);
    const std::string body =
        answer ? fmt::format("return {};", *answer) : fmt::format("ascsim::abi::unsupported(\"{}\");", function);
    source +=
        fmt::format("int ascsim_trap{0}() asm(\"{1}\");\nint ascsim_trap{0}() {{ {2} }}\n", count++, symbol, body);
  }
  return count == 0 ? "" : source;
}

fs::path build_host_program(const HostLayout& layout) {
  if (layout.type().empty()) {
    throw InputError(
        fmt::format("{} defines no operator: no file in its op_host has an OP_ADD", layout.folder().path.string()));
  }
  const HostObjects objects = ProgramBuilder(layout, HostPart::Tiling).gather();
  const Cache& cache = *objects.cache;
  // Line tables are read without knowing where the program was loaded.
  Arguments arguments = {"-no-pie", "-std=c++17", "-w"};
  for (const fs::path& object : objects.files) arguments.push_back(object);
  const std::string traps = traps_for(objects.wanted);
  Arguments key = arguments;
  key.push_back(traps);
  return cache.find_or_build(content_hash(key), [&](const fs::path& output) {
    if (!traps.empty()) {
      std::ofstream(cache.scratch() / "traps.cpp") << traps;
      arguments.push_back(cache.scratch() / "traps.cpp");
    }
    arguments.insert(arguments.end(), {"-o", output});
    const ClangResult result = run_clang(arguments);
    if (!result.succeeded) reject_host_code(layout, result.diagnostics);
  });
}

HostObjects compile_aclnn_layer(const HostLayout& layout) {
  return ProgramBuilder(layout, HostPart::AclnnLayer).gather();
}

}  // namespace ascsim::tool
