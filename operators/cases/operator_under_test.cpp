#include "operators/cases/operator_under_test.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "compile/checkout/definition.h"
#include "compile/checkout/host_file.h"
#include "compile/header_libraries.h"
#include "operators/cases/launch_arguments.h"
#include "operators/cases/stored_call.h"
#include "operators/tables/fitting.h"
#include "operators/tables/stated_tensors.h"
#include "operators/tables/unread_names.h"
#include "run/cases/case_reader.h"
#include "run/session/prepare.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Forked copies end without destructors, so only the process that made the folder removes it.
std::shared_ptr<const void> removal_of(const fs::path& folder) {
  return {nullptr, [folder](const void* /*nothing*/) {
            std::error_code kept;  // it then goes with the cache's scratch folder
            fs::remove_all(folder, kept);
          }};
}

fs::path kernel_source_of(const OperatorFolder& folder, const OperatorDefinition& definition, const Chip& chip) {
  const fs::path kernels = folder.kernel_folder.empty() ? folder.path / "op_kernel" : folder.kernel_folder;
  const bool is_one_of_several = operator_types_in(folder).size() > 1 || !folder.host_sources.empty();
  const std::string own = is_one_of_several ? snake_case_of(definition.type) : folder.path.filename().string();
  const std::string stem = definition.kernel_file.empty() ? own : definition.kernel_file;
  const std::string_view arch = chip.vendor.arch_folders[0];
  for (const std::string& name : {stem, snake_case_of(definition.type)}) {
    for (const fs::path& subfolder : {kernels, kernels / arch, kernels / name}) {
      for (const fs::path& source : {subfolder / (name + ".cpp"), subfolder / (name + "_kernel.cpp")}) {
        if (std::error_code missing; fs::is_regular_file(source, missing)) return source;
      }
    }
  }
  // A project's KERNEL_DIR may name any subfolder.
  for (const fs::path& source : sources_under(folder.kernel_folder)) {
    if (source.filename() == stem + ".cpp") return source;
  }
  throw InputError(
      fmt::format("{} has no kernel for {}: there is no {}", own, chip.name, (kernels / (stem + ".cpp")).string()));
}

// Empty if the source does not spell it, so that its only kernel is taken.
std::string kernel_entry_of(const fs::path& source, const OperatorFolder& folder,
                            const OperatorDefinition& definition) {
  const HostFile file(source);
  for (const std::string& name :
       {definition.kernel_entry, folder.path.filename().string(), snake_case_of(definition.type)}) {
    for (const rewrite::Index at : file.tokens().find_all(name)) {
      if (file.tokens()[at - 1] == "void" && file.tokens()[at + 1] == "(") return name;
    }
  }
  return {};
}

// As on the device, each key is built by itself. One binary for all takes several times as long to compile.
std::string macro_of_key(uint64_t key) { return fmt::format("TILING_KEY_VAR={}ULL", key); }

