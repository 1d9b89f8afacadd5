#include "tensor/npy.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <istream>
#include <ostream>
#include <set>
#include <string_view>

#include "base/input_error.h"
#include "base/text.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr uint32_t kMaxHeaderBytes = 1 << 16;

// The first entry of a dtype is the one written. ml_dtypes saves its types as opaque bytes: V2 for bfloat16, and V1
// or f1 for the 8-bit ones.
constexpr std::array<std::pair<std::string_view, DType>, 15> kDescriptors{{{"b1", DType::Bool},
                                                                           {"i1", DType::Int8},
                                                                           {"u1", DType::Uint8},
                                                                           {"i2", DType::Int16},
                                                                           {"u2", DType::Uint16},
                                                                           {"i4", DType::Int32},
                                                                           {"u4", DType::Uint32},
                                                                           {"i8", DType::Int64},
                                                                           {"u8", DType::Uint64},
                                                                           {"f2", DType::Half},
                                                                           {"f4", DType::Float},
                                                                           {"f8", DType::Double},
                                                                           {"V2", DType::Bfloat16},
                                                                           {"V1", DType::Uint8},
                                                                           {"f1", DType::Uint8}}};

// The header is a Python dictionary with three known keys.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    std::set<std::string_view> keys;
    expect("{");
    while (!accept("}")) {
      const std::string_view key = quoted();
      if (!keys.insert(key).second) refuse("each key once");
      expect(":");
      value_of(key);
      if (!accept(",") && !rest_.starts_with("}")) refuse("`,` or `}`");
    }
    if (keys.size() != 3) throw InputError("the .npy header must give descr, fortran_order and shape");
    skip_space();
    if (!rest_.empty()) refuse("its end");
    return header_;
  }

 private:
  void value_of(std::string_view key) {
    if (key == "descr") {
      descriptor();
    } else if (key == "fortran_order") {
      header_.fortran_order = accept("True");
      if (!header_.fortran_order) expect("False");
    } else if (key == "shape") {
      shape();
    } else {
      throw InputError(fmt::format("the .npy header has the unknown key `{}`", printable(key)));
    }
  }

  void descriptor() {
    if (accept("[")) throw InputError("it holds a structured array; save a plain array of numbers");
    const std::string_view whole = quoted();
    const std::string_view code = whole.substr(whole.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* const found =
        std::find_if(kDescriptors.begin(), kDescriptors.end(), [&](const auto& entry) { return entry.first == code; });
    if (found == kDescriptors.end()) {
      throw InputError(
          fmt::format("it holds NumPy type `{}`, which is none of {}", printable(whole), plain_dtype_names()));
    }
    header_.type.dtype = found->second;
    header_.big_endian = whole.starts_with('>');
  }

  void shape() {
    expect("(");
    while (!accept(")")) {
      int64_t extent = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (error != std::errc()) refuse("an extent");
      rest_.remove_prefix(end - rest_.data());
      header_.type.shape.push_back(extent);
      accept("L");  // as Python 2 wrote it
      if (!accept(",") && !rest_.starts_with(")")) refuse("`,` or `)`");
    }
  }

  std::string_view quoted() {
    skip_space();
    const bool opens = rest_.starts_with('\'') || rest_.starts_with('"');
    const size_t end = opens ? rest_.find(rest_[0], 1) : std::string_view::npos;
    if (end == std::string_view::npos) refuse("a quoted string");
    const std::string_view text = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return text;
  }

  void skip_space() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) refuse(fmt::format("`{}`", token));
  }

  [[noreturn]] void refuse(std::string_view wanted) const {
    throw InputError(
        fmt::format("the .npy header is damaged: expected {} at `{}`", wanted, printable(rest_.substr(0, 16))));
  }

  std::string_view rest_;
  NpyHeader header_;
};

void read_exactly(std::istream& in, void* to, size_t size) {
  if (!in.read(static_cast<char*>(to), static_cast<std::streamsize>(size))) throw InputError("the file is cut short");
}

