// The memory of tensors. Each has an allocation of its own, which gives the simulator its exact bounds.
#include "allocators.h"

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "ascsim/ascsim.h"
#include "device.h"

namespace torch_npu {
namespace {

void check_status(ascsim_status status) { TORCH_CHECK(status == ASCSIM_OK, "ascsim: ", ascsim_error()); }

// torch_npu caches freed memory, and extensions rely on that: they free a workspace, and then launch on it. So a freed
// block stays valid here until an allocation comes that a cache could serve with it.
class DeviceAllocator final : public c10::Allocator {
 public:
  struct Usage {
    size_t bytes = 0;
    size_t peak_bytes = 0;
  };

  static DeviceAllocator& instance() {
    static auto* const kInstance = new DeviceAllocator;  // tensors may outlive static objects
    return *kInstance;
  }

  c10::DataPtr allocate(size_t bytes) override {
    const c10::Device device = c10_npu::npu_device(c10_npu::current_device());
    if (bytes == 0) return {nullptr, device};
    const aclrtStream stream = c10_npu::getCurrentNPUStream();
    const std::lock_guard lock(mutex_);
    if (capturing_pool_ == kNoPool) reuse_freed(bytes, stream);
    void* data = nullptr;
    // With a number in its name, one finding would differ from test to test.
    TORCH_CHECK_WITH(OutOfMemoryError, ascsim_allocate(bytes, "tensor", ASCSIM_MAYBE_SCRATCH, &data) == ASCSIM_OK,
                     "ascsim: ", ascsim_error());
    live_[data] = {data, bytes, stream, capturing_pool_};
    usage_.bytes += bytes;
    usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.bytes);
    return {data, data, raw_deleter(), device};
  }

  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* data) { instance().free(data); };
  }

  void copy_data(void* to, const void* from, size_t bytes) const override {
    const ascsim_strided_copy copy{to, from, bytes, 0, nullptr, nullptr, nullptr, nullptr};
    check_status(ascsim_copy("the copy of a storage", &copy, c10_npu::getCurrentNPUStream()));
  }

  void record_stream(void* data) {
    const std::lock_guard lock(mutex_);
    if (const auto found = live_.find(data); found != live_.end()) found->second.has_other_streams = true;
  }

  void empty_cache() {
    const std::lock_guard lock(mutex_);
    while (!freed_.empty()) release(freed_.begin());
  }

  Usage usage(bool resets_peak) {
    const std::lock_guard lock(mutex_);
    if (resets_peak) usage_.peak_bytes = usage_.bytes;
    return usage_;
  }

  // A graph keeps what is allocated while it is captured.
  void capture_into(uint64_t pool) {
    const std::lock_guard lock(mutex_);
    capturing_pool_ = pool;
    if (pool != kNoPool) pools_[pool];
  }

  void release_pool(uint64_t pool) {
    const std::lock_guard lock(mutex_);
    for (void* data : pools_[pool]) ascsim_free(data);
    pools_.erase(pool);
  }

 private:
  static constexpr uint64_t kNoPool = 0;
  static constexpr size_t kBlockUnit = 512;
  static constexpr size_t kLargestSmallBlock = size_t{1} << 20;  // small and large blocks are cached apart
  static constexpr size_t kMostFreedBlocks = 32;

  struct Block {
    void* data;
    size_t bytes;
    aclrtStream stream;
    uint64_t pool;
    bool has_other_streams = false;
  };

  void free(void* data) {
    const std::lock_guard lock(mutex_);
    const Block block = live_.extract(data).mapped();
    usage_.bytes -= block.bytes;
    if (const auto pool = pools_.find(block.pool); pool != pools_.end()) return pool->second.push_back(data);
    freed_.push_back(block);
    if (freed_.size() > kMostFreedBlocks) release(freed_.begin());
  }

  void release(std::list<Block>::iterator block) {
    ascsim_free(block->data);
    freed_.erase(block);
  }

  // Takes the smallest block that fits, as a cache would. Its next owner writes it on its stream, without a wait.
  void reuse_freed(size_t bytes, aclrtStream stream) {
    auto best = freed_.end();
    for (auto block = freed_.begin(); block != freed_.end(); ++block) {
      const bool fits = (bytes - 1) / kBlockUnit <= (block->bytes - 1) / kBlockUnit &&
                        (bytes > kLargestSmallBlock) == (block->bytes > kLargestSmallBlock);
      if (fits && block->stream == stream && (best == freed_.end() || block->bytes < best->bytes)) best = block;
    }
    if (best == freed_.end()) return;
    if (!best->has_other_streams) {
      const ascsim_strided_copy write{best->data, nullptr, best->bytes, 0, nullptr, nullptr, nullptr, nullptr};
      check_status(ascsim_copy("the next owner of memory that was freed without record_stream", &write, stream));
    }
    release(best);
  }

  std::mutex mutex_;
  std::map<void*, Block> live_;
  std::list<Block> freed_;  // oldest first
  std::map<uint64_t, std::vector<void*>> pools_;
  uint64_t capturing_pool_ = kNoPool;
  Usage usage_;
};

