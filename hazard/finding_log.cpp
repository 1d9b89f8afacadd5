#include "hazard/finding_log.h"

namespace ascsim::hazard {

void FindingLog::clear() {
  first_buffers_.clear();
  representatives_.clear();
  launches_ = 0;
  findings_.clear();
  severities_in_launch_.clear();
  indices_.clear();
}

void FindingLog::begin_launch(const LaunchInfo& launch) {
  buffers_ = launch.buffers;
  representatives_.clear();
  ++launches_;
  severities_in_launch_.assign(findings_.size(), std::nullopt);
}

void FindingLog::add(const Fault& fault, uint32_t launch) {
  const SiteId second = fault.second ? fault.second->issue.site : kNoSite;
  const std::optional<ScalarAccess>& access = fault.second ? fault.second->touched : fault.first.touched;
  const Key key{fault.code,
                std::nullopt,
                fault.first.issue.site,
                second,
                representative_of(fault.cause.buffer),
                representative_of(access ? access->buffer : kNoBuffer)};
  if (!merge(key, fault.severity)) show(key, fault.severity, launch, Finding{fault});
}

Finding* FindingLog::find(Key key) {
  key.first_buffer = representative_of(key.first_buffer);
  key.second_buffer = representative_of(key.second_buffer);
  const auto known = indices_.find(key);
  return known != indices_.end() ? &findings_[known->second] : nullptr;
}

BufferId FindingLog::representative_of(BufferId buffer) {
  if (buffer == kNoBuffer || buffers_ == nullptr || buffer >= buffers_->size()) return kNoBuffer;
  if (buffer >= representatives_.size()) representatives_.resize(buffer + 1);
  if (representatives_[buffer] == kNoBuffer) {
    const BufferInfo& info = (*buffers_)[buffer];
    representatives_[buffer] =
        first_buffers_.try_emplace({info.site, std::string(without_slot(info.name))}, buffer).first->second;
  }
  return representatives_[buffer];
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

void FindingLog::show(const Key& key, Severity severity, uint32_t launch, Finding finding) {
  finding.code = key.code;
  if (finding.memory) finding.memory = as_owned(*finding.memory);
  finding.hazard = key.hazard;
  finding.severity = severity;
  finding.launch = launch;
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
