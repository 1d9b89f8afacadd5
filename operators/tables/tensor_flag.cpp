#include "operators/tables/tensor_flag.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "operators/tables/stated_tensors.h"
#include "tensor/flag_text.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {
namespace {

constexpr std::array<std::pair<std::string_view, std::optional<double> StatedTolerance::*>, 3> kToleranceWords{
    {{"rtol=", &StatedTolerance::rtol}, {"atol=", &StatedTolerance::atol}, {"share=", &StatedTolerance::share}}};

Literal::List numbers_in(const std::string& text) {
  Literal::List numbers = leaves_of(parse_literal("[" + text + "]"));
  if (numbers.empty() || !std::all_of(numbers.begin(), numbers.end(), [](const Literal& n) { return n.number(); })) {
    throw InputError(fmt::format("expected numbers, not `{}`", text));
  }
  return numbers;
}

Shape shape_in_flag(std::string extents) {
  std::replace(extents.begin(), extents.end(), 'x', ',');
  Shape shape;
  for (const Literal& extent : extents.empty() ? Literal::List{} : numbers_in(extents)) {
    if (extent.as<int64_t>() == nullptr || *extent.as<int64_t>() < 0) {
      throw InputError(fmt::format("an extent is a whole number from 0, not {}", literal_text(extent)));
    }
    shape.push_back(*extent.as<int64_t>());
  }
  return shape;
}

// FILE.npy or DTYPE[SHAPE]
StatedTensor tensor_of_head(const std::string& head) {
  StatedTensor tensor{.format = "", .original_format = ""};
  if (is_npy(head)) {
    const TensorType type = spec_of_file(head, std::nullopt, std::nullopt).type;
    tensor.dtype = dtype_name(type.dtype);
    tensor.shape = type.shape;
    tensor.given_file = head;
    return tensor;
  }
  const size_t open = head.find_first_of("[(");
  if (open == std::string::npos || head.back() != (head[open] == '[' ? ']' : ')')) {
    throw InputError("expected DTYPE[SHAPE], FILE.npy or absent");
  }
  if (open > 0) tensor.dtype = named_dtype(head.substr(0, open)).name;
  tensor.shape = shape_in_flag(head.substr(open + 1, head.size() - open - 2));
  return tensor;
}

// A format, an original FORMAT[SHAPE] or a file, which inputs and outputs both may have.
bool take_common_part(const std::string& part, StatedTensor& tensor) {
  if (is_data_file(part)) {
    size_of_input(part);
    tensor.given_file = part;
    return true;
  }
  const size_t open = part.ends_with(']') ? part.find('[') : std::string::npos;
  const std::string format = boost::algorithm::to_upper_copy(part.substr(0, open));
  const bool names_axes = !format.empty() && format.find_first_not_of("NCDHWL01") == std::string::npos;
  if (!(names_axes && std::isalpha(static_cast<unsigned char>(format[0])) != 0) && !format.starts_with("FRACTAL_")) {
    return false;
  }
  (open == std::string::npos ? tensor.format : tensor.original_format) = format;
  if (open != std::string::npos) tensor.original_shape = shape_in_flag(part.substr(open + 1, part.size() - open - 2));
  return true;
}

Literal::List range_in(std::string text) {
  if (const size_t dots = text.find(".."); dots != std::string::npos) text.replace(dots, 2, ",");
  Literal::List range = numbers_in(text);
  if (range.size() < 2) throw InputError("a range needs its lowest and highest value");
  if (range[1].number() < range[0].number()) {
    throw InputError(fmt::format("the range from {} to {} is empty", literal_text(range[0]), literal_text(range[1])));
  }
  return range;
}

}  // namespace

TensorFlag parse_input_flag(const std::string& text) {
  std::string rest = text;
  TensorFlag flag{tensor_of_head(take_until(':', rest))};
  while (!rest.empty()) {
    const std::string part = take_until(':', rest);
    if (take_common_part(part, flag.tensor)) continue;
    if (part == "fill") {
      flag.tensor.range.assign(2, numbers_in(take_until(':', rest))[0]);
    } else if (part == "values") {
      flag.values = {numbers_in(take_until(':', rest))};
    } else if (part == "uniform") {
      flag.tensor.range = range_in(rest.empty() ? "0,1" : take_until(':', rest));
    } else if (part.find("..") != std::string::npos) {
      flag.tensor.range = range_in(part);
    } else {
      throw InputError(
          fmt::format("`{}` is no format, LOW..HIGH, .npy or .bin file, nor values, fill or uniform", part));
    }
  }
  return flag;
}

StatedTensor parse_output_flag(const std::string& text) {
  std::string rest = text;
  StatedTensor tensor = tensor_of_head(take_until(':', rest));
  while (!rest.empty()) {
    const std::string part = take_until(':', rest);
    if (take_common_part(part, tensor)) continue;
    const auto* word = std::find_if(kToleranceWords.begin(), kToleranceWords.end(),
                                    [&](const auto& known) { return part.starts_with(known.first); });
    if (word == kToleranceWords.end()) {
      throw InputError(fmt::format("`{}` is no format, .npy or .bin file, nor rtol=, atol= or share=", part));
    }
    const Literal::List numbers = numbers_in(part.substr(word->first.size()));
    const Number number = numbers[0].number().value_or(-1);
    if (numbers.size() != 1 || !(number >= 0)) throw InputError(fmt::format("`{}` needs one number from 0", part));
    tensor.tolerance.*word->second = static_cast<double>(number);
  }
  return tensor;
}

std::string flag_of(const StatedTensor& tensor) {
  std::string text = fmt::format("{}[{}]", tensor.dtype, fmt::join(tensor.shape, ","));
  if (tensor.format != "ND") text += ":" + tensor.format;
  if (is_rearranged(tensor))
    text += fmt::format(":{}[{}]", tensor.original_format, fmt::join(tensor.original_shape, ","));
  if (!tensor.given_file.empty()) text += ":" + tensor.given_file.string();
  if (std::any_of(tensor.range.begin(), tensor.range.end(), [](const Literal& bound) { return bound.number(); })) {
    for (size_t i = 0; i < std::max<size_t>(tensor.range.size(), 2); ++i) {
      const Literal& bound = tensor.range[std::min(i, tensor.range.size() - 1)];
      if (i >= 2 && bound.is_none()) continue;
      text += (i == 0 ? ":" : i == 1 ? ".." : ",") + (bound.is_none() ? i == 0 ? "-2" : "2" : literal_text(bound));
    }
  }
  for (const auto& [word, field] : kToleranceWords) {
    if (const std::optional<double>& number = tensor.tolerance.*field) text += fmt::format(":{}{}", word, *number);
  }
  return text;
}

}  // namespace ascsim::tool
