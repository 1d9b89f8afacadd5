#include "compile/test_program.h"

#include "compile/device_build.h"
#include "compile/googletest.h"
#include "compile/preprocessor.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Leaves the cache's build function without a file.
struct PieceFailed {
  ClangResult result;
};

Arguments with_building_arguments(std::initializer_list<std::string> more) {
  Arguments arguments = building_arguments();
  arguments.insert(arguments.end(), more);
  return arguments;
}

void build_piece(Arguments arguments, const std::string& input, const fs::path& output) {
  arguments.insert(arguments.end(), {input, "-o", output});
  ClangResult result = run_clang(std::move(arguments));
  if (!result.succeeded) throw PieceFailed{std::move(result)};
}

fs::path shared_piece(const Cache& cache, const Arguments& arguments, const std::string& text) {
  Arguments inputs = arguments;
  inputs.push_back(text);
  return cache.find_or_build(content_hash(inputs), [&](const fs::path& output) {
    const fs::path source = cache.scratch() / "piece.ii";
    write_scratch_file(source, text);
    build_piece(arguments, source, output);
  });
}

// The header holds its own source, whose scratch folder is gone when it is read.
Arguments precompiled(const std::string& prefix, const Cache& cache) {
  const Arguments arguments = with_building_arguments(
      {"-c", "-Xclang", "-emit-pch", "-Xclang", "-fmodules-embed-all-files", "-fpch-instantiate-templates"});
  return {"-Xclang", "-include-pch", "-Xclang", shared_piece(cache, arguments, prefix), "-Xclang", "-fno-validate-pch"};
}

}  // namespace

ClangResult build_test_objects(const TestProgram& program, const Chip& chip, std::span<const std::string> units,
                               const Arguments& files, const Arguments& more, const Cache& cache) {
  std::vector<Arguments> front_end(units.size());
  try {
    for (size_t i = 0; i < program.prefixes.size(); ++i) {
      if (!program.prefixes[i].empty()) front_end[i] = precompiled(program.prefixes[i], cache);
    }
  } catch (const PieceFailed& failed) {
    return failed.result;
  }
  return DeviceBuild{.chip = chip, .refuses = false, .watches_scalars = false}.objects(units, files, more, front_end);
}

ClangResult link_test_program(const TestProgram& program, const Arguments& files, const Cache& cache,
                              const Arguments& more, const fs::path& output) {
  try {
    Arguments arguments = with_building_arguments({"-o", output});
    // The vendor keeps the helpers in a library, so a suite may have its own versions of their functions.
    if (!program.helpers.empty()) arguments.emplace_back("-Wl,--allow-multiple-definition");
    for (const std::string& file : files) arguments.push_back(file + ".o");
    arguments.insert(arguments.end(), more.begin(), more.end());
    // These come last, so that a kernel never calls their copy of an inline function, which is not instrumented.
    for (const std::string& helper : program.helpers) {
      arguments.push_back(shared_piece(cache, {"-std=c++17", "-w", "-fPIC", "-c"}, helper));
    }
    for (std::string& library : googletest_libraries(program.uses_mocks)) arguments.push_back(std::move(library));
    return run_clang(std::move(arguments));
  } catch (const PieceFailed& failed) {
    return failed.result;
  }
}

}  // namespace ascsim::tool
