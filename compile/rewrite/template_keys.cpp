#include "compile/rewrite/template_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"
#include "compile/checkout/dtype_macros.h"

namespace ascsim::tool {
namespace {

using KeyField = TemplateKeys::Field;

std::string argument_for(const KeyField& field, uint64_t value) {
  if (field.kind != KeyField::Kind::Type) return std::to_string(value);
  const NamedDType* dtype = find_kernel_dtype(value);
  return dtype != nullptr ? std::string(dtype->kernel_type) : "void";
}

TemplateKeys::Instance instance_with(const std::vector<KeyField>& fields, const TemplateKeys::Selection& selection,
                                     const std::vector<uint64_t>& values) {
  TemplateKeys::Instance instance{.selection = &selection};
  uint32_t shift = 0;
  for (size_t i = 0; i < fields.size(); shift += fields[i++].bits) {
    const std::vector<uint64_t>& declared = fields[i].values;
    const auto position =
        static_cast<uint64_t>(std::find(declared.begin(), declared.end(), values[i]) - declared.begin());
    instance.key |= (fields[i].kind == KeyField::Kind::Position ? position : values[i]) << shift;
    instance.arguments.push_back(argument_for(fields[i], values[i]));
  }
  return instance;
}

// `values` has a choice for the first fields.
void add_combinations(const TemplateKeys& keys, const TemplateKeys::Selection& selection, std::vector<uint64_t>& values,
                      size_t count, std::vector<TemplateKeys::Instance>& to) {
  const size_t field = values.size();
  if (field == keys.fields.size()) return to.push_back(instance_with(keys.fields, selection, values));
  for (const uint64_t value : selection.values[field]) {
    if (to.size() >= count) return;
    if (keys.fields[field].only.value_or(value) != value) continue;
    values.push_back(value);
    add_combinations(keys, selection, values, count, to);
    values.pop_back();
  }
}

std::optional<std::vector<uint64_t>> unpack(const std::vector<KeyField>& fields, uint64_t key) {
  std::vector<uint64_t> values;
  for (const KeyField& field : fields) {
    const uint64_t stored = key & (UINT64_MAX >> (64 - field.bits));
    key = field.bits == 64 ? 0 : key >> field.bits;
    if (field.kind == KeyField::Kind::Position && stored >= field.values.size()) return std::nullopt;
    values.push_back(field.kind == KeyField::Kind::Position ? field.values[stored] : stored);
  }
  return key == 0 ? std::optional(values) : std::nullopt;
}

bool selects(const TemplateKeys::Selection& selection, const std::vector<uint64_t>& values) {
  return std::equal(values.begin(), values.end(), selection.values.begin(), [](uint64_t value, const auto& allowed) {
    return std::find(allowed.begin(), allowed.end(), value) != allowed.end();
  });
}

}  // namespace

std::vector<TemplateKeys::Instance> TemplateKeys::first(size_t count) const {
  std::vector<Instance> instances;
  std::vector<uint64_t> values;
  for (const Selection& selection : selections) add_combinations(*this, selection, values, count, instances);
  return instances;
}

TemplateKeys::Instance TemplateKeys::instance(uint64_t key) const {
  const std::optional<std::vector<uint64_t>> values = unpack(fields, key);
  for (const Selection& selection : selections) {
    if (values && selects(selection, *values)) return instance_with(fields, selection, *values);
  }
  constexpr size_t kShown = 8;
  std::vector<std::string> shown;
  for (const Instance& each : first(kShown + 1))
    shown.push_back(shown.size() < kShown ? std::to_string(each.key) : "...");
  throw UnsupportedSource(
      fmt::format("ASCENDC_TPL_SEL does not select tiling key {}; its keys are {} (see `ascsim keys`)", key,
                  fmt::join(shown, ", ")));
}

std::string TemplateKeys::describe(const Instance& instance) const {
  std::vector<std::string> parts;
  parts.reserve(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) parts.push_back(fields[i].name + '=' + instance.arguments[i]);
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace ascsim::tool
