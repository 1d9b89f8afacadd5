#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/events/step.h"
#include "sim/reg/summary.h"

namespace ascsim {
class Core;
}

namespace ascsim::reg {

// Runs a program on a core, and announces it as one step of V.
class Function final : WriteLog {
 public:
  struct Recycle {
    void operator()(Function* function) const;
  };
  // Functions are reused, by the same site if possible, so that a call finds most of its steps decoded.
  using Handle = std::unique_ptr<Function, Recycle>;
  static Handle make(Core& core, SiteId site);

  Program program;

  // Runs the steps that have not run. More may follow, so every value is kept.
  void catch_up(Core& core, const Issue& issue) { run(core, issue, /*is_complete=*/false); }
  void finish(Core& core, const Issue& issue);
  // After catch_up().
  const Value& value_of(StepIndex step) const { return *bindings_[step].out; }

  bool changed(const Access& write, ByteRange /*range*/) const override { return changed_[&write - first_access_]; }

 private:
  using Pool = std::vector<std::unique_ptr<Function>>;

  // Where a step finds its inputs, and leaves its result.
  struct Binding {
    Inputs in{};
    Value* out = nullptr;
  };

  void run(Core& core, const Issue& issue, bool is_complete);
  void bind_values(bool reuses_values);
  Value* free_value();

  Pool* pool_ = nullptr;
  SiteId site_ = kNoSite;
  size_t steps_run_ = 0;
  std::vector<Binding> bindings_;
  std::vector<StepIndex> last_uses_;
  std::deque<Value> values_;
  size_t values_used_ = 0;
  std::vector<Value*> free_values_;

  Signature signature_;
  std::vector<StepIndex> changing_steps_;
  const Access* first_access_ = nullptr;
  std::vector<bool> changed_;  // by access
};

}  // namespace ascsim::reg
