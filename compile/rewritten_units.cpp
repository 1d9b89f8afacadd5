#include "compile/rewritten_units.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/input_error.h"
#include "compile/checkout/dtype_macros.h"
#include "compile/entry_point.h"
#include "compile/googletest.h"
#include "compile/header_libraries.h"
#include "compile/kernel_keys.h"
#include "compile/resources.h"
#include "compile/unit_record.h"

namespace ascsim::tool {
namespace {

bool declares_keys(const std::string& text) {
  return text.find(rewrite::kKeyFieldsMarker) != std::string::npos ||
         text.find(rewrite::kTilingForKeyMarker) != std::string::npos;
}

bool names_instance(const std::string& entry) { return entry.find('<') != std::string::npos; }

rewrite::KernelOpening opening_for(const CompileOptions& options) {
  const auto has = [&](std::string_view macro) { return defined_value(options.defines, macro).has_value(); };
  const bool is_probed = options.is_separate || options.is_executable;
  const size_t workspace_from_end = !options.has_launch_stubs || !has("HAVE_WORKSPACE") ? 0
                                    : has("HAVE_TILING")                                ? 2
                                                                                        : 1;
  return {is_probed, workspace_from_end, options.is_separate && options.has_launch_stubs};
}

}  // namespace

bool has_main_function(const std::string& text) {
  if (text.find("main") == std::string::npos) return false;
  const rewrite::Source source(text);
  const std::vector<rewrite::Index> names = source.find_all("main");
  return std::any_of(names.begin(), names.end(),
                     [&](rewrite::Index at) { return source.opener_around(at) < 0 && source[at + 1] == "("; });
}

RewrittenUnits::RewrittenUnits(const Manifest& request, const Preprocessor& preprocessor,
                               std::span<const std::string> preprocessed, Choices chosen)
    : choices(std::move(chosen)),
      manifest{.options = request.options, .sources = request.sources, .headers_hash = headers_hash()},
      debug_macros(request.options.defines),
      request_(request),
      preprocessor_(preprocessor) {
  CompileOptions& options = manifest.options;
  options.tiling_key = choices.constant_key;
  options.is_executable =
      options.is_executable && (choices.is_test_program || std::ranges::any_of(preprocessed, has_main_function));
  options.staged = preprocessor.staged_files();
  // Looking for `main` takes a pass over the tokens, which most sources can be spared.
  const bool has_keys = !options.host_tiling.struct_of_key.empty() || std::ranges::any_of(preprocessed, declares_keys);
  const bool is_program = choices.is_test_program || options.is_separate ||
                          (has_keys && std::ranges::any_of(preprocessed, has_main_function));
  for (size_t i = 0; i < preprocessed.size(); ++i) add_unit(request.sources[i], preprocessed[i], is_program);

  // Every plain kernel is an entry anyway, so all of them can share one binary.
  if (!names_instance(options.entry) && !options.tiling_key) options.entry.clear();
  std::istringstream entries(options.entry);
  for (std::string entry; std::getline(entries, entry, ';');) {
    if (names_instance(entry)) instantiate_entry(entry);
  }
}

bool RewrittenUnits::has_read_file_named(const std::string& name) const {
  return std::ranges::any_of(files_read_, [&](const std::string& file) { return file.ends_with('/' + name); });
}

void RewrittenUnits::take_cube_build(RewrittenUnits& cube) {
  manifest.has_cube_build = true;
  manifest.files.merge(cube.manifest.files);
  manifest.options.staged.merge(cube.manifest.options.staged);
  dependencies.merge(cube.dependencies);
}

void RewrittenUnits::finish() {
  const CompileOptions& options = manifest.options;
  std::string& last = texts.back();
  if (options.is_separate && uses_googletest(last)) last += googletest_hook();
  for (const LaunchStub& stub : stubs) last += stub.definition;
  manifest.warnings = debug_macros.warnings();
  if (const auto warning = release_warning(options.defines)) manifest.warnings.push_back(*warning);
  last += unit_record_code(manifest, options.is_separate || options.is_executable);
  if (options.is_executable) last += entry_point_code();
}

// A program instantiates its own kernels, and chooses its keys as it runs.
void RewrittenUnits::add_unit(const std::filesystem::path& file, const std::string& text, bool is_program) {
  rewrite::Source source(text);
  take_user_files(file, source);
  cube_use.read_unit(source);
  const std::optional<TemplateKeys> declared =
      rewrite::take_template_keys(source, request_.options.names, request_.options.defines);
  const std::optional<uint64_t> asked = choices.constant_key ? choices.constant_key : request_.options.tiling_key;
  std::optional<TemplateKeys::Instance> instance;
  if (declared && !is_program && !names_instance(request_.options.entry)) {
    const std::vector<TemplateKeys::Instance> first = declared->first(1);
    if (!asked && first.empty()) throw InputError(file.string() + ": ASCENDC_TPL_SEL selects no key for these dtypes");
    instance = asked ? declared->instance(*asked) : first.front();
  }

  rewrite::KeyChoice choice{asked.value_or(0)};
  if (instance) {
    choice = {instance->key, instance->selection->tiling_struct};
    if (instance->selection->task_type) cube_use.read_type_of_template_key(*instance->selection->task_type);
  } else if (is_program) {
    choice.key = choices.constant_key;
  } else if (!asked) {
    const std::vector<KernelKey> tested = tested_keys(source);
    if (!tested.empty()) choice.key = tested.front().key;
  }
  const bool depends_on_key = rewrite::rewrite_tiling_structs(source, request_.options.host_tiling, choice);
  if (instance || depends_on_key) manifest.options.tiling_key = choice.key;

  if (choices.is_test_program) spare_test_bodies(source);
  rewrite::Rewritten unit =
      rewrite::apply_passes(source, fmt::format("ascsim_entry_{}{}_", choices.unit_number, texts.size()), choices.build,
                            opening_for(manifest.options));
  if (request_.options.is_separate && request_.options.has_launch_stubs) stubs = launch_stubs(unit.kernels, source);
  unit_of_kernel_.insert(unit_of_kernel_.end(), unit.kernels.size(), texts.size());
  manifest.kernels.insert(manifest.kernels.end(), unit.kernels.begin(), unit.kernels.end());
  texts.push_back(std::move(unit.text));
  if (instance) instantiate_key(*instance, file);
}

void RewrittenUnits::take_user_files(const std::filesystem::path& file, const rewrite::Source& source) {
  const auto take = [&](const std::filesystem::path& path) {
    if (!files_read_.insert(path.lexically_normal()).second) return;
    std::string text = preprocessor_.text_of(path);
    cube_use.read_file(text);
    debug_macros.read(path.lexically_normal(), text);
    if (manifest.options.embed_sources) manifest.files.emplace(path.lexically_normal(), std::move(text));
  };
  take(file);
  for (const rewrite::LineMarker& marker : source.line_markers()) {
    if (request_.options.is_separate && marker.file.starts_with('/') && !marker.file.starts_with("/<"))
      dependencies.insert(marker.file);
    if (marker.enters_file && !marker.is_system_header && Preprocessor::is_user_file(marker.file)) take(marker.file);
  }
}

// The last template if `name` is empty, since a source includes the kernels of others before it defines its own.
const KernelSignature* RewrittenUnits::template_named(const std::string& name) const {
  const auto found = std::find_if(manifest.kernels.rbegin(), manifest.kernels.rend(), [&](const auto& kernel) {
    return kernel.symbol.empty() && (name.empty() || kernel.name == name || kernel.name.ends_with("::" + name));
  });
  return found == manifest.kernels.rend() ? nullptr : &*found;
}

void RewrittenUnits::instantiate_entry(const std::string& entry) {
  const std::string name = entry.substr(0, entry.find('<'));
  const KernelSignature* kernel = name.empty() ? nullptr : template_named(name);
  if (kernel == nullptr) {
    throw InputError(fmt::format("the entry is `{}`, but no source defines a `__global__` template `{}`", entry, name));
  }
  add_instance(*kernel, kernel->name + entry.substr(name.size()), entry.substr(name.size()), std::nullopt);
}

// The entry keeps the template's name, whatever the key.
void RewrittenUnits::instantiate_key(const TemplateKeys::Instance& instance, const std::filesystem::path& file) {
  const KernelSignature* kernel = template_named(request_.options.entry);
  if (kernel == nullptr) return;
  if (request_.sources[unit_of_kernel_[kernel - manifest.kernels.data()]] != file) return;
  add_instance(*kernel, kernel->name, fmt::format("<{}>", fmt::join(instance.arguments, ", ")),
               instance.selection->task_type);
}

void RewrittenUnits::add_instance(const KernelSignature& kernel, const std::string& name, const std::string& arguments,
                                  std::optional<uint64_t> task_type) {
  const size_t unit = unit_of_kernel_[&kernel - manifest.kernels.data()];
  KernelSignature instance{name, kernel.parameters, fmt::format("ascsim_entry_instance_{}", manifest.kernels.size())};
  texts[unit] += "\n# 1 \"<entry>\"\n" + rewrite::entry_definition(instance.symbol, kernel.name + arguments, task_type);
  manifest.kernels.push_back(std::move(instance));
  unit_of_kernel_.push_back(unit);
}

}  // namespace ascsim::tool