template <class Work>
auto blaming_case(const std::string& origin, const Work& work) {
  try {
    return work();
  } catch (const HostRefusal& refusal) {
    throw HostRefusal(fmt::format("{}: {}", origin, refusal.what()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", origin, error.what()));
  }
}

void require_same_size(const ExpectedOutput& expected, const Case& plan) {
  const Argument* output = plan.tensor_named(expected.name);
  const TensorType& wanted = expected.data.type;
  if (output != nullptr && output->data.type.dtype == wanted.dtype && output->data.type.bytes() == wanted.bytes())
    return;
  throw InputError(fmt::format("{}: outputs.{}: the case expects {}, but the operator gives {}", plan.origin,
                               expected.name, wanted.text(), output != nullptr ? output->data.type.text() : "none"));
}

}  // namespace

OperatorUnderTest::OperatorUnderTest(std::string name, OperatorFolder folder, const Chip& chip,
                                     const RunOptions& options, OperatorRequest request)
    : name_(std::move(name)),
      folder_(std::move(folder)),
      chip_(chip),
      chosen_cores_(options.device.cores),
      request_(std::move(request)),
      host_(folder_, chip,
            {options.compile.opbase,
             with_release_macros(options.compile.defines, folder_, chip, options.compile.includes),
             options.compile.includes}),
      build_(kernel_build_of(folder_, definition().type, chip)) {
  if (build_.source.empty()) build_.source = kernel_source_of(folder_, definition(), chip);
  // A project need have no op_kernel, by which the compiler knows an operator.
  if (!folder_.host_sources.empty()) build_.defines.emplace_back("ASCSIM_TYPE_IDS");
  entry_ = kernel_entry_of(build_.source, folder_, definition());
}

ReferenceMaker& OperatorUnderTest::references() {
  if (references_) return *references_;
  return references_.emplace(definition(), ReferenceOptions{.operator_path = folder_.path,
                                                            .chip = &chip_,
                                                            .seed = request_.seed,
                                                            .standard = request_.standard,
                                                            .cache = &cache_,
                                                            .has_network = request_.scripts_have_network});
}

fs::path OperatorUnderTest::new_folder() { return cache_.scratch() / fmt::format("case-{}", ++folders_made_); }

CoreId OperatorUnderTest::cores_for(const SystemCase& call) const {
  return cores_of({.chip = &chip_, .cores = chosen_cores_ != 0 ? chosen_cores_ : call.cores});
}

void OperatorUnderTest::infer_missing_outputs(SystemCase& call) {
  if (!call.outputs.empty() || definition().outputs.empty()) return;
  const fs::path folder = new_folder();
  const auto removal = removal_of(folder);
  SystemCase probe = call;
  references().make_host_inputs(probe, folder);
  infer_outputs(call, std::move(probe));
}

void OperatorUnderTest::infer_outputs(SystemCase& call, SystemCase probe) const {
  try {
    host_.infer_outputs(probe);
    call.outputs = std::move(probe.outputs);
  } catch (const NoShapeInference& lack) {
    spdlog::debug("the stated outputs stand: {}", lack.what());
  }
  settle_outputs(call, definition());
}

SystemCase OperatorUnderTest::call_of_row(const OperatorRow& row) {
  if (!row.error.empty()) throw InputError(row.error);
  SystemCase call;
  if (row.is_of_flags()) {
    call = case_of_flags(request_.flags, definition());
  } else if (row.call) {
    call = *row.call;
    blaming_case(call.origin, [&] {
      fit_to_definition(call, definition());
      check_attribute_names(call, definition());
    });
  } else {
    const Case stored = read_case(row.source);
    call = blaming_case(stored.origin, [&] { return call_of(stored, definition(), new_folder()); });
  }
  if (call.origin.empty()) call.origin = name_;
  if (call.operator_name.empty()) call.operator_name = folder_.path.filename();
  call.name = row.name;
  call.is_deterministic = call.is_deterministic || request_.is_deterministic;
  blaming_case(call.origin, [&] { infer_missing_outputs(call); });
  return call;
}

Tiling OperatorUnderTest::try_tiling(SystemCase& call) {
  infer_missing_outputs(call);
  const fs::path folder = new_folder();
  const auto removal = removal_of(folder);
  SystemCase probe = call;
  references().make_host_inputs(probe, folder);
  return host_.tile(probe, cores_for(call));
}

Case OperatorUnderTest::plan_launch(SystemCase& call) {
  if (call.outputs.empty() && !definition().outputs.empty()) infer_outputs(call, call);
  Case launch = launch_of(call, host_.tile(call, cores_for(call)));
  launch.defines.push_back(macro_of_key(launch.tiling_key));
  return launch;
}

Case OperatorUnderTest::plan(const OperatorRow& row) {
  if (row.call || row.is_of_flags() || !row.error.empty()) return plan(call_of_row(row));
  SystemCase call = call_of_row(row);
  const Case stored = read_case(row.source);
  const std::vector<std::string> warnings = keep_stored_sizes(stored, definition(), call);
  Case result = plan_with(std::move(call), Scripts::InputsOnly);
  result.warnings.insert(result.warnings.end(), warnings.begin(), warnings.end());
  for (const ExpectedOutput& expected : stored.outputs) require_same_size(expected, result);
  result.outputs = stored.outputs;
  result.findings = stored.findings;
  result.vendor_call->unchecked = stored.outputs.empty() ? "the case expects no output" : "";
  return result;
}

Case OperatorUnderTest::plan_with(SystemCase call, Scripts scripts) {
  return blaming_case(call.origin, [&] {
    const fs::path folder = new_folder();
    const auto removal = removal_of(folder);
    const auto note_script = [&](const std::string& trouble, bool& has_worked) {
      if (!trouble.empty() && has_worked && scripts == Scripts::Trusted) throw HostRefusal(trouble);
      has_worked = has_worked || trouble.empty();
      return trouble;
    };
    const std::string unshaped = note_script(references().make_inputs(call, folder), has_shaped_inputs_);
    const Tiling tiling = host_.tile(call, cores_for(call));
    spdlog::info("{}: tiling key {}, {} blocks", call.name, tiling.key, tiling.blocks);
    const bool skips_golden = scripts == Scripts::InputsOnly || request_.skips_golden;
    const Unchecked unchecked = references().make_expected(
        call, folder, skips_golden ? Unchecked{"--no-golden was given"} : Unchecked{unshaped, true});
    note_script(unchecked.cause, has_checked_values_);
    Case result = launch_of(call, tiling);
    builds_.try_emplace(
        result.defines,
        Case{.sources = result.sources, .defines = result.defines, .includes = result.includes, .chip = &chip_});
    result.defines.push_back(macro_of_key(tiling.key));
    result.scratch_files = removal;
    result.vendor_call->unchecked = unchecked.cause;
    if (unchecked.is_owed) {
      result.unchecked.push_back(fmt::format("{} (--no-golden checks for hazards alone)", unchecked.cause));
    }
    result.warnings.insert(result.warnings.end(), call.warnings.begin(), call.warnings.end());
    if (!unshaped.empty()) {
      result.warnings.push_back("the input script did not run, so the inputs may not be legal ones: " + unshaped);
    }
    return result;
  });
}

Case OperatorUnderTest::launch_of(const SystemCase& call, const Tiling& tiling) const {
  Case launch{.origin = call.origin,
              .name = name_ + "/" + call.name,
              .sources = {build_.source},
              .defines = build_.defines,
              .includes = build_.includes,
              .entry = entry_,
              .blocks = tiling.blocks,
              .tiling_key = tiling.key,
              .dynamic_ub_bytes = tiling.local_memory_bytes,
              .chip = &chip_,
              .cores = cores_for(call),
              .auto_sync = build_.auto_sync,
              .no_dcache_flush = build_.no_dcache_flush,
              .vf_fusion = build_.vf_fusion,
              .auto_sync_source = build_.auto_sync_source};
  if (call.is_deterministic) launch.defines.emplace_back("DETERMINISTIC_MODE=1");
  add_launch_arguments(call, definition(), tiling, build_.inputs_left_out, launch);
  launch.warnings.insert(launch.warnings.end(), tiling.warnings.begin(), tiling.warnings.end());
  launch.warnings.insert(launch.warnings.end(), build_.warnings.begin(), build_.warnings.end());
  if (tiling.blocks == 0 && (call.outputs.empty() ? input_elements(call) : output_elements(call)) == 0) {
    launch.skipped = "its tensors are empty, and the tiling launches nothing";
  }
  const auto is_cleared = [](const OperatorDefinition::Port& output) { return !output.initial_value.is_none(); };
  if (tiling.needs_atomic_clearing &&
      std::none_of(definition().outputs.begin(), definition().outputs.end(), is_cleared)) {
    launch.warnings.emplace_back("the tiling calls SetNeedAtomic, but no output has an InitValue, so none is cleared");
  }
  launch.vendor_call = {.type = definition().type,
                        .arguments = arguments_text(call, definition()),
                        .cores = launch.cores,
                        .tiling_key = tiling.key,
                        .workspace_bytes = tiling.workspaces.empty() ? 0 : tiling.workspaces[0]};
  return launch;
}

}  // namespace ascsim::tool
