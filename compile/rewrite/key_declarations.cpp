// Reads ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL, which mean nothing to the compiler, and removes them.
#include <fmt/core.h>

#include "compile/checkout/dtype_macros.h"
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

using Field = TemplateKeys::Field;
using Values = std::vector<uint64_t>;

constexpr uint32_t kKeyBits = 64;
constexpr uint64_t kMostValuesInRange = 1 << 16;
// As in ascsim/dialect/template_key_constants.h.
enum class UnsignedList : uint8_t { Ranges, Values, RangesThenValues };

uint64_t sum_in(const Source& source, Range range);

std::optional<uint64_t> value_of_token(std::string_view text) {
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  if (const NamedDType* dtype = text.starts_with("C_DT_") ? find_kernel_dtype(text.substr(2)) : nullptr)
    return dtype->id;
  return text.starts_with("C_FORMAT_") ? format_id(text.substr(2)) : whole_literal(text);
}

uint64_t term_at(const Source& source, Index at) {
  const std::string_view text = source[at];
  if (text == "(") return sum_in(source, {at + 1, source.partner(at)});
  const std::optional<uint64_t> value = value_of_token(text);
  if (!value) source.reject(at, fmt::format("a template key takes numbers or macros for them, not `{}`", text));
  return *value;
}

uint64_t sum_in(const Source& source, Range range) {
  uint64_t sum = term_at(source, range.begin);
  for (Index at = source.after(range.begin); at < range.end; at = source.after(at + 1)) {
    if (!source.is_any(at, {"+", "-"})) source.reject(at, fmt::format("a template key cannot hold `{}`", source[at]));
    sum = source[at] == "+" ? sum + term_at(source, at + 1) : sum - term_at(source, at + 1);
  }
  return sum;
}

// The arguments of the macro at `call`, but for the first few.
Values values_of(const Source& source, Index call, size_t skipped) {
  const std::vector<Range> arguments = source.arguments_of(call + 1);
  Values values;
  for (size_t i = skipped; i < arguments.size(); ++i) {
    // The vendor's build passes over a name that no macro replaced, and shipped kernels have some.
    const bool is_name = source.is_word(arguments[i].begin) && !value_of_token(source[arguments[i].begin]);
    if (!is_name) values.push_back(sum_in(source, arguments[i]));
  }
  if (values.empty()) source.reject(call, fmt::format("{} has no numbers among its values", source[call]));
  return values;
}

// `list` is its kind, then for ranges their count and their bounds, then single values.
Values expand(const Source& source, Index call, const Values& list) {
  if (list[0] == static_cast<uint64_t>(UnsignedList::Values)) return {list.begin() + 1, list.end()};
  if (list.size() < 2 || list[1] > (list.size() - 2) / 2) source.reject(call, "a range lacks its bounds");
  Values values;
  auto bounds = list.begin() + 2;
  for (uint64_t range = 0; range < list[1]; ++range, bounds += 2) {
    if (bounds[1] - bounds[0] >= kMostValuesInRange) source.reject(call, "a range is empty or too long");
    for (uint64_t step = 0; step <= bounds[1] - bounds[0]; ++step) values.push_back(bounds[0] + step);
  }
  if (list[0] == static_cast<uint64_t>(UnsignedList::RangesThenValues)) values.insert(values.end(), bounds, list.end());
  return values;
}

// ASCENDC_TPL_INPUT(n) ties a field to the dtype or format of an argument.
std::optional<uint64_t> tied_value(const Source& source, Index call, Field::Kind kind, const OperatorNames& arguments,
                                   std::span<const std::string> defines) {
  const Index last = source.arguments_of(call + 1).back().begin;
  if (!source.is_any(last, {"ASCENDC_TPL_INPUT", "ASCENDC_TPL_OUTPUT"})) return std::nullopt;
  const auto& names = source[last] == "ASCENDC_TPL_INPUT" ? arguments.inputs : arguments.outputs;
  const uint64_t index = term_at(source, last + 1);
  if (index >= names.size()) return std::nullopt;
  const bool is_format = kind == Field::Kind::Format;
  const auto given = defined_value(defines, (is_format ? "FORMAT_" : "ORIG_DTYPE_") + names[index]);
  if (!given) return std::nullopt;
  if (is_format) return format_id(*given);
  const NamedDType* dtype = find_kernel_dtype(*given);
  return dtype != nullptr ? std::optional(dtype->id) : std::nullopt;
}

