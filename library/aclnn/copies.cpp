#include "library/aclnn/copies.h"

#include <fmt/core.h>

#include <cstddef>
#include <vector>

#include "base/input_error.h"
#include "library/aclnn/run.h"
#include "library/aclnn/types.h"
#include "run/acl/host_state.h"
#include "sim/memory/origins.h"

namespace ascsim::aclnn {
namespace {

// A view, with the memory that it has in this run.
struct PlacedView {
  PlacedView(Run& run, const aclTensor& view, const char* role)
      : tensor(view), dtype(dtype_of(view.dtype)), data(run.device_address_of(view)) {
    if (memory.holds(data, bytes_spanned_by(view))) return;
    throw InputError(
        fmt::format("{}, {}, is not within one live device allocation", role, view.ToString().GetString()));
  }

  int64_t element_at(const tool::Shape& index) const {
    int64_t element = 0;
    for (size_t axis = 0; axis < index.size(); ++axis) element += index[axis] * tensor.strides[axis];
    return element;
  }
  std::span<std::byte> bytes_of(int64_t first, int64_t count) const {
    return {data + first * dtype.bits / 8, data + ((first + count) * dtype.bits + 7) / 8};
  }
  GlobalMemory::Allocation& allocation() const { return *memory.find(reinterpret_cast<uintptr_t>(data)); }

  GlobalMemory& memory = tool::host_state().device.memory();
  const aclTensor& tensor;
  const tool::NamedDType& dtype;
  std::byte* data;
};

void convert_row(const PlacedView& from, int64_t source, const PlacedView& to, int64_t target, int64_t count) {
  const std::span<std::byte> read = from.bytes_of(source, count);
  const std::span<std::byte> written = to.bytes_of(target, count);
  const ByteRange whole = from.allocation().range_of(read.data(), read.size());
  std::vector<std::pair<ByteRange, UndefinedTag>> undefined;
  from.allocation().undefined.for_each(whole, [&](ByteRange run, UndefinedTag tag) {
    if (tag != kDefinedTag) undefined.emplace_back(run, tag);
  });
  for (int64_t i = 0; i < count; ++i) {
    const tool::Number value = tool::decode(from.dtype.lane, tool::load_bits(from.dtype.lane, from.data, source + i));
    tool::store_bits(to.dtype.lane, to.data, target + i, converted(value, to.dtype.lane));
  }
  to.memory.mark_written(written.data(), written.size());
  for (const auto& [run, tag] : undefined) {
    const int64_t first = (run.begin - whole.begin) * 8 / from.dtype.bits;
    const int64_t end = std::min(count, ((run.end - whole.begin) * 8 + from.dtype.bits - 1) / from.dtype.bits);
    const std::span<std::byte> bytes = to.bytes_of(target + first, end - first);
    to.allocation().undefined.assign(to.allocation().range_of(bytes.data(), bytes.size()), tag);
  }
}

void copy_view(const PlacedView& from, const PlacedView& to) {
  // A row is the innermost elements that lie together in both views.
  tool::Shape rows = extents_of(to.tensor.shape);
  int64_t row = 1;
  const auto continues_row = [&](const PlacedView& view) { return view.tensor.strides[rows.size() - 1] == row; };
  for (; !rows.empty() && (rows.back() == 1 || (continues_row(from) && continues_row(to))); rows.pop_back()) {
    row *= rows.back();
  }
  const bool moves_bytes = &from.dtype == &to.dtype && (to.dtype.bits % 8 == 0 || rows.empty());
  for (int64_t position = 0, count = tool::elements_of(rows); position < count; ++position) {
    const tool::Shape index = tool::index_of(position, rows);
    const int64_t source = from.element_at(index);
    const int64_t target = to.element_at(index);
    const std::span<std::byte> read = from.bytes_of(source, row);
    const std::span<std::byte> written = to.bytes_of(target, row);
    tool::touch_in_task(read.data(), read.size(), AccessKind::Read);
    tool::touch_in_task(written.data(), written.size(), AccessKind::Write);
    if (moves_bytes) {
      to.memory.copy(written.data(), read.data(), read.size());
    } else {
      convert_row(from, source, to, target, row);
    }
  }
}

// One in a private format is copied as it is stored.
aclTensor copied_view_of(const aclTensor& tensor) {
  aclTensor view = use_in_step(tensor);
  if (op::IsPrivateFormat(view.stored_format)) view.SetViewShape(view.stored_shape);
  return view;
}

}  // namespace

void add_copy(aclOpExecutor& executor, const char* what, const aclTensor& from, const aclTensor& to) {
  aclTensor source = copied_view_of(from);
  aclTensor target = copied_view_of(to);
  if (source.shape != target.shape && source.Numel() == target.Numel()) {
    if (op::IsContiguous(&source)) source.SetViewShape(target.shape);
    if (op::IsContiguous(&target)) target.SetViewShape(source.shape);
  }
  if (source.shape != target.shape) {
    throw InputError(fmt::format("{} of {} into {}", what, from.ToString().GetString(), to.ToString().GetString()));
  }
  const auto is_one_lane = [](const tool::NamedDType& dtype) { return dtype.bits == abi::bits_of(dtype.lane); };
  const bool is_plain = from.dtype == to.dtype &&
                        (dtype_of(to.dtype).bits >= 8 || (op::IsContiguous(&source) && op::IsContiguous(&target)));
  if (!is_plain && !(is_one_lane(dtype_of(from.dtype)) && is_one_lane(dtype_of(to.dtype)))) {
    throw UnsupportedSource(fmt::format("ascsim does not model {} from {} to {}", what, dtype_of(from.dtype).name,
                                        dtype_of(to.dtype).name));
  }
  if (target.IsEmpty()) return;
  executor.steps.emplace_back([what, source = std::move(source), target = std::move(target)](Run& run) {
    const PlacedView read(run, source, fmt::format("the source of its {}", what).c_str());
    const PlacedView written(run, target, fmt::format("the target of its {}", what).c_str());
    tool::begin_task(run.stream, fmt::format("the {} of {}", what, run.call));
    copy_view(read, written);
    tool::end_task();
  });
}

}  // namespace ascsim::aclnn
