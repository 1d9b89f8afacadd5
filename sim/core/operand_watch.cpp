// Follows undefined and wrongly narrowed scalars through a block's code, and reports those that it acts on.
#include "ascsim/abi/operand_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "ascsim/abi/views.h"
#include "sim/core/block_state.h"
#include "sim/core/core.h"

namespace ascsim {
namespace {

// Where a value went wrong.
struct BadOrigin {
  SiteId site = kNoSite;
  uint64_t wide = 0;
  uint32_t narrow_bits = 0;  // 0 if it was undefined
};

struct BadResult {
  uint32_t site;
  uint64_t value;
  BadOrigin origin;
};

// The last bad result of each site. Most blocks have none.
struct BadResults : BlockState {
  void keep(const BadResult& result) {
    std::erase_if(all, [&](const BadResult& each) { return each.site == result.site; });
    all.push_back(result);
  }

  const BadResult* find(uint64_t value, const abi::WatchedUse& use) const {
    for (const BadResult& result : all) {
      if (result.value != value) continue;
      for (const auto* site = reinterpret_cast<const uint32_t*>(&use + 1); *site != 0; ++site) {
        if (*site == result.site) return &result;
      }
    }
    return nullptr;
  }

  std::vector<BadResult> all;
};

uint64_t lowest_bits(uint64_t value, uint32_t bits) { return value & (UINT64_MAX >> (64 - bits)); }

int64_t with_sign_of(uint64_t value, uint32_t bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

bool is_filler(uint64_t value, const abi::WatchedUse& use) {
  constexpr uint64_t kFiller = UINT64_MAX / UINT8_MAX * abi::kUndefinedByte;
  return static_cast<uint8_t>(value) == abi::kUndefinedByte && (use.flags & abi::kMayBeUndefined) != 0 &&
         value == lowest_bits(kFiller, use.bits);
}

// The IR has no signs, so a value is kept if it is so for either. An address in UB, or the distance between two, has
// the bits of a view here that it lacks on the device.
bool survives_narrowing(uint64_t wide, uint32_t wide_bits, uint32_t narrow_bits) {
  const uint32_t bits = std::min<uint32_t>(wide_bits, abi::kViewShift);
  return lowest_bits(wide, narrow_bits) == lowest_bits(wide, bits) ||
         with_sign_of(wide, narrow_bits) == with_sign_of(wide, bits);
}

BadResults& bad_results() { return running.core->states().get<BadResults>(); }

SiteId site_of_caller(const char* api, const void* frame) {
  running.core->enter(api, frame);
  return running.core->site();
}

void report_undefined_use(const abi::WatchedUse& use, const char* api, SiteId first_use) {
  // A view may never be used, and a use of this one is out of bounds.
  const bool makes_view = api == abi::kGlobalViewCall;
  Fault fault{Code::Uninitialised,
              makes_view ? Severity::Warning : Severity::Error,
              (use.flags & abi::kIsBranch) != 0
                  ? "this condition depends on a variable or member that was never given a value"
                  : fmt::format("{} is given a value from a variable or member that was never given one", api),
              {running.core->here(Pipe::S)}};
  if (first_use != kNoSite) fault.notes.push_back({"it is read here", first_use});
  fault.help = "initialise it; on the device it holds whatever the stack held";
  if (makes_view) return running.core->report(fault);
  // What the block would do with the filler says nothing about the kernel.
  running.core->die(fault);
}

void report_narrowed_use(const abi::WatchedUse& use, const char* api, const BadOrigin& origin) {
  if ((use.flags & abi::kCounts) == 0 || ((use.flags & abi::kIsIndex) != 0 && origin.narrow_bits < 32)) return;
  Fault fault{
      Code::BadArgument,
      Severity::Error,
      fmt::format("a count, stride, size or offset of {} comes from {}, which does not fit in {} bits and became {}",
                  api, static_cast<int64_t>(origin.wide), origin.narrow_bits,
                  lowest_bits(origin.wide, origin.narrow_bits)),
      {running.core->here(Pipe::S)}};
  if (origin.site != running.core->site()) fault.notes.push_back({"it is narrowed here", origin.site});
  fault.help = "keep it in a wider type, or split the work if the API's own type is too narrow";
  running.core->report(fault);
}

[[gnu::noinline]] void check_watched_operand(uint64_t value, const abi::WatchedUse& use, const char* api,
                                             const void* frame) {
  const BadResult* bad = bad_results().find(value, use);
  if (bad == nullptr && !is_filler(value, use)) return;
  const BadOrigin origin = bad != nullptr ? bad->origin : BadOrigin{};
  site_of_caller(api, frame);
  if (origin.narrow_bits == 0) return report_undefined_use(use, api, origin.site);
  report_narrowed_use(use, api, origin);
}

}  // namespace
}  // namespace ascsim

// Host code may call a function that is for both sides.
void ascsim_watch_narrowing(uint32_t site, uint64_t wide, uint32_t wide_bits, uint32_t narrow_bits) {
  using namespace ascsim;
  if (running.core == nullptr) return;
  const uint64_t narrow = lowest_bits(wide, narrow_bits);
  if (survives_narrowing(wide, wide_bits, narrow_bits)) {
    std::erase_if(bad_results().all, [&](const BadResult& old) { return old.site == site && old.value == narrow; });
    return;
  }
  const auto shown = static_cast<uint64_t>(with_sign_of(wide, wide_bits));
  bad_results().keep({site, narrow, {site_of_caller("narrowing", __builtin_frame_address(0)), shown, narrow_bits}});
}

void ascsim_watch_result(uint32_t site, uint64_t result, uint64_t value, const ascsim::abi::WatchedUse* use) {
  using namespace ascsim;
  if (running.core == nullptr) return;
  if (is_filler(value, *use)) {
    // A product with zero is the same whatever the variable held.
    if (result != 0) bad_results().keep({site, result, {site_of_caller("arithmetic", __builtin_frame_address(0))}});
  } else if (const BadResult* bad = bad_results().find(value, *use)) {
    bad_results().keep({site, result, bad->origin});
  }
}

void ascsim_watch_operand(uint64_t value, const ascsim::abi::WatchedUse* use, const char* api, uint64_t repeats) {
  using namespace ascsim;
  if (running.core == nullptr || (bad_results().all.empty() && !is_filler(value, *use)) || repeats <= 1) return;
  check_watched_operand(value, *use, api, __builtin_frame_address(0));
  // A tail call would give up the frame that was just passed on.
  asm volatile("");
}
