#include "rerun/revision.h"

#include <algorithm>

#include "base/stored_text.h"
#include "source/source_tokens.h"
#include "source/unified_diff.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

size_t start_of_line(const std::string& text, int line) {
  size_t at = 0;
  for (; line > 1 && at < text.size(); --line) at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

// Neither tool writes through a link.
fs::path real_file(const std::string& file) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(file, unreadable);
  return unreadable ? fs::path(file) : real;
}

}  // namespace

void for_each_frame(RunReport& report, const std::function<void(CodeLine&)>& visit) {
  const auto visit_stack = [&](CallStack& stack) { std::for_each(stack.begin(), stack.end(), visit); };
  const auto visit_access = [&](AccessReport& access) {
    visit_stack(access.stack);
    visit_stack(access.call);
  };
  for (FindingReport& finding : report.findings) {
    visit_access(finding.first);
    if (finding.second) visit_access(*finding.second);
    for (NoteReport& note : finding.notes) visit_stack(note.stack);
  }
}

Revision::Revision(const SourceTexts& originals, std::vector<TextEdit> edits) : originals_(&originals) {
  std::stable_sort(edits.begin(), edits.end(), [](const TextEdit& a, const TextEdit& b) { return a.begin < b.begin; });
  for (TextEdit& edit : edits) edits_[edit.file].push_back(std::move(edit));
  for (const auto& [file, own] : edits_) {
    const std::string& original = originals.at(file);
    std::string& text = texts_[file];
    size_t copied = 0;
    for (const TextEdit& edit : own) {
      text.append(original, copied, edit.begin - copied).append(edit.text);
      copied = edit.end;
    }
    text.append(original, copied);
  }
  for (const auto& [file, original] : originals) {
    const auto edited = texts_.find(file);
    std::string text = without_line_markers(edited != texts_.end() ? edited->second : original);
    if (text != original) texts_[file] = std::move(text);
  }
}

bool Revision::map_back(CodeLine& frame) const {
  const auto edits = edits_.find(frame.file);
  if (edits == edits_.end()) return true;
  // Columns count in preprocessed text, so a macro can carry them past the end of the line.
  const std::string& text = texts_.at(frame.file);
  const size_t line_start = start_of_line(text, frame.line);
  const size_t column = std::max(frame.column, 1) - 1;
  size_t offset = std::min({line_start + column, text.find('\n', line_start), text.size()});
  const size_t excess = line_start + column - offset;
  bool is_original = true;
  for (const TextEdit& edit : edits->second) {
    if (offset < edit.begin) break;
    is_original = offset >= edit.begin + edit.text.size();
    offset = is_original ? offset - edit.text.size() + (edit.end - edit.begin) : edit.begin;
    if (!is_original) break;
  }
  const std::string& original = originals_->at(frame.file);
  const std::string_view before = std::string_view(original).substr(0, offset);
  const size_t start = before.rfind('\n') + 1;
  frame.line = static_cast<int>(std::count(before.begin(), before.end(), '\n')) + 1;
  if (frame.column != 0) frame.column = static_cast<int>(before.size() - start + excess) + 1;
  frame.text = stored_text(original.substr(start, original.find_first_of("\r\n", start) - start));
  return is_original;
}

void Revision::map_back(RunReport& report) const {
  for_each_frame(report, [this](CodeLine& frame) { map_back(frame); });
}

fs::path Revision::root() const {
  fs::path root = fs::current_path();
  for (const auto& entry : edits_) {
    while (*real_file(entry.first).lexically_relative(root).begin() == "..") root = root.parent_path();
  }
  return root;
}

std::string Revision::diff() const {
  const fs::path folder = root();
  std::string text;
  for (const auto& [file, edits] : edits_) {
    text += unified_diff(real_file(file).lexically_relative(folder), originals_->at(file), edits);
  }
  return text;
}

}  // namespace ascsim::tool
