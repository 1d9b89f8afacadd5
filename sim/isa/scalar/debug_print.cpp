#include "sim/isa/scalar/debug_print.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ascsim/abi/core.h"
#include "ascsim/abi/scalar_casts.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"

namespace ascsim {
namespace {

using abi::ElementType;
using Kind = abi::PrintArgument::Kind;

template <class T>
std::string c_format(const std::string& conversion, T value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

// `prefix` is the percent sign with flags, width and precision. The argument's own type gives the length, so `%d`
// prints any integer. Empty if the two do not go together.
std::optional<std::string> convert(const std::string& prefix, char letter, const abi::PrintArgument& argument) {
  const auto is_one_of = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
  if (is_one_of("fFeEgGaA") != (argument.kind == Kind::Real)) return std::nullopt;
  if (argument.kind == Kind::Real) return c_format(prefix + letter, std::bit_cast<double>(argument.bits));
  if (is_one_of("di")) return c_format(prefix + "lld", static_cast<long long>(argument.bits));
  const unsigned long long own_bits = argument.bits & UINT64_MAX >> (64 - 8 * argument.bytes);
  if (is_one_of("uxXo")) return c_format(prefix + "ll" + letter, own_bits);
  if (letter == 'c') return c_format(prefix + letter, static_cast<int>(own_bits));
  if (letter == 'p') return fmt::format("{:#x}", own_bits);
  if (letter != 's' || argument.kind != Kind::Pointer) return std::nullopt;
  return c_format(prefix + letter, own_bits == 0 ? "(null)" : reinterpret_cast<const char*>(own_bits));
}

struct Formatted {
  std::string text;
  std::string problem;  // the first conversion that was left as it stands
};

Formatted format_text(std::string_view format, std::span<const abi::PrintArgument> arguments) {
  Formatted result;
  for (size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
    result.text += format.substr(0, percent);
    format.remove_prefix(percent);
    const size_t prefix = std::min(format.find_first_not_of("-+ #.0123456789", 1), format.size() - 1);
    const size_t letter = std::min(format.find_first_not_of("hljzt", prefix), format.size() - 1);
    const std::string_view conversion = format.substr(0, letter + 1);
    format.remove_prefix(conversion.size());
    if (conversion == "%%") {
      result.text += '%';
      continue;
    }
    std::optional<std::string> text;
    if (!arguments.empty()) text = convert(std::string(conversion.substr(0, prefix)), conversion.back(), arguments[0]);
    if (!text && result.problem.empty()) {
      result.problem =
          fmt::format("`{}` {}", conversion, arguments.empty() ? "has no argument" : "does not suit its argument");
    }
    result.text += text.value_or(std::string(conversion));
    if (!arguments.empty()) arguments = arguments.subspan(1);
  }
  result.text += format;
  return result;
}

// In the order of ElementType.
constexpr std::array kDumpTypeNames{"bool",    "int8",          "uint8",       "int16",       "uint16",   "int32",
                                    "uint32",  "int64",         "uint64",      "float16",     "bfloat16", "float32",
                                    "float64", "float8_e4m3fn", "float8_e5m2", "float8_e8m0", "hifloat8"};

constexpr uint64_t kMaxDumpBytes = 30 << 10;

// The bits of a quantisation parameter that the Fixpipe buffer keeps, as the vendor's example of dumps expects them.
constexpr uint64_t kKeptParameterBits = 0x00007FE0FFFFE0FF;

std::string_view position_of(Space space) {
  return space == Space::BT ? "BIAS" : space == Space::FB ? "FIXBUF" : name_of(space);
}

class DumpWriter {
 public:
  DumpWriter(const abi::TensorDump& dump, Place start) : dump_(dump), start_(start) {}

  std::string text(const char* type_name, uint64_t shape_size) {
    text_ = fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n", dump_.label,
                        start_.offset, type_name, position_of(start_.space), dump_.count);
    const std::span shape = dump_.rank == 0 ? std::span(&dump_.count, 1) : std::span(dump_.shape, dump_.rank);
    if (dump_.rank > 0 && shape_size != dump_.count) {
      text_ += "shape is [";
      for (const uint32_t& size : shape) text_ += fmt::format("{}{}", &size == shape.data() ? "" : ", ", size);
      text_ += fmt::format("], dumpSize is {}, {}.\n", dump_.count,
                           shape_size < dump_.count ? "dumpSize is greater than shapeSize" : "data is not enough");
    }
    add_list(shape);
    return text_ + '\n';
  }

 private:
  void add_list(std::span<const uint32_t> shape) {
    text_ += '[';
    for (uint32_t i = 0; i < shape[0]; ++i) {
      if (i > 0) text_ += shape.size() > 1 ? ",\n" : dump_.rank == 0 ? ", " : ",";
      if (shape.size() > 1) {
        add_list(shape.subspan(1));
      } else {
        text_ += next_ < dump_.count ? spell_next() : "-";
      }
    }
    text_ += ']';
  }

  std::string spell_next() {
    const std::byte* at = start_.data() + next_++ * abi::bytes_of(dump_.type);
    if (start_.space != Space::FB || dump_.type != ElementType::Uint64) return spell_element(dump_.type, at);
    uint64_t parameter = 0;
    std::memcpy(&parameter, at, sizeof parameter);
    return std::to_string(parameter & kKeptParameterBits);
  }

  const abi::TensorDump& dump_;
  Place start_;
  uint64_t next_ = 0;
  std::string text_;
};

}  // namespace

const char* dumped_name_of(const ApiCall& call, ElementType type) {
  if (static_cast<size_t>(type) >= kDumpTypeNames.size())
    call.unsupported(fmt::format("{} of a 4-bit type", call.name()));
  return kDumpTypeNames[static_cast<size_t>(type)];
}

std::string spell_element(ElementType type, const std::byte* at) {
  uint64_t bits = 0;
  std::memcpy(&bits, at, abi::bytes_of(type));
  const auto spell_real = [&](abi::FloatFormat format) {
    return fmt::format("{:f}", std::bit_cast<double>(abi::kDoubleFormat.encode(format.decode(bits))));
  };
  const uint32_t spare_bits = 64 - abi::bits_of(type);
  switch (type) {
    case ElementType::Int8:
    case ElementType::Int16:
    case ElementType::Int32:
    case ElementType::Int64: return std::to_string(static_cast<int64_t>(bits << spare_bits) >> spare_bits);
    case ElementType::Half: return spell_real(abi::kHalfFormat);
    case ElementType::Bfloat16: return spell_real(abi::kBfloat16Format);
    case ElementType::Float: return spell_real(abi::kFloatFormat);
    case ElementType::Double: return spell_real(abi::kDoubleFormat);
    default:
      return type > ElementType::Double ? fmt::format("{:f}", abi::widen_to_float(type, bits)) : std::to_string(bits);
  }
}

void print_dump(const ApiCall& call, const abi::TensorDump& dump) {
  const char* type_name = dumped_name_of(call, dump.type);
  uint64_t shape_size = 1;
  for (const uint32_t size : std::span(dump.shape, dump.rank)) {
    shape_size = std::min<uint64_t>(shape_size * size, UINT32_MAX);
  }
  const Place start = dump.in_gm ? call.global(dump.start.address, "tensor", 1) : call.local(dump.start, "tensor", 1);
  const int64_t bytes = int64_t{dump.count} * abi::bytes_of(dump.type);
  // A dump is there to look into a fault, so what is wrong with it is said in its place and is no finding.
  if (std::max<uint64_t>(dump.count, shape_size) * abi::bytes_of(dump.type) > kMaxDumpBytes) {
    return call.print(
        fmt::format("DumpTensor: desc={}: not printed, over the limit of {} bytes\n", dump.label, kMaxDumpBytes));
  }
  if (!call.core().memory().extent(start.space, start.buffer).contains(start.range(bytes))) {
    return call.print(fmt::format("DumpTensor: desc={}: not printed, {} elements reach outside the memory\n",
                                  dump.label, dump.count));
  }
  call.core().linger();
  call.print(DumpWriter(dump, start).text(type_name, shape_size));
}

void abi::print_formatted(const char* format, const PrintArgument* arguments, size_t count) {
  const Formatted formatted = format_text(format, {arguments, count});
  // Host code under `using namespace AscendC` gets this overload too.
  if (running.core == nullptr) {
    std::fwrite(formatted.text.data(), 1, formatted.text.size(), stdout);
    return;
  }
  const ApiCall call("printf");
  if (!formatted.problem.empty()) call.fault(Code::BadArgument, Severity::Warning, formatted.problem);
  call.print(formatted.text);
}

void abi::dump_tensor(const TensorDump& dump) { print_dump(ApiCall("DumpTensor"), dump); }

}  // namespace ascsim
