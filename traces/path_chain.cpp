#include "traces/path_chain.h"

#include <algorithm>

namespace ascsim::tool {
namespace {

constexpr uint32_t kLinksBeforeFolding = 128;

}  // namespace

PathChain PathChain::until(Cycle time, CauseId cause, bool is_work) const {
  PathChain longer = *this;
  if (is_work) longer.last_work_ = cause;
  if (time <= time_) return longer;
  const bool folds = links_ == kLinksBeforeFolding;
  longer.last_ = std::make_shared<const Link>(folds ? Link{nullptr, totals(), cause, time - time_}
                                                    : Link{last_, {}, cause, time - time_});
  longer.links_ = folds ? 1 : links_ + 1;
  longer.time_ = time;
  return longer;
}

std::vector<Cycle> PathChain::totals() const {
  std::vector<Cycle> sums;
  for (const Link* link = last_.get(); link != nullptr; link = link->before.get()) {
    sums.resize(std::max({sums.size(), link->folded.size(), size_t{link->cause} + 1}));
    sums[link->cause] += link->cycles;
    for (size_t cause = 0; cause < link->folded.size(); ++cause) sums[cause] += link->folded[cause];
  }
  return sums;
}

}  // namespace ascsim::tool
