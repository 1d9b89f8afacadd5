#include "operators/explore/explorer.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "operators/explore/first_calls.h"
#include "operators/explore/shrinking.h"
#include "operators/explore/variation.h"
#include "operators/tables/case_table.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Tiling is far cheaper than a launch, so each case is the best of many proposals.
constexpr size_t kProposalsForCase = 24;
constexpr size_t kCasesInRound = 4;
constexpr size_t kMostBarrenRounds = 8;
constexpr size_t kMostSeedsFound = 4;
constexpr size_t kMostGuessesRun = 24;
constexpr size_t kGuessesAfterFirstSeed = 100;
constexpr int64_t kMostExploredElements = int64_t{1} << 20;

struct Proposal {
  SystemCase call;
  uint64_t key = 0;
  std::string variant{};  // the key and the dtypes: which kernel is compiled
  std::string pattern{};  // the variant, and what kind of numbers the tiling holds
};

// Kernels branch on tails and counts being none, one or many.
std::string pattern_of(const Tiling& tiling, CoreId cores) {
  std::string pattern(1, tiling.blocks == 1 ? '1' : tiling.blocks < cores ? '<' : '=');
  for (size_t at = 0; at + sizeof(uint32_t) <= tiling.data.size(); at += sizeof(uint32_t)) {
    const Number word = load_element(DType::Uint32, &tiling.data[at]);
    pattern += word == 0 ? '0' : word == 1 ? '1' : 'n';
  }
  return pattern;
}

class Explorer {
 public:
  Explorer(std::shared_ptr<OperatorUnderTest> tested, Exploration exploration, CaseRunner& runner, ExtentTally& tally)
      : tested_(std::move(tested)),
        table_(std::move(exploration.table)),
        deadline_(exploration.deadline),
        runner_(runner),
        tally_(tally),
        random_(tested_->request().seed),
        limits_{std::min(tested_->request().max_elements, kMostExploredElements), tested_->chip().vector_cores},
        parents_(std::move(exploration.seeds)) {}

  // Runs guessed calls until a few have made sense. Gives what stood in the way, if none has run.
  std::string find_seeds() {
    FirstCallSearch search(*tested_, limits_, random_);
    std::map<uint64_t, std::pair<SystemCase, CaseResult>> doubtful;  // by key
    std::string refusal;
    size_t runs = 0;
    for (size_t patience = SIZE_MAX; patience > 0 && runs < kMostGuessesRun && !search.has_ended() && !must_stop();
         --patience) {
      std::optional<FirstCall> found = search.try_next();
      if (!found || keys_.contains(found->key)) continue;
      ++runs;
      const SuiteCase trial = trial_of(found->call);
      CaseResult result = std::move(runner_.try_out({&trial, 1}).front());
      if (result.was_refused) {
        refusal = summary_of(result.report);
      } else if (!may_be_senseless(result.report)) {
        ++keys_[found->key];
        take(found->call, std::move(result));
        patience = std::min(patience, kGuessesAfterFirstSeed);
        if (done_ == std::min(kMostSeedsFound, tested_->request().explored_cases)) break;
      } else if (!doubtful.contains(found->key) || doubtful.at(found->key).second.report.launches.empty()) {
        doubtful.insert_or_assign(found->key, std::pair(std::move(found->call), std::move(result)));
      }
    }
    // Otherwise the keys that ran well would pass for all.
    for (auto& [key, run] : doubtful) {
      if (keys_.contains(key)) continue;
      ++done_;
      tally_.add(run.second);
      doubt_the_call(run.second.report);
      runner_.record(case_of(run.first), std::move(run.second));
    }
    return refusal.empty() ? search.obstacle() : refusal;
  }

  size_t run() {
    const size_t wanted = parents_.empty() ? 0 : tested_->request().explored_cases;
    for (size_t barren = 0; done_ < wanted && barren < kMostBarrenRounds && !must_stop();) {
      const size_t before = done_;
      run_round(std::min(kCasesInRound, wanted - done_));
      barren = done_ == before ? barren + 1 : 0;
    }
    return done_;
  }

 private:
  bool must_stop() const { return runner_.is_interrupted() || deadline_.has_passed(); }

  // Names the call, and gives it data of its own.
  SuiteCase trial_of(SystemCase& call) {
    tried_.insert(identity_of(call));
    call.name = fmt::format("explored-{}-{}", tested_->request().seed, ++named_);
    call.origin = tested_->name() + "/" + call.name;
    call.seed = random_() >> 32;
    SuiteCase trial = case_of(call);
    trial.plan = [this, call] { return tested_->plan_proposal(call); };
    return trial;
  }

  void run_round(size_t count) {
    std::vector<SystemCase> calls;
    std::vector<SuiteCase> cases;
    for (size_t i = 0; i < count; ++i) {
      std::optional<Proposal> next = best_proposal();
      if (!next) continue;
      ++variants_[next->variant];
      ++patterns_[next->pattern];
      ++keys_[next->key];
      cases.push_back(trial_of(next->call));
      calls.push_back(std::move(next->call));
    }
    std::vector<CaseResult> results = runner_.try_out(cases);
    for (size_t i = 0; i < results.size() && !runner_.is_interrupted(); ++i) take(calls[i], std::move(results[i]));
  }

