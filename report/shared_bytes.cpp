#include "report/shared_bytes.h"

#include <cstdint>

namespace ascsim::tool {
namespace {

// Whether the contested bytes are only the end of the last 32-byte block of the access's copy.
bool is_padding_of(const AccessReport& access, ByteRange contested) {
  constexpr int64_t kCopyBlockBytes = 32;
  return access.api == "DataCopy" && access.touched && contested.end == access.touched->bytes.end &&
         contested.size() < kCopyBlockBytes;
}

}  // namespace

void help_with_shared_bytes(FindingReport& finding) {
  if (finding.code != Code::CoreRace || finding.hazard != hazard::Hazard::WAW || !finding.second) return;
  const bool is_one_call = !finding.first.stack.empty() && finding.first.stack == finding.second->stack;
  const bool pads = is_padding_of(finding.first, finding.bytes) || is_padding_of(*finding.second, finding.bytes);
  if (!is_one_call && !pads) return;
  finding.help = pads ? "give each block its own bytes: DataCopy writes whole 32-byte blocks, so copy the exact length "
                        "with DataCopyPad"
                      : "give each block its own bytes, let one block write, or use an atomic";
  if (!is_one_call) return;
  finding.help.insert(0, "no sync can order these writes, since both blocks make the same call; ");
  finding.fix.reset();
  finding.sync.reset();
  // The first note names the syncs that are missing.
  if (!finding.notes.empty()) finding.notes.front() = {"blocks run in any order"};
}

}  // namespace ascsim::tool
