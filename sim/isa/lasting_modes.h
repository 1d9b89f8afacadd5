#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/api_call.h"
#include "sim/core/block_state.h"
#include "sim/events/enum_table.h"
#include "sim/events/site.h"

namespace ascsim {

// The registers of a core that keep their values from one kernel to the next (O20).
enum class Mode : uint8_t { MaskMode, Mask, Atomic, Loops, Control };

constexpr std::string_view name_of(Mode mode) {
  switch (mode) {
    case Mode::MaskMode: return "the mask mode";
    case Mode::Mask: return "the vector mask";
    case Mode::Atomic: return "the atomic mode";
    case Mode::Loops: return "the loop mode";
    case Mode::Control: return "the control register";
  }
  return {};
}

// Reports the use of a mode that the kernel has not set. The values are kept by the calls that use them, and start as
// the defaults in every block.
class LastingModes final : public BlockState {
 public:
  void set(const ApiCall& call, Mode mode, bool is_default);
  void use(const ApiCall& call, Mode mode) {
    if (!is_set_[mode]) report_unset(call, mode);
  }

  void at_kernel_exit(const ApiCall& call) override;

 private:
  void report_unset(const ApiCall& call, Mode mode);

  EnumTable<Mode, bool> is_set_{};
  EnumTable<Mode, bool> is_reported_{};
  EnumTable<Mode, SiteId> changed_at_{};  // kNoSite while the mode has its default
  const char* atomic_api_ = "";           // of the call at changed_at_[Mode::Atomic]
};

}  // namespace ascsim
