// The code of a sync, spelt as the code around it would spell it.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "hazard/finding.h"
#include "source/insertion.h"
#include "source/outlines.h"

namespace ascsim::tool {

// The vendor keeps the last two for the compiler and the system.
inline constexpr int kUsableEventIds = 6;

using hazard::Sync;

constexpr bool is_cross_core_flag(const Sync& sync) {
  return sync.kind == Sync::Kind::CrossCoreSetFlag || sync.kind == Sync::Kind::CrossCoreWaitFlag;
}
constexpr bool is_matmul_wait(const Sync& sync) {
  return sync.kind == Sync::Kind::WaitIterateAll || sync.kind == Sync::Kind::WaitIterateBatch;
}
// Of one half of a cross-core flag.
constexpr bool runs_on_cube_core(const Sync& half) {
  return half.set_by_cube == (half.kind == Sync::Kind::CrossCoreSetFlag);
}

// What goes before the names of each family of APIs.
struct Qualifiers {
  std::string api = "AscendC::";
  std::string registers = "AscendC::Reg::";
  std::string thread_barrier = "asc_syncthreads";
};

// Those of the function that holds the gap, or else of its file.
Qualifiers qualifiers_at(const Gap& gap, Outlines& sources);

// "mm." for a statement that calls `mm.IterateAll` or its like. Empty if it does not.
std::string matmul_object_in(const Statement& request);

// `id` is an expression for a flag's id, or what matmul_object_in() gives. The halves of a cross-core flag lie in
// different code, so each of its two kinds gives only the call of that name.
CodeLines code_of(const Sync& sync, const Qualifiers& qualifiers, std::string_view id = {});

// A flag pair that asks the TPipe for its id.
CodeLines code_with_fetched_id(const Sync& flag, const Qualifiers& qualifiers, std::string_view variable);
// The same for a gap. Its variable is named unlike those in `taken`, and is added to them.
CodeLines code_with_fetched_id(const Sync& flag, const Gap& gap, const Qualifiers& qualifiers,
                               std::set<std::string>& taken);

// `code` in braces, after `head`.
CodeLines in_braces(const std::string& head, const CodeLines& code);

// `code` for only that kind of core.
CodeLines only_on(bool cube_core, const CodeLines& code);

// For a report: each line after `indentation`, with two spaces for a level.
std::vector<std::string> indented(const CodeLines& code, std::string_view indentation);

// How the sources use the ids of one event, on paths that did not run too.
struct WrittenIds {
  unsigned literals = 0;   // one bit for each
  bool may_be_up = false;  // some set is not waited for at once, and the TPipe does not know its id
};

WrittenIds written_ids_of(const Sync& flag, Outlines& sources);

}  // namespace ascsim::tool
