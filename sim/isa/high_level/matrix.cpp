#include "sim/isa/high_level/matrix.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "sim/arith/convert.h"

namespace ascsim::high_level {
namespace {

constexpr size_t kFloatsAtOnce = 256;

ElementType as_number(ElementType type) { return type == ElementType::Bool ? ElementType::Uint8 : type; }

// Floats hold every value of these, and convert on the host's vector unit.
bool passes_through_float(ElementType type) { return type == ElementType::Float || abi::bits_of(type) < 32; }

void widen(ElementType type, const std::byte* from, std::span<double> values) {
  if (type == ElementType::Fp8E8m0) {  // an exponent alone
    for (double& value : values) {
      const int exponent = std::to_integer<int>(*from++);
      value = exponent == 255 ? NAN : std::ldexp(1.0, exponent - 127);
    }
    return;
  }
  if (!passes_through_float(type))
    return arith::Converter({type, ElementType::Double})(values.data(), from, values.size());
  std::array<float, kFloatsAtOnce> floats;
  for (size_t done = 0; done < values.size(); done += floats.size()) {
    const size_t count = std::min(floats.size(), values.size() - done);
    const std::byte* part = from + done * abi::bits_of(type) / 8;
    if (type == ElementType::Float) {
      std::memcpy(floats.data(), part, count * sizeof(float));
    } else {
      arith::Converter({as_number(type), ElementType::Float})(floats.data(), part, count);
    }
    std::copy_n(floats.data(), count, values.data() + done);
  }
}

}  // namespace

void Values::round_to(ElementType type) {
  std::vector<std::byte> elements(all_.size() * abi::bytes_of(type));
  const Matrix held{{.base = elements.data()}, type, 1, std::ssize(all_), std::ssize(all_)};
  held.store(0, 0, all_);
  held.load(0, 0, all_);
}

Footprint Matrix::footprint() const {
  Footprint bytes;
  bytes.add(Stripe{start.offset, row_bytes(), pitch * bits() / 8, rows});
  return bytes;
}

Matrix Matrix::slice(int64_t first, int64_t count) const {
  Matrix part = *this;
  part.start = at(0, first);
  part.columns = count;
  return part;
}

void Matrix::load(int64_t row, int64_t column, std::span<double> values) const {
  if (!scalar && rows * columns > 1) return widen(type, at(row, column).data(), values);
  const uint64_t only = bits_at(0, 0);
  widen(type, reinterpret_cast<const std::byte*>(&only), values.first(1));
  std::fill(values.begin(), values.end(), values[0]);
}

void Matrix::store(int64_t row, int64_t column, std::span<const double> values) const {
  const bool clamps = saturates || arith::is_integer(type);
  if (!passes_through_float(type)) {
    return arith::Converter({ElementType::Double, type, rounding, clamps})(at(row, column).data(), values.data(),
                                                                           values.size());
  }
  // The chips compute in floats, and round once more.
  constexpr auto kNan = std::bit_cast<float>(static_cast<uint32_t>(abi::kFloatFormat.nan()));
  std::array<float, kFloatsAtOnce> floats;
  for (size_t done = 0; done < values.size(); done += floats.size()) {
    const size_t count = std::min(floats.size(), values.size() - done);
    const double* part = values.data() + done;
    for (size_t i = 0; i < count; ++i) floats[i] = std::isnan(part[i]) ? kNan : static_cast<float>(part[i]);
    std::byte* to = at(row, column + static_cast<int64_t>(done)).data();
    if (type == ElementType::Float) {
      std::memcpy(to, floats.data(), count * sizeof(float));
    } else {
      arith::Converter({ElementType::Float, as_number(type), rounding, clamps})(to, floats.data(), count);
    }
  }
}

uint64_t Matrix::bits_at(int64_t row, int64_t column) const {
  if (scalar) return *scalar;
  uint64_t element = 0;
  std::memcpy(&element, (rows * columns == 1 ? start : at(row, column)).data(), size());
  return element;
}

void Matrix::set_bits(int64_t row, int64_t column, uint64_t bits) const {
  std::memcpy(at(row, column).data(), &bits, size());
}

Values Matrix::read(double otherwise) const {
  Values values(std::max<int64_t>(rows, 1), std::max<int64_t>(columns, 1), otherwise);
  if (!is_present()) return values;
  for (int64_t row = 0; row < values.rows(); ++row) load(row, 0, values.row(row));
  return values;
}

void Matrix::write(const Values& values) const {
  if (!is_in_memory()) return;
  std::vector<double> line(columns);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) line[column] = values(row, column);
    store(row, 0, line);
  }
}

}  // namespace ascsim::high_level