void check_magic(std::istream& in) {
  std::string magic(kMagic.size(), '\0');
  in.read(magic.data(), static_cast<std::streamsize>(magic.size()));
  if (magic == kMagic) return;
  if (in.gcount() == 0) throw InputError("the file is empty");
  if (magic.starts_with("PK")) throw InputError("it is a zip archive (.npz or .pt); save one array with numpy.save");
  if (magic == "versio") throw InputError("it is text, perhaps a Git LFS pointer, and not a .npy file");
  throw InputError("it is not a .npy file; name raw data .bin");
}

Bytes in_c_order(const Tensor& fortran) {
  const Shape& shape = fortran.type.shape;
  const int64_t width = abi::bytes_of(fortran.type.dtype);
  Shape strides(shape.size(), width);
  for (size_t axis = 1; axis < shape.size(); ++axis) strides[axis] = strides[axis - 1] * shape[axis - 1];

  Bytes data(fortran.data.size());
  Shape index(shape.size(), 0);
  int64_t from = 0;
  for (size_t to = 0; to < data.size(); to += width) {
    std::memcpy(&data[to], &fortran.data[from], width);
    for (size_t axis = shape.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < shape[axis]) break;
      from -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return data;
}

}  // namespace

NpyHeader read_npy_header(std::istream& in, uint64_t file_bytes) {
  check_magic(in);
  std::array<uint8_t, 2> version{};
  read_exactly(in, version.data(), version.size());
  if (version[0] < 1 || version[0] > 3) {
    throw InputError(fmt::format("it has .npy version {}.{}; versions 1 to 3 are known", version[0], version[1]));
  }
  const size_t length_bytes = version[0] == 1 ? 2 : 4;
  uint32_t length = 0;
  read_exactly(in, &length, length_bytes);
  if (length > kMaxHeaderBytes) {
    throw InputError(fmt::format("the .npy header has {} bytes, and the limit is {}", length, kMaxHeaderBytes));
  }
  std::string text(length, '\0');
  read_exactly(in, text.data(), length);

  NpyHeader header = HeaderParser(text).parse();
  const uint64_t needed = header.type.bytes();
  const uint64_t present = file_bytes - (kMagic.size() + version.size() + length_bytes + length);
  if (present != needed) {
    throw InputError(fmt::format("it has {} bytes of data, but its header says {}, which is {} bytes", present,
                                 header.type.text(), needed));
  }
  return header;
}

Tensor read_npy(std::istream& in, uint64_t file_bytes) {
  const NpyHeader header = read_npy_header(in, file_bytes);
  Tensor tensor{header.type, Bytes(header.type.bytes())};
  read_exactly(in, tensor.data.data(), tensor.data.size());
  if (header.big_endian) {
    const uint32_t width = abi::bytes_of(header.type.dtype);
    for (auto at = tensor.data.begin(); at != tensor.data.end(); at += width) std::reverse(at, at + width);
  }
  if (header.fortran_order) tensor.data = in_c_order(tensor);
  return tensor;
}

void write_npy(std::ostream& out, const Tensor& tensor) {
  const DType stored = tensor.type.dtype == DType::Bfloat16 ? DType::Uint16 : tensor.type.dtype;
  const auto* const descriptor =
      std::find_if(kDescriptors.begin(), kDescriptors.end(), [&](const auto& entry) { return entry.second == stored; });
  std::string header = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                   abi::bytes_of(stored) == 1 ? '|' : '<', descriptor->first,
                                   fmt::join(tensor.type.shape, ", "), tensor.type.shape.size() == 1 ? "," : "");
  constexpr size_t kPreambleBytes = kMagic.size() + 4;
  constexpr size_t kDataAlignment = 64;
  header.append(kDataAlignment - 1 - (kPreambleBytes + header.size()) % kDataAlignment, ' ').push_back('\n');
  out << kMagic << '\1' << '\0' << static_cast<char>(header.size()) << static_cast<char>(header.size() >> 8) << header;
  out.write(reinterpret_cast<const char*>(tensor.data.data()), static_cast<std::streamsize>(tensor.data.size()));
}

}  // namespace ascsim::tool
