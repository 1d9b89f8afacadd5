#include "compile/device_build.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/input_error.h"
#include "base/input_file.h"
#include "compile/address_spaces.h"
#include "compile/diagnostics.h"
#include "compile/language/array_bounds.h"
#include "compile/language/device_code.h"
#include "compile/language/divisions.h"
#include "compile/language/missing_symbols.h"
#include "compile/language/plain_addresses.h"
#include "compile/language/polling_loops.h"
#include "compile/language/rules.h"
#include "compile/language/watch_calls.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"
#include "compile/rewrite/library_code.h"

namespace ascsim::tool {
namespace {

constexpr uint64_t kMaxIrBytes = uint64_t{4} << 30;

ClangResult build_with(const Arguments& more) {
  Arguments arguments = building_arguments();
  arguments.insert(arguments.end(), more.begin(), more.end());
  return run_clang(std::move(arguments));
}

// Edits the file, and gives the refusals as text.
std::string inspect(const DeviceBuild& build, const std::string& unit, const std::string& ir_file) {
  const std::string text = read_input(ir_file, kMaxIrBytes);
  ir::Module module(text);
  const QualifiedSource source(unit, header_folders());
  const DeviceCode code(module, source, build.chip);
  std::vector<Refusal> refusals;
  if (build.refuses) {
    for (const auto check : {check_arithmetic, check_references, check_stack}) {
      check({module, source, code, build.chip}, refusals);
    }
    check_address_spaces(source, build.chip, ir_file + ".spaces.ii", refusals);
  }
  if (build.watches_scalars) {
    add_watch_calls(module, code);
    defer_division_checks(module, code);
  }
  check_array_pointers(module, source, code);
  hide_views(module, source);
  mark_polling_loops(module, code);
  const std::string edited = module.edited();
  const std::string split = build.linkage ? split_sides(edited, code, source, *build.linkage) : edited;
  write_scratch_file(ir_file, build.tolerates_missing_symbols ? tolerate_missing_symbols(split) : split);
  return describe_refusals(refusals, source);
}

std::string ir_file_of(const std::string& file) { return file + ".ll"; }

// With a repair, or with a constant key.
bool will_be_tried_again(const std::string& diagnostics) {
  return std::ranges::any_of(std::array{Topic::KeyIsNoConstant, Topic::AmbiguousName, Topic::AmbiguousConditional,
                                        Topic::AmbiguousSpecialisation, Topic::Redefinition},
                             [&](Topic topic) { return tells_of(diagnostics, topic); });
}

ClangResult make_ir(const DeviceBuild& build, std::span<const std::string> units, const Arguments& files,
                    std::span<const Arguments> front_end) {
  ClangResult all{true, ""};
  std::string refusals;
  for (size_t i = 0; i < units.size(); ++i) {
    Arguments arguments = front_end.empty() ? Arguments{} : front_end[i];
    // What a precompiled prefix uses cannot be seen.
    std::string unit = arguments.empty() ? rewrite::without_unused_library_code(units[i], header_folders()) : units[i];
    write_scratch_file(files[i], unit);
    arguments.insert(arguments.end(), build.options.begin(), build.options.end());
    arguments.insert(arguments.end(),
                     {"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", files[i], "-o", ir_file_of(files[i])});
    ClangResult result = build_with(arguments);
    if (!result.succeeded && unit != units[i] && !will_be_tried_again(result.diagnostics)) {
      // With the whole library, clang can suggest the name that was meant.
      unit = units[i];
      write_scratch_file(files[i], unit);
      result = build_with(arguments);
    }
    all = {all.succeeded && result.succeeded, all.diagnostics + result.diagnostics};
    if (all.succeeded) refusals += inspect(build, unit, ir_file_of(files[i]));
  }
  if (!all.succeeded || refusals.empty()) return all;
  refusals.pop_back();
  throw InputError("the device's compiler would refuse the source:\n" + refusals);
}

}  // namespace

ClangResult DeviceBuild::binary(std::span<const std::string> units, const Arguments& files, const Arguments& more,
                                const std::filesystem::path& output) const {
  if (ClangResult front_end = make_ir(*this, units, files, {}); !front_end.succeeded) return front_end;
  Arguments arguments = {"-o", output};
  if (linkage) arguments.emplace_back("-fvectorize");
  for (const std::string& file : files) arguments.push_back(ir_file_of(file));
  arguments.insert(arguments.end(), more.begin(), more.end());
  return build_with(arguments);
}

ClangResult DeviceBuild::objects(std::span<const std::string> units, const Arguments& files, const Arguments& more,
                                 std::span<const Arguments> front_end) const {
  ClangResult result = make_ir(*this, units, files, front_end);
  for (size_t i = 0; i < files.size() && result.succeeded; ++i) {
    Arguments arguments = more;
    if (linkage) arguments.emplace_back("-fvectorize");
    arguments.insert(arguments.end(), {"-c", ir_file_of(files[i]), "-o", files[i] + ".o"});
    result = build_with(arguments);
  }
  return result;
}

}  // namespace ascsim::tool
