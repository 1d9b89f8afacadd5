#include "run/cases/argument_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <random>
#include <set>

#include "base/text.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

const std::initializer_list<std::string_view> kTensorKeys = {"dtype", "shape",   "file",   "values", "fill",
                                                             "ramp",  "uniform", "normal", "seed"};

DType read_dtype(const JsonNode& node) {
  if (const auto dtype = plain_dtype(node.text())) return *dtype;
  node.refuse(fmt::format("unknown dtype `{}`; the dtypes are {}", printable(node.text()), plain_dtype_names()));
}

Shape read_shape(const JsonNode& node) {
  Shape shape;
  for (const JsonNode& extent : node.list()) shape.push_back(static_cast<int64_t>(extent.whole(0, kMaxTensorBytes)));
  return shape;
}

Number read_element(const JsonNode& node, DType dtype) {
  const Number value = dtype == DType::Bool && node.is_boolean() ? node.boolean() : node.number();
  if (!can_hold(dtype, value)) node.refuse(fmt::format("{} cannot hold {}", dtype_name(dtype), value));
  return value;
}

void append_element(DType dtype, Number value, Bytes& data) {
  const size_t at = data.size();
  data.resize(at + abi::bytes_of(dtype));
  store_bits(dtype, &data[at], 0, encode(dtype, value));
}

void append_elements(const JsonNode& node, const TensorType& type, size_t axis, Bytes& data) {
  if (axis == type.shape.size()) return append_element(type.dtype, read_element(node, type.dtype), data);
  const size_t length = node.length();
  if (static_cast<int64_t>(length) != type.shape[axis]) {
    node.refuse(fmt::format("this list has {} items, but the first beside it has {}", length, type.shape[axis]));
  }
  for (size_t index = 0; index < length; ++index) {
    const std::optional<Number> value = axis + 1 == type.shape.size() ? node.bare_number_at(index) : std::nullopt;
    if (value && can_hold(type.dtype, *value)) {
      append_element(type.dtype, *value, data);
    } else {
      append_elements(node.item(index), type, axis + 1, data);
    }
  }
}

// A number, or lists of numbers nested to any depth.
Tensor read_values(const JsonNode& node, DType dtype) {
  Tensor tensor{{dtype}};
  for (JsonNode level = node; level.is_list();) {
    tensor.type.shape.push_back(static_cast<int64_t>(level.length()));
    if (level.length() == 0) break;
    level = level.item(0);
  }
  node.blame([&] { return tensor.type.bytes(); });
  append_elements(node, tensor.type, 0, tensor.data);
  return tensor;
}

uint64_t seed_of(const JsonNode& tensor, const std::string& name) {
  if (const auto seed = tensor.find("seed")) return seed->whole(0, UINT64_MAX);
  const std::vector<uint8_t> letters(name.begin(), name.end());
  uint32_t seed = 0;
  std::seed_seq(letters.begin(), letters.end()).generate(&seed, &seed + 1);
  return seed;
}

Generator read_generator(const JsonNode& tensor, const std::string& key, const std::string& name, DType dtype) {
  const JsonNode node = tensor.at(key);
  if (key == "fill") return {Generator::Kind::Ramp, read_element(node, dtype)};
  const std::vector<JsonNode> parameters = node.list();
  if (parameters.size() != 2) node.refuse(fmt::format("expected two numbers, not {}", parameters.size()));
  const auto kind = key == "ramp"      ? Generator::Kind::Ramp
                    : key == "uniform" ? Generator::Kind::Uniform
                                       : Generator::Kind::Normal;
  return {kind, parameters[0].number(), parameters[1].number(), seed_of(tensor, name)};
}

