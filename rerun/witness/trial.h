// Rerunning one launch until a race shows what it can do.
#pragma once

#include <optional>
#include <set>
#include <span>

#include "rerun/witness/attempts.h"
#include "run/cases/case.h"
#include "run/session/session.h"

namespace ascsim::tool {

// By the time limit, or by Ctrl-C.
bool was_cut_short(const RerunEnd& rerun);

// Invariant: a difference is blamed on a race only if the rerun that reverses it also differs from its control, which
// has the same schedule but keeps that one pair of accesses in order. So stale data and other races are never blamed.
class RaceTrial {
 public:
  // Reruns the launch in program order, with the stale data that every later rerun has too. `arguments` are those of a
  // bare kernel, whose tensors are its outputs. With none, as in a program, every allocation is one.
  RaceTrial(Session& session, Reruns& reruns, std::span<const Argument> arguments, std::set<BufferId> ignored = {});

  struct Result {
    WitnessReport witness{};
    size_t attempt = 0;
    RerunEnd rerun{};
  };

  Result judge(const Attempt& attempt);
  // The first attempt that does harm or, failing that, the one that came closest.
  Result search(std::span<const Attempt> attempts);
  const RerunEnd& in_program_order() const { return in_program_order_; }
  // In an output, in a fault, or in whether the launch ends.
  bool differ(const RerunEnd& one, const RerunEnd& other) const;

 private:
  const Argument* tensor_of(const GlobalMemory::Allocation& allocation) const;
  std::vector<ChangedOutput> changes(const RerunEnd& from, const RerunEnd& to) const;
  void describe(const RerunEnd& rerun, WitnessReport& witness) const;

  Session& session_;
  Reruns& reruns_;
  std::span<const Argument> arguments_;
  std::set<BufferId> ignored_;
  RerunEnd in_program_order_;
};

}  // namespace ascsim::tool
