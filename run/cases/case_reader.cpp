#include "run/cases/case_reader.h"

#include <fmt/core.h>

#include <limits>

#include "base/text.h"
#include "run/cases/argument_reader.h"
#include "sim/chip/parts.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

const std::initializer_list<std::string_view> kCommonKeys = {"format", "chip",   "cores",   "defines", "auto_sync",
                                                             "strict", "werror", "outputs", "findings"};

template <class Enum>
Enum read_choice(const JsonNode& node, std::initializer_list<Enum> choices) {
  std::string names;
  for (const Enum choice : choices) {
    if (hazard::name_of(choice) == node.text()) return choice;
    names.append(names.empty() ? "" : ", ").append(hazard::name_of(choice));
  }
  node.refuse(fmt::format("expected one of {}, not `{}`", names, printable(node.text())));
}

ExpectedFinding read_finding(const JsonNode& node) {
  using hazard::Hazard;
  node.allow_keys({"code", "severity", "hazard", "fix", "lines"});
  ExpectedFinding finding{.code = read_code(node.at("code")), .fix = node.text_at("fix")};
  if (const auto severity = node.find("severity")) {
    finding.severity = read_choice(*severity, {Severity::Error, Severity::Warning, Severity::Note});
  }
  if (const auto hazard = node.find("hazard")) {
    finding.hazard = read_choice(*hazard, {Hazard::RAW, Hazard::WAR, Hazard::WAW});
  }
  for (const JsonNode& line : node.list_at("lines")) {
    finding.lines.push_back(static_cast<int>(line.whole(1, std::numeric_limits<int>::max())));
  }
  return finding;
}

int64_t read_integer(const JsonNode& node) {
  if (!can_hold(DType::Int64, node.number())) node.refuse(fmt::format("int64 cannot hold {}", node.number()));
  return static_cast<int64_t>(node.number());
}

op::Attribute read_attribute(const JsonNode& node) {
  if (node.is_boolean()) return node.boolean();
  if (node.is_text()) return node.text();
  if (node.is_integer()) return read_integer(node);
  if (!node.is_list()) return static_cast<double>(node.number());
  std::vector<int64_t> integers;
  std::vector<double> numbers;
  for (const JsonNode& item : node.list()) {
    numbers.push_back(static_cast<double>(item.number()));
    if (item.is_integer()) integers.push_back(read_integer(item));
  }
  if (integers.size() == numbers.size()) return integers;
  return numbers;
}

void read_operator_form(const JsonNode& root, const fs::path& folder, Case& into) {
  root.allow_keys({"operator", "attributes", "inputs", "strategy", "layouts"}, kCommonKeys);
  OperatorCall& call = into.call.emplace();
  call.name = root.at("operator").text();
  for (const auto& [name, node] : root.members_at("attributes")) call.attributes[name] = read_attribute(node);
  for (const auto& [name, node] : root.members_at("inputs")) {
    if (!node.is_null()) call.inputs[name] = read_input_tensor(node, name, folder);
  }
  if (const auto strategy = root.find("strategy")) call.strategy = strategy->text();
  const auto outputs = root.find("outputs");
  for (const auto& [name, node] : root.members_at("layouts")) {
    if (!call.inputs.contains(name) && !(outputs && outputs->find(name)))
      node.refuse("no input or output has this name");
    node.allow_keys({"format", "original_format", "original_shape"});
    TensorLayout& layout = call.layouts[name] = {node.at("format").text(), node.text_at("original_format")};
    for (const JsonNode& extent : node.list_at("original_shape")) {
      layout.original_shape.push_back(static_cast<int64_t>(extent.whole(0, INT64_MAX)));
    }
  }
}