// The one key that says where the data comes from; empty if there is none.
std::string source_key(const JsonNode& tensor) {
  std::string chosen;
  for (const char* key : {"file", "values", "fill", "ramp", "uniform", "normal"}) {
    if (!tensor.find(key)) continue;
    if (!chosen.empty()) tensor.refuse(fmt::format("`{}` and `{}` both give the data; keep one", chosen, key));
    chosen = key;
  }
  if (tensor.find("seed") && chosen != "uniform" && chosen != "normal") {
    tensor.refuse("`seed` goes with `uniform` or `normal`");
  }
  return chosen;
}

TensorSpec spec_of_values(const JsonNode& node, DType dtype, const std::optional<Shape>& shape) {
  Tensor given = read_values(node, dtype);
  const TensorType wanted{dtype, shape.value_or(given.type.shape)};
  if (!same_layout(wanted.shape, given.type.shape)) {
    node.refuse(fmt::format("these values are {}, but {} is needed", given.type.text(), wanted.text()));
  }
  return {wanted, std::move(given.data)};
}

// `like` supplies what the node leaves out.
TensorSpec read_tensor(const JsonNode& node, const std::string& name, const fs::path& folder,
                       const TensorType* like = nullptr) {
  std::optional<DType> dtype = like != nullptr ? std::optional(like->dtype) : std::nullopt;
  std::optional<Shape> shape = like != nullptr ? std::optional(like->shape) : std::nullopt;
  if (const auto given = node.find("dtype")) dtype = read_dtype(*given);
  if (const auto given = node.find("shape")) shape = read_shape(*given);
  if (shape) node.blame([&] { return TensorType{dtype.value_or(DType::Uint8), *shape}.bytes(); });

  const std::string key = source_key(node);
  if (key == "file") {
    const fs::path file = folder / node.at("file").text();
    return node.blame([&] { return spec_of_file(file, dtype, shape); });
  }
  if (!dtype) node.refuse("the key `dtype` is missing");
  if (key == "values") return spec_of_values(node.at("values"), *dtype, shape);
  if (!shape) node.refuse("the key `shape` is missing");
  const TensorType type{*dtype, *shape};
  if (key.empty()) return {type};
  const Generator generator = read_generator(node, key, name, *dtype);
  node.blame([&] { check_generator(type, generator); });
  return {type, generator};
}

void require_data(const JsonNode& node) {
  if (source_key(node).empty()) node.refuse("it needs data: one of file, values, fill, ramp, uniform or normal");
}

TensorSpec spec_of_bytes(Bytes bytes) { return {{DType::Uint8, {std::ssize(bytes)}}, std::move(bytes)}; }

std::string read_identifier(const JsonNode& node) {
  std::string name = node.text();
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::all_of(name.begin(), name.end(), is_letter)) {
    node.refuse(fmt::format("`{}` is not a C++ identifier", printable(name)));
  }
  return name;
}

// Fields lie as a C++ compiler lays them out: each at a multiple of its own size. `members` gets their declarations.
TensorSpec read_fields(const JsonNode& node, const fs::path& folder, std::string& members) {
  if (node.is_text()) {
    const fs::path file = folder / node.text();
    return node.blame(
        [&] { return spec_of_file(file, is_npy(file) ? std::nullopt : std::optional(DType::Uint8), std::nullopt); });
  }
  Bytes bytes;
  size_t widest = 1;
  std::set<std::string> names;
  const auto pad_to = [&](size_t width) { bytes.resize((bytes.size() + width - 1) / width * width); };
  for (const JsonNode& field : node.list()) {
    field.allow_keys({"name", "dtype", "value"});
    const std::string name = read_identifier(field.at("name"));
    if (!names.insert(name).second) field.refuse(fmt::format("there are two fields named `{}`", name));
    const Tensor value = read_values(field.at("value"), read_dtype(field.at("dtype")));
    if (value.data.empty()) field.refuse("an array field needs at least one value");
    const size_t width = abi::bytes_of(value.type.dtype);
    widest = std::max(widest, width);
    pad_to(width);
    bytes.insert(bytes.end(), value.data.begin(), value.data.end());
    members += fmt::format("  {} {}", abi::name_of(value.type.dtype), name);
    for (const int64_t extent : value.type.shape) members += fmt::format("[{}]", extent);
    members += ";\n";
  }
  pad_to(widest);
  return spec_of_bytes(std::move(bytes));
}

