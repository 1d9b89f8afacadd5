#include "sim/reg/route.h"

#include <unordered_map>

#include "sim/core/core.h"

namespace ascsim::reg {
namespace {

// Each kind of route has a lambda type, and so a table, of its own.
template <class Source>
const Route& remembered(int width, int factor, int part, Source source_of) {
  auto& routes = kept_on_device<Source, std::unordered_map<int, Route>>();
  return routes.try_emplace(width << 16 | factor << 2 | part, width, source_of).first->second;
}

}  // namespace

const Route& Route::repeat(int width, int factor) {
  return remembered(width, factor, 0, [=](int lane) { return lane / factor; });
}

const Route& Route::repeat_last(int width) {
  return remembered(width, 0, 0, [=](int /*lane*/) { return kBytes / width - 1; });
}

const Route& Route::spread(int width, int factor, int part) {
  return remembered(width, factor, part,
                    [=](int lane) { return lane % factor != 0 ? kZero : (part * kBytes / width + lane) / factor; });
}

const Route& Route::pick(int width, int factor, int phase) {
  return remembered(width, factor, phase,
                    [=](int lane) { return lane * factor < 2 * kBytes / width ? lane * factor + phase : kZero; });
}

const Route& Route::interleave(int width, int half) {
  const int lanes = kBytes / width;
  return remembered(width, 0, half, [=](int lane) { return lane % 2 * lanes + (half * lanes + lane) / 2; });
}

std::array<ByteSet, 2> Route::find_sources(const ByteSet& bytes) const {
  std::array<ByteSet, 2> sources;
  const int shift = std::countr_zero(static_cast<unsigned>(width_));
  (bytes.whole_lanes(width_) & ByteSet::in_each_lane(width_)).for_each([&](int byte) {
    const int from = from_[byte >> shift] * width_;
    if (from >= 0) sources[from / kBytes].add(from % kBytes);
  });
  return {sources[0].whole_lanes(width_), sources[1].whole_lanes(width_)};
}

}  // namespace ascsim::reg
