#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sim/events/tag_map.h"
#include "sim/memory/buffer_table.h"
#include "sim/memory/mapping.h"
#include "sim/memory/place.h"

namespace ascsim {

// Device memory. Allocations lie far apart in one reserved range, so that any address names at most one of them,
// and an overrun never lands in a neighbour.
class GlobalMemory {
 public:
  enum class Role : uint8_t {
    Tensor,     // what a kernel leaves in it must be defined
    Workspace,  // may be left holding anything
  };

  enum class Contents : uint8_t {
    Undefined,  // all ones
    Zeros,      // and defined
    // Undefined, for memory that host code writes unseen (`GmAlloc`). It holds a pattern that no data has, so whatever
    // differs from that has been written.
    UndefinedUntilChanged,
  };

  // What host code may do with an allocation. Page protection holds it to that.
  enum class HostRights : uint8_t { None, Read, All };

  struct Allocation {
    BufferId id;
    Role role;
    std::byte* data;
    int64_t size;
    TagMap undefined;  // see origins.h
    bool holds_undefined_stores = false;
    bool is_written_unseen = false;
    uint32_t fresh_word = 0;  // what it was filled with
    HostRights host_rights = HostRights::All;
    bool is_closed = false;                 // its pages allow no more than `host_rights`
    std::vector<uint32_t> bytes_written{};  // by kernels, in each stretch that a huge page could hold

    ByteRange range_of(const void* start, size_t bytes) const {
      const int64_t offset = static_cast<const std::byte*>(start) - data;
      return {offset, offset + static_cast<int64_t>(bytes)};
    }
    bool holds(const void* start, size_t bytes) const {
      return bytes <= static_cast<size_t>(size) && ByteRange{0, size}.contains(range_of(start, bytes));
    }
  };

  // Behind each allocation, since a whole-block copy may read across its end (O71).
  static constexpr size_t kSlackBytes = 32;
  static constexpr size_t kLeastArenaBytes = size_t{1} << 30;

  // Throws OutOfMemory.
  explicit GlobalMemory(BufferTable& buffers);

  // Its pages take no RAM until they are written. Throws OutOfMemory.
  std::byte* allocate(size_t size, std::string name, Role role = Role::Tensor, Contents contents = Contents::Undefined);
  // From now on, every allocation holds zeros.
  void allocate_zeros() { allocates_zeros_ = true; }
  // Before all these bytes are overwritten. They lose their values, and large ones get pages that are quicker to fill.
  void prepare_to_overwrite(void* data, size_t size) const;
  // A kernel writes these bytes. Where it has written many, the rest get pages that are quicker to fill.
  void note_write(BufferId id, const Footprint& bytes) const;
  // False unless `data` is the start of a live allocation.
  bool release(const void* data);
  // Lets a later allocation have the id of one that has been released, and that nothing will name any more.
  void recycle_id(BufferId id) { buffers_.recycle(id); }
  void set_role(const void* data, Role role);
  void set_name(const void* data, std::string name);

  // Whether the address is device memory at all, allocated or not.
  bool owns(uintptr_t address) const { return arena_.contains(address); }
  // The live allocation in or near which the address lies, or null. Its data may be closed.
  Allocation* locate(const void* data) const {
    const auto address = reinterpret_cast<uintptr_t>(data);
    return owns(address) ? by_unit_[(address - arena_.address()) >> unit_shift_] : nullptr;
  }
  // The same, but all its data is open to the caller until close_opened().
  Allocation* find(uintptr_t address) const {
    Allocation* allocation = locate(reinterpret_cast<const void*>(address));
    if (allocation != nullptr && allocation->is_closed) [[unlikely]]
      open(*allocation);
    return allocation;
  }
  Allocation& at(BufferId id) const { return *by_id_[id]; }
  const std::vector<Allocation*>& live() const { return live_; }
  // Whether all these bytes lie within one allocation, which is then open, as after find().
  bool holds(const void* data, size_t size) const;

  // It takes effect at the next close_opened().
  void set_host_rights(Allocation& allocation, HostRights rights);
  // As holds(), but it opens only the pages of these bytes, so that a small copy costs little in a large allocation.
  bool open_bytes(const void* data, size_t size) const;
  // For code that reaches the data through live().
  void open_all() const;
  // Before host code goes on.
  void close_opened();

  // For host copies, whose bytes must be held: the host wrote them, or moved them within the device.
  void mark_written(const void* data, size_t size);
  void copy(void* to, const void* from, size_t size);
  // Marks what host code has changed in memory that it writes unseen. For the start of a launch.
  void notice_host_writes();
  // The runs of these bytes, which must be held, that are undefined.
  std::vector<ByteRange> undefined_runs(const void* data, size_t size);

 private:
  std::optional<size_t> find_free_units(size_t count) const;
  Allocation* starting_at(const void* data) const;
  void open(Allocation& allocation) const;

  BufferTable& buffers_;
  Mapping arena_;
  int unit_shift_;
  std::vector<Allocation*> by_unit_;
  std::vector<std::unique_ptr<Allocation>> by_id_;
  size_t next_unit_ = 0;
  bool allocates_zeros_ = false;
  std::vector<Allocation*> live_;
  mutable std::vector<Allocation*> opened_;
  mutable std::vector<std::pair<Allocation*, std::span<std::byte>>> opened_pages_;
};

}  // namespace ascsim