  void take(const SystemCase& call, CaseResult result) {
    if (result.was_refused) {
      spdlog::info("{} is dropped: {}", call.name, summary_of(result.report));
      return;
    }
    ++done_;
    if (tally_.add(result) > 0) parents_.push_back(call);
    const Faults faults = result.faults;
    if (faults.empty()) return runner_.record(case_of(call), std::move(result));

    Faults fresh;
    for (const std::string& fault : faults) {
      if (faults_seen_.insert(fault).second) fresh.insert(fault);
    }
    failing_.push_back(fresh.empty() ? call : shrunk(tested_, call, fresh, runner_));
    fs::create_directories(table_.parent_path());
    write_case_table(table_, failing_);
    const SuiteCase saved = case_of(failing_.back(), table_);
    runner_.run({&saved, 1});
  }

  SuiteCase case_of(const SystemCase& call, const fs::path& saved_to = {}) {
    const auto plan = [tested = tested_, call, saved_to] {
      Case planned = tested->plan(call);
      planned.vendor_call->saved_to = saved_to;
      return planned;
    };
    return {.name = tested_->name() + "/" + call.name,
            .plan = plan,
            .plans_ahead = true,
            .input = tested_->name(),
            .input_options = {"--cases", saved_to, "--case", call.name}};
  }

  std::optional<Proposal> best_proposal() {
    std::optional<Proposal> best;
    for (size_t i = 0; i < kProposalsForCase && !runner_.is_interrupted(); ++i) {
      // Later parents are those that reached something new.
      const size_t parent = std::max(random_() % parents_.size(), random_() % parents_.size());
      std::optional<Proposal> next = proposal_from(parents_[parent]);
      if (next && (!best || staleness(*next) < staleness(*best))) best = std::move(next);
    }
    return best;
  }

  std::optional<Proposal> proposal_from(const SystemCase& parent) {
    Proposal next{vary(parent, tested_->definition(), limits_, random_)};
    const std::optional<Tiling> tiling = tiling_if_taken(*tested_, next.call);
    if (!tiling || tiling->blocks == 0 || output_elements(next.call) > tested_->request().max_elements)
      return std::nullopt;
    if (tried_.contains(identity_of(next.call))) return std::nullopt;
    next.key = tiling->key;
    next.variant = std::to_string(next.key);
    for (const StatedArgument& input : next.call.inputs) {
      next.variant += input.tensors.empty() ? " -" : " " + input.tensors[0].dtype;
    }
    next.pattern = next.variant + pattern_of(*tiling, next.call.cores != 0 ? next.call.cores : limits_.cores);
    return next;
  }

  // The least stale runs: a new key, then new dtypes for a key, then a new kind of tiling, then the rarest key.
  std::tuple<bool, bool, bool, uint64_t> staleness(const Proposal& proposal) const {
    const auto chosen = keys_.find(proposal.key);
    const uint64_t with_key = std::max(tally_.cases_with_key(proposal.key), chosen != keys_.end() ? chosen->second : 0);
    return {with_key > 0, variants_.contains(proposal.variant), patterns_.contains(proposal.pattern), with_key};
  }

  std::string identity_of(const SystemCase& call) const {
    return fmt::format("{} {}", flags_text(call, tested_->definition()), call.cores);
  }

  std::shared_ptr<OperatorUnderTest> tested_;
  fs::path table_;
  Deadline deadline_;
  CaseRunner& runner_;
  ExtentTally& tally_;
  std::mt19937_64 random_;
  VariationLimits limits_;
  std::vector<SystemCase> parents_;

  std::map<uint64_t, uint64_t> keys_;
  std::map<std::string, uint64_t> variants_;
  std::map<std::string, uint64_t> patterns_;
  std::set<std::string> tried_;
  Faults faults_seen_;
  std::vector<SystemCase> failing_;
  size_t named_ = 0;
  size_t done_ = 0;
};

}  // namespace

void explore(const std::shared_ptr<OperatorUnderTest>& tested, Exploration exploration, CaseRunner& runner,
             ExtentTally& tally) {
  const Deadline deadline = exploration.deadline;
  const bool finds_seeds = exploration.finds_seeds;
  std::string cause = exploration.seeds.empty() ? "there is no case to start from" : "the operator took no new case";
  Explorer explorer(tested, std::move(exploration), runner, tally);
  if (finds_seeds) cause = "no call was found that the operator takes; " + explorer.find_seeds();
  const size_t done = explorer.run();
  if (done >= tested->request().explored_cases || runner.is_interrupted()) return;
  if (done > 0) {
    spdlog::warn("{}: exploration ended after {} of {} cases, since {}", tested->name(), done,
                 tested->request().explored_cases,
                 deadline.has_passed() ? "its time was up" : "the operator took no further new one");
    return;
  }
  CaseResult gap =
      deadline.has_passed() ? out_of_time() : CaseResult{{.unchecked = {"nothing was explored, since " + cause}}};
  gap.report.name = tested->name() + "/explored";
  runner.record({.name = gap.report.name}, gap);
}

}  // namespace ascsim::tool
