#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "tests/sim/copy/copy_fixture.h"

namespace ascsim::testing {

constexpr uint32_t parts(uint32_t count, uint32_t part) { return (count + part - 1) / part; }
constexpr uint32_t whole(uint32_t count, uint32_t part) { return parts(count, part) * part; }
template <class T>
inline constexpr uint32_t kC0 = 32 / sizeof(T);

// Whole numbers from -4 to 4, whose products and sums are exact in every type.
template <class T>
std::vector<T> small_numbers(size_t count, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<float>(static_cast<int>(random() % 9) - 4));
  return values;
}

template <class T>
std::vector<T> transposed(const std::vector<T>& matrix, uint32_t rows, uint32_t columns) {
  std::vector<T> result(matrix.size());
  for (uint32_t i = 0; i < rows * columns; ++i) result[i % columns * rows + i / columns] = matrix[i];
  return result;
}

template <class Sum, class T>
std::vector<Sum> product_of(const std::vector<T>& a, const std::vector<T>& b, uint32_t m, uint32_t n, uint32_t k) {
  std::vector<Sum> c(size_t{m} * n);
  for (uint32_t i = 0; i < m * n; ++i) {
    for (uint32_t l = 0; l < k; ++l) c[i] += static_cast<Sum>(a[i / n * k + l]) * static_cast<Sum>(b[l * n + i % n]);
  }
  return c;
}

template <class T>
LocalTensor<T> at(TPosition position, uint32_t address = 0) {
  return {position, address, 0};
}

// The fixture checks no races, so these kernels need no flags.
class Cube {
 public:
  explicit Cube(Arch arch) : npu(arch), is_950(arch == Arch::Ascend950) {}

  void run(const std::function<void()>& kernel) { npu.run(kernel, 1, kCubeOnly); }

  template <class T>
  LocalTensor<T> to_l1(T* matrix, uint16_t rows, uint16_t columns, uint32_t address = 0, uint16_t stride = 0) const {
    const LocalTensor<T> nz = at<T>(TPosition::A1, address);
    DataCopy(nz, gm(matrix), Nd2NzParams(1, rows, columns, 0, columns, stride == 0 ? whole(rows, 16) : stride, 1, 0));
    return nz;
  }

  // Puts the rows of A in L0A, or the columns of B in L0B, from a matrix in GM that has them as its rows.
  template <class T>
  LocalTensor<T> to_l0(TPosition position, T* matrix, uint16_t rows, uint16_t k) const {
    const LocalTensor<T> nz = to_l1(matrix, rows, k);
    const LocalTensor<T> l0 = at<T>(position);
    const uint32_t down = parts(rows, 16);
    const uint32_t across = parts(k, kC0<T>);
    if (is_950) {
      LoadData(l0, nz, LoadData2DParamsV2(0, 0, down, across, static_cast<int32_t>(down), down, false, 0));
    } else if (position == TPosition::B2) {
      LoadData(l0, nz, LoadData2DParams(0, down * across, 1, 0, 0, false, 0));
    } else {
      for (uint32_t i = 0; i < down; ++i)
        LoadData(l0[i * across * 16 * kC0<T>], nz[i * 16 * kC0<T>], LoadData2DParams(0, across, down, 0, 0, false, 0));
    }
    return l0;
  }

  template <class Sum, class T>
  void multiply_into(Sum* c, const LocalTensor<T>& a, const LocalTensor<T>& b, MmadParams params) const {
    Mmad(at<Sum>(TPosition::CO1), a, b, params);
    Fixpipe(gm(c), at<Sum>(TPosition::CO1),
            FixpipeParamsV220(params.n, params.m, whole(params.m, 16), params.n, false));
  }

  KernelFixture npu;
  bool is_950;
};

class CubeOnBothChips : public ::testing::TestWithParam<Arch>, public Cube {
 protected:
  CubeOnBothChips() : Cube(GetParam()) {}
};
class CubeOn910b : public ::testing::Test, public Cube {
 protected:
  CubeOn910b() : Cube(Arch::A2) {}
};
class CubeOn950 : public ::testing::Test, public Cube {
 protected:
  CubeOn950() : Cube(Arch::Ascend950) {}
};

inline MmadParams sizes(uint16_t m, uint16_t n, uint16_t k) { return {m, n, k, 0, false, true}; }

}  // namespace ascsim::testing
