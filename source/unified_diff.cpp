#include "source/unified_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/stored_text.h"

namespace ascsim::tool {
namespace {

constexpr size_t kContextLines = 3;

using DiffLines = std::vector<std::string>;  // with their ends

// Lines [first, first + removed) of the original give way to `added`.
struct LineChange {
  size_t first = 0;
  size_t removed = 0;
  DiffLines added{};

  size_t end() const { return first + removed; }
};

DiffLines split_after_line_ends(std::string_view text) {
  DiffLines lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// Lines that stay are left out, even between two that are added.
void add_changes(std::vector<LineChange>& changes, size_t first, const DiffLines& before, const DiffLines& after) {
  auto unplaced = after.begin();
  LineChange change{first};
  const auto close = [&](DiffLines::const_iterator until) {
    change.added.assign(unplaced, until);
    if (change.removed > 0 || !change.added.empty()) changes.push_back(change);
  };
  for (const std::string& line : before) {
    const auto kept = std::find(unplaced, after.end(), line);
    if (kept == after.end()) {
      ++change.removed;
      continue;
    }
    close(kept);
    unplaced = kept + 1;
    change = {change.end() + 1};
  }
  close(after.end());
}

std::vector<LineChange> line_changes(std::string_view original, std::span<const TextEdit> edits) {
  std::vector<LineChange> changes;
  for (auto edit = edits.begin(); edit != edits.end();) {
    const size_t begin = original.substr(0, edit->begin).rfind('\n') + 1;
    size_t copied = begin;
    size_t line_end = 0;
    std::string after;
    do {
      after.append(original.substr(copied, edit->begin - copied)).append(edit->text);
      copied = edit->end;
      line_end = std::min(original.find('\n', copied), original.size());
    } while (++edit != edits.end() && edit->begin <= line_end);
    after += original.substr(copied, line_end + 1 - copied);
    add_changes(changes, std::count(original.begin(), original.begin() + begin, '\n'),
                split_after_line_ends(original.substr(begin, line_end + 1 - begin)), split_after_line_ends(after));
  }
  return changes;
}

void add_marked(std::string& hunk, char mark, std::span<const std::string> lines) {
  for (const std::string& line : lines) {
    hunk += mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  }
}

// A name with a space ends in a tab, and one with other odd characters is quoted as in C.
std::string diff_name(const std::string& name) {
  if (name.find_first_of("\t\n\"\\") == std::string::npos)
    return name.find(' ') == std::string::npos ? name : name + '\t';
  std::string text = "\"";
  for (const char c : name) {
    text += c == '\t' || c == '\n' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", int{c}) : std::string(1, c);
  }
  return text + '"';
}

}  // namespace

std::string unified_diff(const std::string& name, std::string_view original, std::span<const TextEdit> edits) {
  const std::vector<LineChange> changes = line_changes(original, edits);
  if (changes.empty()) return {};
  const DiffLines all = split_after_line_ends(original);
  const std::span lines(all);
  std::string text = fmt::format("--- {}\n+++ {}\n", diff_name("a/" + name), diff_name("b/" + name));
  size_t added = 0;
  size_t removed = 0;
  for (auto change = changes.begin(); change != changes.end();) {
    const size_t first = change->first - std::min(change->first, kContextLines);
    const size_t new_first = first + added - removed;
    size_t shown = first;
    std::string hunk;
    do {
      add_marked(hunk, ' ', lines.subspan(shown, change->first - shown));
      add_marked(hunk, '-', lines.subspan(change->first, change->removed));
      add_marked(hunk, '+', change->added);
      shown = change->end();
      added += change->added.size();
      removed += change->removed;
    } while (++change != changes.end() && change->first <= shown + 2 * kContextLines);
    const size_t end = std::min(shown + kContextLines, lines.size());
    add_marked(hunk, ' ', lines.subspan(shown, end - shown));
    text += fmt::format("@@ -{},{} +{},{} @@\n{}", first + 1, end - first, new_first + 1,
                        end + added - removed - new_first, hunk);
  }
  return text;
}

std::vector<LineEdit> line_edits(std::string_view original, std::vector<TextEdit> edits) {
  std::stable_sort(edits.begin(), edits.end(), [](const TextEdit& a, const TextEdit& b) { return a.begin < b.begin; });
  std::vector<LineEdit> lines;
  for (const LineChange& change : line_changes(original, edits)) {
    const int first = static_cast<int>(change.first) + 1;
    if (lines.empty() || lines.back().last_line + 1 != first) lines.push_back({edits.front().file, first});
    lines.back().last_line = static_cast<int>(change.end());
    for (const std::string& line : change.added) {
      lines.back().code.push_back(stored_text(line.substr(0, line.find_last_not_of("\r\n") + 1)));
    }
  }
  return lines;
}

}  // namespace ascsim::tool