// PyTorch lets a pinned tensor be freed while a stream is still copying it.
class PinnedAllocator final : public c10::Allocator {
 public:
  static PinnedAllocator& instance() {
    static auto* const kInstance = new PinnedAllocator;
    return *kInstance;
  }

  c10::DataPtr allocate(size_t bytes) override {
    void* data = nullptr;
    if (count_freed() > kMostFreedBlocks) c10_npu::npuSynchronizeDevice();
    if (bytes != 0) NPU_CHECK_ERROR(aclrtMallocHost(&data, bytes));
    return {data, data, [](void* freed) { instance().free(freed); }, c10::DeviceType::CPU};
  }

  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

  void release_freed() {
    const std::lock_guard lock(mutex_);
    for (void* data : std::exchange(freed_, {})) aclrtFreeHost(data);
  }

 private:
  static constexpr size_t kMostFreedBlocks = 256;

  size_t count_freed() {
    const std::lock_guard lock(mutex_);
    return freed_.size();
  }

  void free(void* data) {
    const std::lock_guard lock(mutex_);
    freed_.push_back(data);
  }

  std::mutex mutex_;
  std::vector<void*> freed_;
};

}  // namespace

c10::Allocator* pinned_allocator() { return &PinnedAllocator::instance(); }
void release_freed_pinned_memory() { PinnedAllocator::instance().release_freed(); }

void resize_storage(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  const c10_npu::NPUGuard guard(storage.device());
  c10::DataPtr data = DeviceAllocator::instance().allocate(bytes);
  DeviceAllocator::instance().copy_data(data.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(data));
  storage.set_nbytes(bytes);
}

// For the Python side.
extern "C" {

size_t ascsim_torch_memory_allocated() { return DeviceAllocator::instance().usage(false).bytes; }
size_t ascsim_torch_peak_memory(bool resets) { return DeviceAllocator::instance().usage(resets).peak_bytes; }
void ascsim_torch_empty_cache() { DeviceAllocator::instance().empty_cache(); }
void ascsim_torch_record_stream(void* data) { DeviceAllocator::instance().record_stream(data); }
void ascsim_torch_capture_into(uint64_t pool) { DeviceAllocator::instance().capture_into(pool); }
void ascsim_torch_release_pool(uint64_t pool) { DeviceAllocator::instance().release_pool(pool); }

}  // extern "C"
}  // namespace torch_npu

namespace c10_npu::NPUCachingAllocator {

c10::Allocator* get() { return &torch_npu::DeviceAllocator::instance(); }
void emptyCache(bool /*check_error*/) { torch_npu::DeviceAllocator::instance().empty_cache(); }
void recordStream(const c10::DataPtr& data, NPUStream /*stream*/) {
  torch_npu::DeviceAllocator::instance().record_stream(data.get());
}

}  // namespace c10_npu::NPUCachingAllocator