int64_t read_offset(const JsonNode& parent, const std::string& key, int64_t most) {
  const auto node = parent.find(key);
  return node ? static_cast<int64_t>(node->whole(0, most)) : 0;
}

bool read_flag(const JsonNode& parent, const std::string& key, bool fallback) {
  const auto node = parent.find(key);
  return node ? node->boolean() : fallback;
}

Argument read_alias(const JsonNode& node, const std::string& name, const Case& earlier) {
  node.allow_keys({"name", "alias", "offset", "passed", "is_workspace"});
  const JsonNode alias = node.at("alias");
  const Argument* tensor = earlier.tensor_named(alias.text());
  if (tensor == nullptr) alias.refuse(fmt::format("no earlier tensor is named `{}`", printable(alias.text())));
  const TensorType& whole = tensor->data.type;
  const int64_t offset = read_offset(node, "offset", whole.bytes());
  const bool has_elements = offset % abi::bytes_of(whole.dtype) == 0;
  const DType dtype = has_elements ? whole.dtype : DType::Uint8;
  const TensorType rest{dtype, {(whole.bytes() - offset) / static_cast<int64_t>(abi::bytes_of(dtype))}};
  return {.kind = Argument::Kind::Alias,
          .name = name,
          .data = {offset == 0 ? whole : rest},
          .is_passed = read_flag(node, "passed", true),
          .refers_to = {tensor->name},
          .offset = offset,
          .is_workspace = read_flag(node, "is_workspace", false)};
}

// Their tensors may come later, so check_addresses() looks at those.
Argument with_addresses(Argument argument, const JsonNode& node) {
  const int64_t last = argument.data.type.bytes() - static_cast<int64_t>(sizeof(void*));
  for (const JsonNode& address : node.list_at("addresses")) {
    address.allow_keys({"at", "of", "offset"});
    if (last < 0) address.refuse("the data is too short to hold an address");
    argument.addresses.push_back({static_cast<int64_t>(address.at("at").whole(0, last)), address.at("of").text(),
                                  read_offset(address, "offset", kMaxTensorBytes)});
  }
  return argument;
}

Argument read_tensor_argument(const JsonNode& node, const std::string& name, const fs::path& folder) {
  node.allow_keys(kTensorKeys, {"name", "value", "struct", "tiling", "workspace", "absent", "alias", "passed",
                                "scratch", "undefined", "addresses"});
  Argument tensor{.name = name,
                  .data = read_tensor(node, name, folder),
                  .fully_written = !read_flag(node, "scratch", false),
                  .is_passed = read_flag(node, "passed", true)};
  for (const JsonNode& range : node.list_at("undefined")) {
    const std::vector<JsonNode> ends = range.list();
    if (ends.size() != 2) range.refuse("expected the first byte, and the one after the last");
    const uint64_t end = ends[1].whole(0, tensor.data.type.bytes());
    tensor.undefined.push_back({static_cast<int64_t>(ends[0].whole(0, end)), static_cast<int64_t>(end)});
  }
  return with_addresses(std::move(tensor), node);
}

