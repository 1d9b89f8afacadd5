#include "compile/compilation.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/input_error.h"
#include "compile/cube_objects.h"
#include "compile/cube_use.h"
#include "compile/googletest.h"
#include "compile/rewrite/template_keys.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kRatioMacro = "__MIX_CORE_AIC_RATION__=1";

// Leaves the cache's build function without a binary.
struct KeyMustBeConstant {};

}  // namespace

Compilation::Compilation(const Manifest& request, Substitutes substitutes)
    : request_(request),
      substitutes_(substitutes),
      preprocessor_(request.options, cache_.scratch(), substitutes),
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
  units_.emplace(request_, preprocessor_, preprocessed_,
                 RewrittenUnits::Choices{build_, constant_key_, unit_number_, test_program_.has_value()});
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
  if (units_->cube_use.is_seen()) return true;
  try {
    if (!units_->cube_use.may_be_hidden() || !prepare_cube_build()) return false;
  } catch (const std::runtime_error&) {
    return false;  // a source for vector cores may well refuse to be built for others
  }
  if (cube_->units_->cube_use.is_seen()) return true;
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
         std::any_of(preprocessed_.begin(), preprocessed_.end(), has_main_function);
}

// Each key may have a type of its own, which the code for other keys must not blur.
bool Compilation::is_for_one_key() const {
  const auto tests_keys = [](const std::string& text) {
    return text.find(rewrite::kKeyTestMarker) != std::string::npos;
  };
  return !units_->cube_use.has_one_type_for_each_kernel() &&
         std::any_of(preprocessed_.begin(), preprocessed_.end(), tests_keys) && !chooses_its_keys();
}

// The vendor's builds tell a kernel of type 1:1 so by a macro, for which the source is read again. False if it needs
// its key as a constant.
bool Compilation::state_ratio() {
  if (states_ratio_) return true;
  const std::optional<bool> is_one_to_one = units_->cube_use.is_one_to_one(constant_key_);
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

void Compilation::add_helpers() {
  test_program_->helpers.clear();
  for (const std::filesystem::path& helper : request_.options.helpers) {
    // Some suites keep a copy of the header.
    if (!units_->has_read_file_named(helper.stem().string() + ".h")) continue;
    test_program_->helpers.push_back(preprocessor_.run_on_host_code(helper));
    units_->take_user_files(helper, rewrite::Source(test_program_->helpers.back()));
  }
}

// A stored binary and a patched source have been accepted before.
UnitBuild Compilation::unit_build(const Arguments& cube_objects) const {
  const bool is_new = substitutes_.carried == nullptr && substitutes_.edited == nullptr;
  return {.units = *units_,
          .preprocessed = preprocessed_,
          .test_program = test_program_ ? &*test_program_ : nullptr,
          .cache = cache_,
          .cube_objects = cube_objects,
          .refuses = is_new && !units_->debug_macros.is_for_host()};
}

std::optional<std::filesystem::path> Compilation::build_rewritten() {
  const bool has_cube_build = build_ == rewrite::Build::ForVectorCores;
  if (has_cube_build) {
    if ((!constant_key_ && is_for_one_key()) || !prepare_cube_build()) return std::nullopt;
    units_->take_cube_build(*cube_->units_);
  }
  if (test_program_) {
    units_->texts[unit_with_googletest_] += googletest_hook();
    add_helpers();
  }
  units_->finish();

  const UnitBuild own = unit_build(has_cube_build ? cube_->unit_build().objects() : Arguments{});
  std::vector<std::string> inputs = own.inputs();
  if (has_cube_build) inputs.insert(inputs.end(), cube_->units_->texts.begin(), cube_->units_->texts.end());
  try {
    return cache_.find_or_build(
        content_hash(inputs),
        [&](const std::filesystem::path& output) {
          if (has_cube_build) {
            if (!cube_->unit_build().run(output)) throw KeyMustBeConstant{};
            set_apart(own.cube_objects);
          }
          if (!own.run(output)) throw KeyMustBeConstant{};
        },
        request_.options.is_separate ? Cache::kPiece : Cache::kBinary);
  } catch (const KeyMustBeConstant&) {
    return std::nullopt;
  }
}

}  // namespace ascsim::tool