Field field_at(const Source& source, Index call, const OperatorNames& arguments, std::span<const std::string> defines) {
  const std::string_view macro = source[call];
  Field field{.name = std::string(source[call + 2]), .bits = 8, .values = values_of(source, call, 1)};
  if (macro == "ASCENDC_TPL_UINT_DECL") {
    field.kind = Field::Kind::Position;
    field.bits = static_cast<uint32_t>(std::min<uint64_t>(field.values[0], kKeyBits + 1));
    field.values = expand(source, call, values_of(source, call, 2));
  } else if (macro == "ASCENDC_TPL_BOOL_DECL") {
    field.bits = 1;
  } else if (macro == "ASCENDC_TPL_DATATYPE_DECL") {
    field.kind = Field::Kind::Type;
  } else if (macro == "ASCENDC_TPL_FORMAT_DECL") {
    field.kind = Field::Kind::Format;
  } else if (macro != "ASCENDC_TPL_DTYPE_DECL" && macro != "ASCENDC_TPL_KERNEL_TYPE_DECL") {
    source.reject(call, fmt::format("`{}` declares no field of a template key", macro));
  }
  field.only = tied_value(source, call, field.kind, arguments, defines);
  return field;
}

// The vendor's build reads only the order of the calls, so shipped kernels have commas, semicolons and parentheses
// anywhere between them.
std::vector<std::vector<Index>> groups_of_selectors(const Source& source, Index marker) {
  std::vector<std::vector<Index>> groups;
  for (Index at = marker + 2; at < source.partner(marker + 1); ++at) {
    if (!source.is_word(at)) continue;
    if (source[at] == "ASCENDC_TPL_ARGS_SEL") {
      groups.emplace_back();
      continue;
    }
    if (groups.empty() || source[at + 1] != "(")
      source.reject(at, fmt::format("`{}` is in no ASCENDC_TPL_ARGS_SEL", source[at]));
    groups.back().push_back(at);
    at = source.partner(at + 1);
  }
  return groups;
}

TemplateKeys::Selection selection_of(const Source& source, std::span<const Index> calls,
                                     const std::vector<Field>& fields) {
  TemplateKeys::Selection selection{.values = std::vector<Values>(fields.size())};
  for (const Index call : calls) {
    if (source[call] == "ASCENDC_TPL_TILING_STRUCT_SEL") {
      selection.tiling_struct = source.spell(call + 2, source.after(call + 1) - 1);
    } else if (source[call] == "ASCENDC_TPL_KERNEL_TYPE_SEL") {
      selection.task_type = values_of(source, call, 0).front();
    } else if (source[call] != "ASCENDC_TPL_DETERMINISTIC_SEL") {
      const auto field =
          std::find_if(fields.begin(), fields.end(), [&](const Field& each) { return each.name == source[call + 2]; });
      if (field == fields.end())
        source.reject(call, fmt::format("the template key has no field `{}`", source[call + 2]));
      const Values values = values_of(source, call, 1);
      if (source[call] == "ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL") selection.task_type = values.front();
      selection.values[field - fields.begin()] =
          source[call] == "ASCENDC_TPL_UINT_SEL" ? expand(source, call, values) : values;
    }
  }
  return selection;
}

}  // namespace

std::optional<TemplateKeys> take_template_keys(Source& source, const OperatorNames& arguments,
                                               std::span<const std::string> defines) {
  const std::vector<Index> declarations = source.find_all(kKeyFieldsMarker);
  const std::vector<Index> selections = source.find_all(kKeySelectionsMarker);
  for (const std::vector<Index>* markers : {&declarations, &selections}) {
    for (const Index marker : *markers) source.erase({marker, source.after(marker + 1)});
  }
  if (declarations.empty() || selections.empty()) return std::nullopt;

  TemplateKeys keys;
  uint32_t bits = 0;
  for (const Range& item : source.arguments_of(declarations.back() + 1)) {
    const Field& field = keys.fields.emplace_back(field_at(source, item.begin, arguments, defines));
    bits += field.bits;
    if (field.bits == 0 || bits > kKeyBits) source.reject(item.begin, "the fields of a template key take 1 to 64 bits");
  }
  if (keys.fields.empty()) source.reject(declarations.back(), "the template key has no fields");
  // Selections before the last declaration belong to another kernel's, if there is one.
  for (const Index marker : selections) {
    if (marker < declarations.back() && selections.back() > declarations.back()) continue;
    for (const std::vector<Index>& group : groups_of_selectors(source, marker)) {
      keys.selections.push_back(selection_of(source, group, keys.fields));
    }
  }
  return keys;
}

}  // namespace ascsim::tool::rewrite
