#include "run/cases/argument_flags.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/input_error.h"
#include "run/cases/argument_reader.h"
#include "tensor/flag_text.h"

// A flag is turned into the JSON that a case would hold, so that one reader gives both their meaning.
namespace ascsim::tool {
namespace {

using nlohmann::json;

json value_of(const std::string& word) { return word == "true" || word == "false" ? json(word == "true") : json(word); }

// FILE, or NAME=DTYPE:VALUE,... where an array's values are joined by colons.
json fields_of(const std::string& text) {
  if (is_data_file(text)) return text;
  json fields = json::array();
  for (const std::string& field : split_at(',', text)) {
    const auto [name, typed] = cut_at('=', field);
    const auto [dtype, values] = cut_at(':', typed);
    if (values.empty()) throw InputError(fmt::format("expected a field as NAME=DTYPE:VALUE, not `{}`", field));
    const bool is_array = values.find(':') != std::string::npos;
    fields.push_back(
        {{"name", name}, {"dtype", dtype}, {"value", is_array ? json(split_at(':', values)) : value_of(values)}});
  }
  return fields;
}

// FILE, or GENERATOR[:A,B]
json data_of(const std::string& text) {
  if (text.empty()) return json::object();
  if (is_data_file(text)) return {{"file", text}};
  const auto [kind, rest] = cut_at(':', text);
  std::vector<std::string> numbers = split_at(',', rest);
  if (kind == "fill") return {{kind, value_of(rest)}};
  if (kind == "values") return {{kind, numbers}};
  if (kind != "ramp" && kind != "uniform" && kind != "normal") {
    throw InputError(fmt::format("`{}` is not a .npy or .bin file, nor values, fill, ramp, uniform or normal", kind));
  }
  if (numbers.empty()) numbers = {"0", "1"};
  if (numbers.size() != 3) return {{kind, numbers}};
  return {{kind, {numbers[0], numbers[1]}}, {"seed", numbers[2]}};
}

json argument_of(const std::string& text, const Case& earlier) {
  const auto [head, tail] = cut_at(':', text);
  if (text == "absent") return {{"absent", true}};
  if (head == "workspace") return {{head, tail.empty() ? "0" : tail}};
  if (earlier.tensor_named(text) != nullptr) return {{"alias", text}};
  if (head == "tiling" || head == "struct") return {{head, fields_of(tail)}};

  const auto [dtype, extents] = cut_at('[', head);
  if (!plain_dtype(dtype) && is_data_file(text)) return {{"file", text}};
  if (extents.ends_with(']')) {
    json tensor = data_of(tail);
    tensor["dtype"] = dtype;
    tensor["shape"] = split_at(',', extents.substr(0, extents.size() - 1));
    return tensor;
  }
  if (tail.empty() || !extents.empty()) {
    throw InputError(
        "expected FILE.npy, DTYPE[SHAPE][:DATA], DTYPE:VALUE, tiling:FIELDS, struct:FIELDS, "
        "workspace[:BYTES], absent, or the name of an earlier tensor");
  }
  return {{"dtype", dtype}, is_data_file(tail) ? json{"file", tail} : json{"value", value_of(tail)}};
}

}  // namespace

void add_argument_flag(const std::string& flag, Case& into) {
  const std::string origin = "--arg " + flag;
  const bool is_named = flag.find('=') < flag.find_first_of(":/[");
  const std::pair<std::string, std::string> named = is_named ? cut_at('=', flag) : std::pair(std::string(), flag);
  json argument = JsonNode(nullptr, origin).blame([&] { return argument_of(named.second, into); });
  argument["name"] = named.first;
  read_argument(JsonNode(std::move(argument), origin), {}, into);
}

void add_expect_flag(const std::string& flag, Case& into) {
  const std::pair<std::string, std::string> named = split_named_file("--expect", flag);
  const std::string origin = "--expect " + flag;
  json output = JsonNode(nullptr, origin).blame([&] { return data_of(named.second); });
  std::erase_if(into.outputs, [&](const ExpectedOutput& earlier) { return earlier.name == named.first; });
  read_output(JsonNode(std::move(output), origin), named.first, {}, into);
}

void set_tolerances(std::optional<double> rtol, std::optional<double> atol, Case& into) {
  if (!rtol && !atol) return;
  const std::string option = rtol ? "--rtol" : "--atol";
  if (into.outputs.empty()) throw InputError(option + " has no expected output to apply to; give one with --expect");
  for (ExpectedOutput& output : into.outputs) {
    if (output.judge) {
      throw InputError(fmt::format("{} does not apply to `{}`, which has its operator's standard; see --compare",
                                   option, output.name));
    }
    output.tolerance.rtol = rtol.value_or(output.tolerance.rtol);
    output.tolerance.atol = atol.value_or(output.tolerance.atol);
  }
}

std::pair<std::string, std::string> split_named_file(const std::string& option, const std::string& flag) {
  auto named = cut_at('=', flag);
  if (named.first.empty() || named.second.empty())
    throw InputError(fmt::format("{} {}: expected NAME=FILE", option, flag));
  return named;
}

}  // namespace ascsim::tool
