// The checked copy of the C interface, with which a framework moves its tensors.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "library/c_calls.h"
#include "run/acl/host_state.h"
#include "sim/memory/undefined_outputs.h"

namespace ascsim::tool {
namespace {

constexpr uint8_t kUndefinedMark = 0xFF;

// Whether that side is in device memory. Throws InputError.
bool check_side(const ascsim_strided_copy& copy, const void* data, const int64_t* strides, const char* role) {
  size_t bytes = copy.run_bytes;
  for (size_t i = 0; i < copy.rank; ++i) {
    size_t reach = 0;
    if (required(strides, "strides")[i] < 0 || __builtin_mul_overflow(copy.extents[i] - 1, strides[i], &reach) ||
        __builtin_add_overflow(bytes, reach, &bytes)) {
      throw InputError(fmt::format("an extent or a stride of the {} is out of range", role));
    }
  }
  const GlobalMemory& memory = host_state().device.memory();
  if (!memory.owns(reinterpret_cast<uintptr_t>(data))) return false;
  if (memory.open_bytes(data, bytes)) return true;
  throw InputError(fmt::format("the {} bytes of the {} are not within one live device allocation", bytes, role));
}

class StridedCopy {
 public:
  StridedCopy(const char* what, const ascsim_strided_copy& copy)
      : what_(what),
        copy_(copy),
        memory_(host_state().device.memory()),
        writes_device_(check_side(copy, required(copy.to, "to"), copy.to_strides, "destination")),
        reads_device_(copy.from != nullptr && check_side(copy, copy.from, copy.from_strides, "source")) {
    if (!writes_device_ && !reads_device_) throw InputError("neither side of the copy is in device memory");
    if (copy.undefined != nullptr && (copy.from == nullptr || writes_device_ == reads_device_)) {
      throw InputError("`undefined` is for a copy between the host and the device");
    }
  }

  void run(size_t dimension = 0, int64_t to_offset = 0, int64_t from_offset = 0) {
    if (dimension == copy_.rank) return copy_run(to_offset, from_offset);
    const int64_t from_stride = copy_.from != nullptr ? copy_.from_strides[dimension] : 0;
    for (int64_t i = 0; i < copy_.extents[dimension]; ++i) {
      run(dimension + 1, to_offset + i * copy_.to_strides[dimension], from_offset + i * from_stride);
    }
  }

 private:
  void copy_run(int64_t to_offset, int64_t from_offset) {
    std::byte* to = static_cast<std::byte*>(copy_.to) + to_offset;
    if (copy_.from == nullptr) return touch_in_task(to, copy_.run_bytes, AccessKind::Write);
    const std::byte* from = static_cast<const std::byte*>(copy_.from) + from_offset;
    touch_in_task(from, copy_.run_bytes, AccessKind::Read);
    touch_in_task(to, copy_.run_bytes, AccessKind::Write);
    if (writes_device_ && reads_device_) return memory_.copy(to, from, copy_.run_bytes);
    if (copy_.undefined == nullptr) return writes_device_ ? write(to, from, copy_.run_bytes) : read(to, from);
    writes_device_ ? write_defined(to, from, copy_.undefined + from_offset)
                   : read_and_mark(to, from, copy_.undefined + to_offset);
  }

  void write(std::byte* to, const std::byte* from, size_t bytes) {
    std::memcpy(to, from, bytes);
    memory_.mark_written(to, bytes);
  }

  void write_defined(std::byte* to, const std::byte* from, const uint8_t* marks) {
    const uint8_t* const end = marks + copy_.run_bytes;
    for (const uint8_t* first = std::find(marks, end, 0); first != end;) {
      const uint8_t* last = std::find_if(first, end, [](uint8_t mark) { return mark != 0; });
      write(to + (first - marks), from + (first - marks), last - first);
      first = std::find(last, end, 0);
    }
  }

  // Of the runs that nothing has written, the first speaks for all.
  void read(std::byte* to, const std::byte* from) {
    HostState& state = host_state();
    if (!has_met_unwritten_) {
      has_met_unwritten_ = report_undefined_bytes(what_, from, copy_.run_bytes);
    } else if (state.device.outputs().judge_copy_to_host(from, copy_.run_bytes)) {
      state.pass_on_findings();
    }
    std::memcpy(to, from, copy_.run_bytes);
  }

  void read_and_mark(std::byte* to, const std::byte* from, uint8_t* marks) {
    const int64_t start = memory_.locate(from)->range_of(from, 0).begin;
    std::memcpy(to, from, copy_.run_bytes);
    std::fill_n(marks, copy_.run_bytes, 0);
    for (const ByteRange run : memory_.undefined_runs(from, copy_.run_bytes)) {
      std::fill_n(marks + (run.begin - start), run.size(), kUndefinedMark);
    }
  }

  const char* what_;
  const ascsim_strided_copy& copy_;
  GlobalMemory& memory_;
  bool writes_device_;
  bool reads_device_;
  bool has_met_unwritten_ = false;
};

}  // namespace

extern "C" ascsim_status ascsim_copy(const char* what, const ascsim_strided_copy* copy, void* stream) {
  return guarded_call([&] {
    if (required(copy, "copy")->rank != 0) required(copy->extents, "extents");
    if (copy->run_bytes == 0 || std::count(copy->extents, copy->extents + copy->rank, 0) != 0) return;
    with_process_session(nullptr, [&](ProcessSession& /*session*/) {
      StridedCopy runs(required(what, "what"), *copy);
      begin_task(checked_queue(stream), what);
      runs.run();
      end_task();
    });
  });
}

}  // namespace ascsim::tool
