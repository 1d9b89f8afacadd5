#include "compile/compilation.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/input_error.h"
#include "compile/checkout/dtype_macros.h"
#include "compile/clang.h"
#include "compile/cube_build.h"
#include "compile/cube_objects.h"
#include "compile/device_build.h"
#include "compile/diagnosis.h"
#include "compile/diagnostics.h"
#include "compile/entry_point.h"
#include "compile/googletest.h"
#include "compile/header_libraries.h"
#include "compile/repairs.h"
#include "compile/resources.h"
#include "compile/rewrite/rewrite.h"
#include "compile/unit_object.h"
#include "compile/unit_record.h"

namespace ascsim::tool {
namespace {

constexpr int kMostRepairRounds = 16;

// Leaves the cache's build function without a binary.
constexpr std::string_view kRatioMacro = "__MIX_CORE_AIC_RATION__=1";

struct KeyMustBeConstant {};

bool defines_main(const std::string& text) {
  if (text.find("main") == std::string::npos) return false;
  const rewrite::Source source(text);
  const std::vector<rewrite::Index> names = source.find_all("main");
  return std::any_of(names.begin(), names.end(),
                     [&](rewrite::Index at) { return source.opener_around(at) < 0 && source[at + 1] == "("; });
}

bool declares_keys(const std::string& text) {
  return text.find(rewrite::kKeyFieldsMarker) != std::string::npos ||
         text.find(rewrite::kTilingForKeyMarker) != std::string::npos;
}

bool names_instance(const std::string& entry) { return entry.find('<') != std::string::npos; }

rewrite::KernelOpening opening_for(const CompileOptions& options) {
  const auto has = [&](std::string_view macro) { return defined_value(options.defines, macro).has_value(); };
  const bool is_probed = options.is_separate || options.is_executable;
  if (!options.has_launch_stubs || !has("HAVE_WORKSPACE")) return {is_probed};
  return {is_probed, has("HAVE_TILING") ? 2U : 1U};
}

}  // namespace

Compilation::Compilation(const Manifest& request, Substitutes substitutes)
    : request_(request),
      substitutes_(substitutes),
      preprocessor_(request.options, cache_.scratch(), substitutes),
      debug_macros_(request.options.defines),
      build_(request.options.is_cube_build ? rewrite::Build::ForCubeCores : rewrite::Build::Only) {}

std::filesystem::path Compilation::run() {
  if (preprocess(std::nullopt)) {
    if (auto binary = rewrite_and_build()) return *binary;
  }
  preprocess_for_constant_key();
  return rewrite_and_build().value_or("");
}

std::vector<KernelKey> Compilation::keys(size_t most) {
  if (!preprocess(std::nullopt)) preprocess(kProbeKey);
  rewrite::Source source(preprocessed_.front());
  const std::optional<TemplateKeys> declared =
      rewrite::take_template_keys(source, request_.options.names, request_.options.defines);
  if (!declared) return tested_keys(source);
  std::vector<KernelKey> keys;
  for (const TemplateKeys::Instance& each : declared->first(most)) keys.push_back({each.key, declared->describe(each)});
  return keys;
}

bool Compilation::preprocess(std::optional<uint64_t> constant_key) {
  constant_key_ = constant_key;
  preprocessed_.clear();
  for (const std::filesystem::path& source : request_.sources) {
    std::optional<std::string> text = preprocessor_.run(source, constant_key);
    if (!text) return false;
    preprocessed_.push_back(std::move(*text));
  }
  if (!request_.options.is_separate) {
    note_googletest();
  } else if (unit_number_.empty()) {
    unit_number_ = std::to_string(std::stoull(content_hash(preprocessed_).substr(0, 12), nullptr, 16));
  }
  return true;
}

void Compilation::note_googletest() {
  const auto first = std::find_if(preprocessed_.begin(), preprocessed_.end(), uses_googletest);
  if (first == preprocessed_.end()) return;
  unit_with_googletest_ = first - preprocessed_.begin();
  test_program_ = TestProgram{std::any_of(preprocessed_.begin(), preprocessed_.end(), uses_googlemock)};
  for (std::string& unit : preprocessed_) test_program_->prefixes.push_back(cut_googletest_prefix(unit));
}

void Compilation::preprocess_for_constant_key() {
  if (request_.options.tiling_key) {
    preprocess(request_.options.tiling_key);
    return;
  }
  const std::vector<KernelKey> known = keys(1);
  preprocess(known.empty() ? 0 : known.front().key);
}

void Compilation::rewrite_units() {
  manifest_ = {.options = request_.options, .sources = request_.sources, .headers_hash = headers_hash()};
  manifest_.options.tiling_key = constant_key_;
  manifest_.options.is_executable =
      request_.options.is_executable &&
      (test_program_ || std::any_of(preprocessed_.begin(), preprocessed_.end(), defines_main));
  manifest_.options.staged = preprocessor_.staged_files();
  files_read_.clear();
  units_.clear();
  unit_of_kernel_.clear();
  cube_use_ = {};
  // Looking for `main` takes a pass over the tokens, which most sources can be spared.
  const bool has_keys = !request_.options.host_tiling.struct_of_key.empty() ||
                        std::any_of(preprocessed_.begin(), preprocessed_.end(), declares_keys);
  const bool is_program = test_program_ || request_.options.is_separate ||
                          (has_keys && std::any_of(preprocessed_.begin(), preprocessed_.end(), defines_main));
  for (size_t i = 0; i < preprocessed_.size(); ++i) add_unit(request_.sources[i], preprocessed_[i], is_program);
  instantiate_entry();
}

// False if the source needs its key as a constant.
bool Compilation::prepare_cube_build() {
  cube_request_ = request_;
  cube_request_.options.is_cube_build = true;
  cube_ = std::make_unique<Compilation>(cube_request_, substitutes_);
  cube_->unit_number_ = unit_number_;
  if (states_ratio_) cube_->preprocessor_.define(kRatioMacro);
  if (!cube_->preprocess(constant_key_)) return false;
  cube_->rewrite_units();
  return true;
}

bool Compilation::needs_cube_build() {
  if (cube_use_.is_seen()) return true;
  try {
    if (!cube_use_.may_be_hidden() || !prepare_cube_build()) return false;
  } catch (const std::runtime_error&) {
    return false;  // a source for vector cores may well refuse to be built for others
  }
  if (cube_->cube_use_.is_seen()) return true;
  for (size_t i = 0; i < preprocessed_.size(); ++i) {
    const std::string place = copy_only_on_cube(cube_->preprocessed_[i], preprocessed_[i]);
    if (place.empty()) continue;
    throw UnsupportedSource(place +
                            ": only cube cores make this copy, and the kernel has no Mmad, LoadData or Fixpipe to tell "
                            "its type by; declare the type");
  }
  return false;
}

// A program chooses its keys as it runs.
bool Compilation::chooses_its_keys() const {
  return test_program_ || request_.options.is_separate ||
         std::any_of(preprocessed_.begin(), preprocessed_.end(), defines_main);
}

// Each key may have a type of its own, which the code for other keys must not blur.
bool Compilation::is_for_one_key() const {
  const auto tests_keys = [](const std::string& text) {
    return text.find(rewrite::kKeyTestMarker) != std::string::npos;
  };
  return !cube_use_.has_one_type_for_each_kernel() &&
         std::any_of(preprocessed_.begin(), preprocessed_.end(), tests_keys) && !chooses_its_keys();
}

// The vendor's builds tell a kernel of type 1:1 so by a macro, for which the source is read again. False if it needs
// its key as a constant.
bool Compilation::state_ratio() {
  if (states_ratio_) return true;
  const std::optional<bool> is_one_to_one = cube_use_.is_one_to_one(constant_key_);
  if (!is_one_to_one) return chooses_its_keys();
  if (!*is_one_to_one) return true;
  states_ratio_ = true;
  preprocessor_.define(kRatioMacro);
  return preprocess(constant_key_);
}

std::optional<std::filesystem::path> Compilation::rewrite_and_build() {
  rewrite_units();
  if (build_ == rewrite::Build::Only && needs_cube_build()) {
    if (!state_ratio()) return std::nullopt;
    build_ = rewrite::Build::ForVectorCores;
    rewrite_units();
  }
  if (build_ == rewrite::Build::Only && request_.options.is_separate && request_.options.shares_device_code) {
    if (auto object = try_with_cube_build()) return object;
  }
  return build_rewritten();
}

// Other units may call this one's functions on cube cores, or hold all the cube code of its kernels. If the source is
// for vector cores alone, it may well refuse that build.
std::optional<std::filesystem::path> Compilation::try_with_cube_build() {
  try {
    build_ = rewrite::Build::ForVectorCores;
    rewrite_units();
    if (auto object = build_rewritten()) return object;
  } catch (const std::runtime_error& error) {
    spdlog::debug("there is no build for cube cores: {}", error.what());
  }
  build_ = rewrite::Build::Only;
  rewrite_units();
  return std::nullopt;
}

std::optional<std::filesystem::path> Compilation::build_rewritten() {
  if (build_ == rewrite::Build::ForVectorCores) {
    if ((!constant_key_ && is_for_one_key()) || !prepare_cube_build()) return std::nullopt;
    manifest_.has_cube_build = true;
    manifest_.files.merge(cube_->manifest_.files);
    manifest_.options.staged.merge(cube_->manifest_.options.staged);
    dependencies_.merge(cube_->dependencies_);
  }
  if (test_program_) units_[unit_with_googletest_] += googletest_hook();
  if (request_.options.is_separate && uses_googletest(units_.back())) units_.back() += googletest_hook();
  for (const LaunchStub& stub : stubs_) units_.back() += stub.definition;
  add_helpers();
  manifest_.warnings = debug_macros_.warnings();
  if (const auto warning = release_warning(request_.options.defines)) manifest_.warnings.push_back(*warning);
  units_.back() += unit_record_code(manifest_, request_.options.is_separate || manifest_.options.is_executable);

  std::vector<std::string> inputs = building_arguments();
  if (manifest_.options.is_executable) {
    units_.back() += entry_point_code();
    for (std::string& argument : entry_point_arguments()) inputs.push_back(std::move(argument));
  }
  inputs.emplace_back(refuses() ? "checked" : "");
  inputs.insert(inputs.end(), units_.begin(), units_.end());
  if (manifest_.has_cube_build) inputs.insert(inputs.end(), cube_->units_.begin(), cube_->units_.end());
  if (test_program_) {
    inputs.insert(inputs.end(), test_program_->prefixes.begin(), test_program_->prefixes.end());
    inputs.insert(inputs.end(), test_program_->helpers.begin(), test_program_->helpers.end());
    for (std::string& library : googletest_libraries(test_program_->uses_mocks)) inputs.push_back(std::move(library));
  }
  try {
    return cache_.find_or_build(
        content_hash(inputs),
        [this](const std::filesystem::path& output) {
          if (manifest_.has_cube_build) {
            if (!cube_->build(output)) throw KeyMustBeConstant{};
            set_apart(cube_objects());
          }
          if (!build(output)) throw KeyMustBeConstant{};
        },
        request_.options.is_separate ? Cache::kPiece : Cache::kBinary);
  } catch (const KeyMustBeConstant&) {
    return std::nullopt;
  }
}

// A program instantiates its own kernels, and chooses its keys as it runs.
void Compilation::add_unit(const std::filesystem::path& file, const std::string& text, bool is_program) {
  rewrite::Source source(text);
  take_user_files(file, source);
  cube_use_.read_unit(source);
  const std::optional<TemplateKeys> declared =
      rewrite::take_template_keys(source, request_.options.names, request_.options.defines);
  const std::optional<uint64_t> asked = constant_key_ ? constant_key_ : request_.options.tiling_key;
  std::optional<TemplateKeys::Instance> instance;
  if (declared && !is_program && !names_instance(request_.options.entry)) {
    const std::vector<TemplateKeys::Instance> first = declared->first(1);
    if (!asked && first.empty()) throw InputError(file.string() + ": ASCENDC_TPL_SEL selects no key for these dtypes");
    instance = asked ? declared->instance(*asked) : first.front();
  }

  rewrite::KeyChoice choice{asked.value_or(0)};
  if (instance) {
    choice = {instance->key, instance->selection->tiling_struct};
    if (instance->selection->task_type) cube_use_.read_type_of_template_key(*instance->selection->task_type);
  } else if (is_program) {
    choice.key = constant_key_;
  } else if (!asked) {
    const std::vector<KernelKey> tested = tested_keys(source);
    if (!tested.empty()) choice.key = tested.front().key;
  }
  const bool depends_on_key = rewrite::rewrite_tiling_structs(source, request_.options.host_tiling, choice);
  if (instance || depends_on_key) manifest_.options.tiling_key = choice.key;

  if (test_program_) spare_test_bodies(source);
  rewrite::Rewritten unit = rewrite::apply_passes(
      source, fmt::format("ascsim_entry_{}{}_", unit_number_, units_.size()), build_, opening_for(manifest_.options));
  if (request_.options.is_separate && request_.options.has_launch_stubs) stubs_ = launch_stubs(unit.kernels, source);
  unit_of_kernel_.insert(unit_of_kernel_.end(), unit.kernels.size(), units_.size());
  manifest_.kernels.insert(manifest_.kernels.end(), unit.kernels.begin(), unit.kernels.end());
  units_.push_back(std::move(unit.text));
  if (instance) instantiate_key(*instance, file);
}

void Compilation::take_user_files(const std::filesystem::path& file, const rewrite::Source& source) {
  const auto take = [&](const std::filesystem::path& path) {
    if (!files_read_.insert(path.lexically_normal()).second) return;
    std::string text = preprocessor_.text_of(path);
    cube_use_.read_file(text);
    debug_macros_.read(path.lexically_normal(), text);
    if (manifest_.options.embed_sources) manifest_.files.emplace(path.lexically_normal(), std::move(text));
  };
  take(file);
  for (const rewrite::LineMarker& marker : source.line_markers()) {
    if (request_.options.is_separate && marker.file.starts_with('/') && !marker.file.starts_with("/<"))
      dependencies_.insert(marker.file);
    if (marker.enters_file && !marker.is_system_header && Preprocessor::is_user_file(marker.file)) take(marker.file);
  }
}

void Compilation::add_helpers() {
  if (!test_program_) return;
  test_program_->helpers.clear();
  for (const std::filesystem::path& helper : request_.options.helpers) {
    // Some suites keep a copy of the header.
    const std::string header = '/' + helper.stem().string() + ".h";
    const auto is_header = [&](const std::string& file) { return file.ends_with(header); };
    if (std::none_of(files_read_.begin(), files_read_.end(), is_header)) continue;
    test_program_->helpers.push_back(preprocessor_.run_on_host_code(helper));
    take_user_files(helper, rewrite::Source(test_program_->helpers.back()));
  }
}

// The last template if `name` is empty, since a source includes the kernels of others before it defines its own.
const KernelSignature* Compilation::template_named(const std::string& name) const {
  const auto found = std::find_if(manifest_.kernels.rbegin(), manifest_.kernels.rend(), [&](const auto& kernel) {
    return kernel.symbol.empty() && (name.empty() || kernel.name == name || kernel.name.ends_with("::" + name));
  });
  return found == manifest_.kernels.rend() ? nullptr : &*found;
}

void Compilation::instantiate_entry() {
  std::string& entry = manifest_.options.entry;
  if (!names_instance(entry)) {
    // Every plain kernel is an entry anyway, so all of them can share one binary.
    if (!manifest_.options.tiling_key) entry.clear();
    return;
  }
  const std::string name = entry.substr(0, entry.find('<'));
  const KernelSignature* kernel = name.empty() ? nullptr : template_named(name);
  if (kernel == nullptr) {
    throw InputError(fmt::format("the entry is `{}`, but no source defines a `__global__` template `{}`", entry, name));
  }
  add_instance(*kernel, kernel->name + entry.substr(name.size()), entry.substr(name.size()), std::nullopt);
}

// The entry keeps the template's name, whatever the key.
void Compilation::instantiate_key(const TemplateKeys::Instance& instance, const std::filesystem::path& file) {
  const KernelSignature* kernel = template_named(request_.options.entry);
  if (kernel == nullptr) return;
  if (request_.sources[unit_of_kernel_[kernel - manifest_.kernels.data()]] != file) return;
  add_instance(*kernel, kernel->name, fmt::format("<{}>", fmt::join(instance.arguments, ", ")),
               instance.selection->task_type);
}

void Compilation::add_instance(const KernelSignature& kernel, const std::string& name, const std::string& arguments,
                               std::optional<uint64_t> task_type) {
  const size_t unit = unit_of_kernel_[&kernel - manifest_.kernels.data()];
  KernelSignature instance{name, kernel.parameters, fmt::format("ascsim_entry_instance_{}", unit)};
  units_[unit] +=
      "\n# 1 \"<entry>\"\n" + rewrite::entry_definition(instance.symbol, kernel.name + arguments, task_type);
  manifest_.kernels.push_back(std::move(instance));
  unit_of_kernel_.push_back(unit);
}

std::string Compilation::unit_file(size_t unit) const { return cache_.scratch() / fmt::format("unit{}.ii", unit); }

Arguments Compilation::cube_objects() const {
  Arguments objects;
  for (size_t i = 0; i < cube_->units_.size(); ++i) objects.push_back(cube_->unit_file(i) + ".o");
  return objects;
}

ClangResult Compilation::compile_units(const std::vector<std::string>& units,
                                       const std::filesystem::path& output) const {
  Arguments files;
  for (size_t i = 0; i < units.size(); ++i) {
    files.push_back(unit_file(i));
    write_scratch_file(files.back(), units[i]);
  }
  DeviceBuild device = device_build();
  device.tolerates_missing_symbols = request_.options.is_for_kernels;
  if (build_ == rewrite::Build::ForCubeCores) {
    if (test_program_)
      return build_test_objects(*test_program_, device.chip, units, files, two_build_arguments(), cache_);
    return device.objects(units, files, two_build_arguments());
  }
  if (request_.options.is_separate) {
    const bool has_cube = manifest_.has_cube_build;
    ClangResult object = device.objects(units, files, has_cube ? two_build_arguments() : Arguments{});
    if (!object.succeeded) return object;
    return link_unit_object(files.front() + ".o", has_cube ? cube_objects() : Arguments{}, output);
  }
  Arguments more = manifest_.options.is_executable ? entry_point_arguments() : Arguments{};
  if (manifest_.has_cube_build) {
    for (std::string& object : cube_objects()) more.push_back(std::move(object));
    more.insert(more.end(), two_build_arguments().begin(), two_build_arguments().end());
  }
  if (!test_program_) return device.binary(units, files, more, output);
  const ClangResult objects =
      build_test_objects(*test_program_, device.chip, units, files,
                         manifest_.has_cube_build ? two_build_arguments() : Arguments{}, cache_);
  return objects.succeeded ? link_test_program(*test_program_, files, cache_, more, output) : objects;
}

DeviceBuild Compilation::device_build() const {
  const CompileOptions& options = request_.options;
  DeviceLinkage linkage;
  if (options.is_separate) {
    linkage.suffix += '.' + unit_number_;
    linkage.is_shared = options.shares_device_code || options.has_launch_stubs;
    if (build_ == rewrite::Build::ForCubeCores) linkage.imported_suffix = kCubeSuffix;
  }
  return {.chip = *options.chip, .refuses = refuses(), .linkage = linkage, .options = options.clang_options};
}

// A stored binary and a patched source have been accepted before.
bool Compilation::refuses() const {
  return substitutes_.carried == nullptr && substitutes_.edited == nullptr && !debug_macros_.is_for_host();
}

bool Compilation::build(const std::filesystem::path& output) const {
  ClangResult result = compile_units(units_, output);
  if (result.succeeded) return true;
  std::string diagnostics = result.diagnostics;
  std::vector<std::string> repaired = units_;
  // Clang stops after a few errors, so one round may not show them all.
  for (int round = 0; round < kMostRepairRounds && repair(repaired, result.diagnostics); ++round) {
    result = compile_units(repaired, output);
    if (result.succeeded) return true;
    if (!has_given_way(repaired)) diagnostics = result.diagnostics;
  }
  if (!constant_key_ && tells_of(result.diagnostics, Topic::KeyIsNoConstant)) return false;
  reject_source(diagnostics, request_.options, preprocessed_);
}

}  // namespace ascsim::tool
