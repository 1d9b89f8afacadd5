#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace ascsim {

// An endless array of zeros, for state about each line of an allocation. Only the parts that are used take room.
template <class T>
class SparseArray {
 public:
  bool empty() const { return chunks_.empty(); }

  T& operator[](size_t index) {
    const size_t chunk = index / kChunkSize;
    if (chunk >= chunks_.size() || !chunks_[chunk]) [[unlikely]]
      add(chunk);
    return (*chunks_[chunk])[index % kChunkSize];
  }

 private:
  static constexpr size_t kChunkSize = 4096 / sizeof(T);
  using Chunk = std::array<T, kChunkSize>;

  [[gnu::noinline]] void add(size_t chunk) {
    if (chunk >= chunks_.size()) chunks_.resize(chunk + 1);
    chunks_[chunk] = std::make_unique<Chunk>();
  }

  std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace ascsim
