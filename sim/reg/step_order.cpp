#include "sim/reg/step_order.h"

#include <algorithm>
#include <map>

#include "sim/core/schedules/reverser.h"

namespace ascsim::reg {
namespace {

class StepOrder {
 public:
  StepOrder(const Program& program, StepIndex first, Reverser& reverser)
      : program_(program), first_(first), reverser_(reverser), nodes_(program.steps.size() - first) {}

  std::vector<StepIndex> take() {
    for (StepIndex index = first_; index < std::ssize(program_.steps); ++index) add(index);
    for (StepIndex index = first_; index < std::ssize(program_.steps); ++index) {
      if (waits(index)) order_.push_back(index);
    }
    return std::move(order_);
  }

 private:
  struct Node {
    std::vector<StepIndex> follows;
    bool waits = false;
  };

  Node& node(StepIndex index) { return nodes_[index - first_]; }
  bool waits(StepIndex index) { return index >= first_ && node(index).waits; }

  template <class Key>
  static StepIndex& last_of(std::map<Key, StepIndex>& last, Key key) {
    return last.try_emplace(key, kNoStep).first->second;
  }

  void link(StepIndex index) {
    const Step& step = program_.steps[index];
    const RegisterStep& shape = program_.shapes[index];
    const auto follow = [&](StepIndex earlier) {
      if (waits(earlier)) node(index).follows.push_back(earlier);
    };
    for (const StepIndex input : shape.inputs) follow(input);
    if (step.kind == Kind::ClearCount || step.kind == Kind::Squeeze) follow(std::exchange(last_of_count_, index));
    for_each_class(shape.earlier, [&](size_t earlier) {
      for (const auto& [site, access] : last_of_class_.at(earlier)) follow(access);
    });
    for_each_class(shape.later, [&](size_t later) { barriers_before_.at(later)[shape.earlier] = index; });
    if (shape.access == AccessClass::None) return;

    const auto access = static_cast<size_t>(shape.access);
    for (const auto& [classes, barrier] : barriers_before_.at(access)) follow(barrier);
    for (const uint64_t variable : shape.variables) {
      if (variable != 0) follow(std::exchange(last_of(last_of_variable_, variable), index));
    }
    for (const SiteId site : reverser_.kept_before(step.site)) {
      for (auto& last : last_of_class_) follow(last_of(last, site));
    }
    // A line counts as using one register.
    follow(std::exchange(last_of(last_of_class_.at(access), step.site), index));
  }

  void add(StepIndex index) {
    link(index);
    node(index).waits = true;
    const SiteId site = program_.steps[index].site;
    const bool is_access = program_.shapes[index].access != AccessClass::None;
    if (is_access && reverser_.is_late(site)) {
      last_late_ = index;
    } else if (is_access && reverser_.is_early(site)) {
      run(index);
      if (waits(last_late_)) reverser_.count_reversed();
    } else if (node(index).follows.empty()) {
      run(index);
    }
  }

  // With all that it must follow, in program order.
  void run(StepIndex index) {
    const size_t begin = order_.size();
    node(index).waits = false;
    order_.push_back(index);
    for (size_t next = begin; next < order_.size(); ++next) {
      for (const StepIndex earlier : node(order_[next]).follows) {
        if (std::exchange(node(earlier).waits, false)) order_.push_back(earlier);
      }
    }
    std::sort(order_.begin() + static_cast<ptrdiff_t>(begin), order_.end());
  }

  const Program& program_;
  StepIndex first_;
  Reverser& reverser_;
  std::vector<Node> nodes_;
  std::vector<StepIndex> order_;

  std::map<uint64_t, StepIndex> last_of_variable_;
  std::array<std::map<SiteId, StepIndex>, kAccessClassCount> last_of_class_;
  // The last barrier of each kind before each class. It stands for the earlier ones of its kind.
  std::array<std::map<AccessClasses, StepIndex>, kAccessClassCount> barriers_before_;
  StepIndex last_of_count_ = kNoStep;
  StepIndex last_late_ = kNoStep;
};

}  // namespace

std::vector<StepIndex> reversed_order(const Program& program, StepIndex first, Reverser& reverser) {
  return StepOrder(program, first, reverser).take();
}

}  // namespace ascsim::reg
