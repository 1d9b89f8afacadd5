#include "hazard/finding_log.h"

namespace ascsim::hazard {

void FindingLog::begin_launch() {
  ++launches_;
  severities_in_launch_.assign(findings_.size(), std::nullopt);
}

void FindingLog::add(const Fault& fault) {
  const SiteId second = fault.second ? fault.second->issue.site : kNoSite;
  add({fault.code, std::nullopt, fault.first.issue.site, second}, fault.severity, [&] { return Finding{fault}; });
}

bool FindingLog::merge(const Key& key, Severity severity) {
  if (severity == Severity::Note && !keeps_notes_) return true;
  const auto known = indices_.find(key);
  if (known == indices_.end() || findings_[known->second].severity < severity) return false;
  ++findings_[known->second].count;
  std::optional<Severity>& worst = severities_in_launch_[known->second];
  if (!worst || *worst < severity) worst = severity;
  return true;
}

void FindingLog::show(const Key& key, Severity severity, Finding finding) {
  finding.code = key.code;
  finding.hazard = key.hazard;
  finding.severity = severity;
  finding.launch = launches_ == 0 ? 0 : launches_ - 1;
  const auto [place, is_new] = indices_.try_emplace(key, findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    finding.count = findings_[place->second].count + 1;
    findings_[place->second] = std::move(finding);
  }
  severities_in_launch_.resize(findings_.size());
  severities_in_launch_[place->second] = severity;
  for (FindingListener* listener : listeners_) listener->on_finding(findings_[place->second]);
}

}  // namespace ascsim::hazard