Argument read_unnamed_argument(const JsonNode& node, const std::string& name, const fs::path& folder, Case& into) {
  using Kind = Argument::Kind;
  if (const auto absent = node.find("absent")) {
    node.allow_keys({"name", "absent"});
    if (!absent->boolean()) absent->refuse("expected true; an argument that is present leaves this key out");
    return {Kind::Absent, name};
  }
  if (node.find("alias")) return read_alias(node, name, into);
  if (const auto size = node.find("workspace")) {
    node.allow_keys({"name", "workspace", "fill"});
    const TensorType type{DType::Uint8, {static_cast<int64_t>(size->whole(0, kMaxTensorBytes))}};
    if (!node.find("fill")) return {Kind::Workspace, op::kWorkspace, {type}};
    return {Kind::Workspace, op::kWorkspace, {type, read_generator(node, "fill", name, type.dtype)}};
  }
  if (const auto fields = node.find("tiling")) {
    node.allow_keys({"name", "tiling"});
    return {Kind::Tiling, op::kTiling, read_fields(*fields, folder, into.tiling_struct)};
  }
  if (const auto fields = node.find("struct")) {
    node.allow_keys({"name", "struct", "addresses"});
    std::string members;
    return with_addresses({Kind::Value, name, read_fields(*fields, folder, members)}, node);
  }
  if (const auto value = node.find("value")) {
    node.allow_keys({"name", "dtype", "value"});
    if (value->is_list()) value->refuse("a scalar has one value; a tensor takes `values`");
    return {Kind::Value, name, spec_of_values(*value, read_dtype(node.at("dtype")), std::nullopt), true};
  }
  return read_tensor_argument(node, name, folder);
}

double read_tolerance(const JsonNode& output, const std::string& key) {
  const auto node = output.find(key);
  const auto value = static_cast<double>(node ? node->number() : 0);
  if (!std::isfinite(value) || value < 0) node->refuse(fmt::format("expected 0 or more, not {}", value));
  return value;
}

}  // namespace

TensorSpec read_input_tensor(const JsonNode& node, const std::string& name, const fs::path& folder) {
  node.allow_keys(kTensorKeys);
  require_data(node);
  return read_tensor(node, name, folder);
}

void read_argument(const JsonNode& node, const fs::path& folder, Case& into) {
  const std::string given_name = node.text_at("name");
  const std::string name = given_name.empty() ? fmt::format("arg{}", into.arguments.size()) : given_name;
  Argument argument = read_unnamed_argument(node, name, folder, into);
  if (!given_name.empty()) argument.name = given_name;
  for (const Argument& earlier : into.arguments) {
    const bool is_unique = argument.kind == Argument::Kind::Workspace || argument.kind == Argument::Kind::Tiling;
    if (is_unique && earlier.kind == argument.kind) node.refuse("a kernel has at most one workspace and one tiling");
    if (earlier.name == argument.name) {
      node.refuse(fmt::format("there are two arguments named `{}`", printable(argument.name)));
    }
  }
  into.arguments.push_back(std::move(argument));
}

void check_addresses(const JsonNode& node, const Case& given) {
  for (const Argument& argument : given.arguments) {
    for (const Argument::Address& address : argument.addresses) {
      if (given.tensor_named(address.tensor) != nullptr) continue;
      node.refuse(fmt::format("`{}` holds an address of `{}`, and no tensor has that name", printable(argument.name),
                              printable(address.tensor)));
    }
  }
}

void read_output(const JsonNode& node, const std::string& name, const fs::path& folder, Case& into) {
  node.allow_keys(kTensorKeys, {"rtol", "atol"});
  require_data(node);
  const Argument* argument = into.tensor_named(name);
  if (argument == nullptr && !into.call) node.refuse("no tensor among the arguments has this name");
  TensorSpec expected = read_tensor(node, name, folder, argument != nullptr ? &argument->data.type : nullptr);
  if (argument != nullptr && expected.type != argument->data.type) {
    const TensorType& type = argument->data.type;
    if (expected.type.bytes() != type.bytes()) {
      node.refuse(fmt::format("the case expects {}, but the argument is {}", expected.type.text(), type.text()));
    }
    // Values of another dtype give the argument's bits.
    if (std::holds_alternative<Generator>(expected.source)) expected.source = load(expected).data;
    expected.type = type;
  }
  into.outputs.push_back({name, std::move(expected), {read_tolerance(node, "rtol"), read_tolerance(node, "atol")}});
}

}  // namespace ascsim::tool