void read_kernel_form(const JsonNode& root, const fs::path& folder, Case& into) {
  root.allow_keys({"operator", "source", "binary", "includes", "forced_includes", "entry", "blocks", "tiling_key",
                   "arguments", "program_arguments", "build", "dynamic_ub_bytes", "direct"},
                  kCommonKeys);
  const auto source = root.find("source");
  into.is_build = root.find("build").has_value();
  const auto binary = root.find(into.is_build ? "build" : "binary");
  if (source.has_value() == binary.has_value() || (into.is_build && root.find("binary"))) {
    root.refuse("a case needs exactly one of operator, source and binary");
  }
  if (binary) {
    into.binary = folder / binary->text();
  } else {
    for (const JsonNode& file : source->is_list() ? source->list() : std::vector{*source}) {
      into.sources.push_back(folder / file.text());
    }
    if (into.sources.empty()) source->refuse("the list is empty");
  }
  for (const JsonNode& include : root.list_at("includes")) into.includes.push_back(folder / include.text());
  for (const JsonNode& file : root.list_at("forced_includes")) into.forced_includes.push_back(folder / file.text());
  into.program_folder = folder;
  into.entry = root.text_at("entry");
  if (const auto blocks = root.find("blocks")) into.blocks = blocks->whole(1, kMaxBlocks);
  if (const auto key = root.find("tiling_key")) into.tiling_key = key->whole(0, UINT64_MAX);
  for (const JsonNode& argument : root.list_at("arguments")) read_argument(argument, folder, into);
  check_addresses(root, into);
  if (const auto bytes = root.find("dynamic_ub_bytes")) into.dynamic_ub_bytes = bytes->whole(0, UINT64_MAX);
  if (const auto direct = root.find("direct")) into.is_direct = direct->boolean();
  for (const JsonNode& word : root.list_at("program_arguments")) into.program_arguments.push_back(word.text());
}

bool read_switch(const JsonNode& node) {
  if (node.is_text() && (node.text() == "on" || node.text() == "off")) return node.text() == "on";
  return node.boolean();
}

void read_settings(const JsonNode& root, Case& into) {
  if (const auto chip = root.find("chip")) {
    const std::string name = chip->is_integer() ? fmt::format("{}", read_integer(*chip)) : chip->text();
    into.chip = chip->blame([&] { return &chip_named(name); });
  }
  if (const auto cores = root.find("cores")) into.cores = cores->whole(1, std::numeric_limits<CoreId>::max());
  for (const JsonNode& define : root.list_at("defines")) into.defines.push_back(define.text());
  if (const auto auto_sync = root.find("auto_sync")) {
    into.auto_sync = read_switch(*auto_sync);
    into.auto_sync_source = "the case";
  }
  if (const auto strict = root.find("strict")) into.strict = read_switch(*strict);
  if (const auto werror = root.find("werror")) into.werror = read_switch(*werror);
}

}  // namespace

Case read_case(const fs::path& path) {
  std::error_code ignored;  // reading the file reports it
  const fs::path file = fs::is_directory(path, ignored) ? path / "case.json" : path;
  return read_case(JsonNode::read(file), file);
}

Case read_case(const JsonNode& root, const fs::path& file) {
  root.require_format(kCaseFormat);
  const fs::path folder = file.parent_path();
  Case result{.origin = file.string(), .name = case_name(file)};
  (root.find("operator") ? read_operator_form : read_kernel_form)(root, folder, result);
  read_settings(root, result);
  for (const auto& [name, node] : root.members_at("outputs")) read_output(node, name, folder, result);
  if (const auto findings = root.find("findings")) {
    result.findings.emplace();
    for (const JsonNode& finding : findings->list()) result.findings->push_back(read_finding(finding));
  }
  return result;
}

std::string case_name(const fs::path& file) {
  const fs::path absolute = fs::absolute(file).lexically_normal();
  const fs::path named = absolute.filename() == "case.json" ? absolute.parent_path() : absolute;
  const fs::path relative = named.lexically_relative(fs::current_path());
  return *relative.begin() == ".." ? named : relative;
}

const Chip& chip_named(const std::string& name) {
  if (const Chip* chip = find_part(name)) return *chip;
  std::string names;
  if (const Chip* family = find_chip(name)) {
    for (const Part& part : all_parts()) {
      if (part.arch == family->arch) names.append(names.empty() ? "" : ", ").append(part.name);
    }
    throw InputError(
        fmt::format("there is no part `{}`; those of the {} are {}", printable(name), family->name, names));
  }
  for (const Chip& chip : all_chips()) names.append(names.empty() ? "" : ", ").append(chip.name);
  throw InputError(fmt::format("unknown chip `{}`; the chips are {}", printable(name), names));
}

Code read_code(const JsonNode& node) {
  if (const auto code = hazard::code_named(node.text())) return *code;
  node.refuse(fmt::format("unknown code `{}`; `ascsim explain` lists the codes", printable(node.text())));
}

}  // namespace ascsim::tool
