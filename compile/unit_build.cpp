#include "compile/unit_build.h"

#include <fmt/core.h>

#include <cstddef>

#include "compile/cube_build.h"
#include "compile/cube_objects.h"
#include "compile/device_build.h"
#include "compile/diagnosis.h"
#include "compile/diagnostics.h"
#include "compile/entry_point.h"
#include "compile/googletest.h"
#include "compile/repairs.h"
#include "compile/unit_object.h"

namespace ascsim::tool {
namespace {

constexpr int kMostRepairRounds = 16;

void append_to(Arguments& all, const Arguments& more) { all.insert(all.end(), more.begin(), more.end()); }

std::string file_of_unit(const UnitBuild& build, size_t unit) {
  return build.cache.scratch() / fmt::format("unit{}.ii", unit);
}

DeviceBuild device_build_of(const UnitBuild& build) {
  const CompileOptions& options = build.units.manifest.options;
  DeviceLinkage linkage{.names_host_processor = options.names_host_processor};
  if (options.is_separate) {
    linkage.suffix += '.' + build.units.choices.unit_number;
    linkage.is_shared = options.shares_device_code || options.has_launch_stubs;
    if (options.is_cube_build) linkage.imported_suffix = kCubeSuffix;
  }
  return {.chip = *options.chip,
          .refuses = build.refuses,
          .linkage = linkage,
          .options = options.clang_options,
          .tolerates_missing_symbols = options.is_for_kernels};
}

ClangResult compile_texts(const UnitBuild& build, const std::vector<std::string>& texts,
                          const std::filesystem::path& output) {
  const Manifest& manifest = build.units.manifest;
  const CompileOptions& options = manifest.options;
  Arguments files;
  for (size_t i = 0; i < texts.size(); ++i) {
    files.push_back(file_of_unit(build, i));
    write_scratch_file(files.back(), texts[i]);
  }
  const DeviceBuild device = device_build_of(build);
  const Arguments of_two_builds =
      manifest.has_cube_build || options.is_cube_build ? two_build_arguments() : Arguments{};
  Arguments for_link = options.is_executable ? entry_point_arguments() : Arguments{};
  append_to(for_link, build.cube_objects);
  append_to(for_link, of_two_builds);
  if (build.test_program == nullptr && !options.is_separate && !options.is_cube_build)
    return device.binary(texts, files, for_link, output);

  ClangResult objects = build.test_program != nullptr ? build_test_objects(*build.test_program, device.chip, texts,
                                                                           files, of_two_builds, build.cache)
                                                      : device.objects(texts, files, of_two_builds);
  if (!objects.succeeded || options.is_cube_build) return objects;
  return options.is_separate ? link_unit_object(files.front() + ".o", build.cube_objects, output)
                             : link_test_program(*build.test_program, files, build.cache, for_link, output);
}

}  // namespace

std::vector<std::string> UnitBuild::inputs() const {
  std::vector<std::string> all = building_arguments();
  if (units.manifest.options.is_executable) append_to(all, entry_point_arguments());
  all.emplace_back(refuses ? "checked" : "");
  append_to(all, units.texts);
  if (test_program == nullptr) return all;
  append_to(all, test_program->prefixes);
  append_to(all, test_program->helpers);
  append_to(all, googletest_libraries(test_program->uses_mocks));
  return all;
}

bool UnitBuild::run(const std::filesystem::path& output) const {
  ClangResult result = compile_texts(*this, units.texts, output);
  if (result.succeeded) return true;
  std::string diagnostics = result.diagnostics;
  std::vector<std::string> repaired = units.texts;
  // Clang stops after a few errors, so one round may not show them all.
  for (int round = 0; round < kMostRepairRounds && repair(repaired, result.diagnostics); ++round) {
    result = compile_texts(*this, repaired, output);
    if (result.succeeded) return true;
    if (!has_given_way(repaired)) diagnostics = result.diagnostics;
  }
  if (!units.choices.constant_key && tells_of(result.diagnostics, Topic::KeyIsNoConstant)) return false;
  reject_source(diagnostics, units.manifest.options, preprocessed);
}

Arguments UnitBuild::objects() const {
  Arguments files;
  for (size_t i = 0; i < units.texts.size(); ++i) files.push_back(file_of_unit(*this, i) + ".o");
  return files;
}

}  // namespace ascsim::tool
