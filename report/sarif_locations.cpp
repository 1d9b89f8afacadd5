#include "report/sarif_locations.h"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRootId = "SRCROOT";

std::string percent_encoded(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool is_plain =
        c < 0x80 && (std::isalnum(c) != 0 || c == '/' || c == '-' || c == '.' || c == '_' || c == '~');
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

fs::path work_tree_around(const fs::path& folder) {
  for (fs::path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
    if (std::error_code unreadable; fs::exists(outer / ".git", unreadable)) return outer;
  }
  return folder;
}

}  // namespace

// In a SARIF message, square brackets mark links and braces mark placeholders.
Json sarif_message(std::string_view text) {
  std::string escaped;
  const bool looks_like_link = text.find("](") != std::string_view::npos;
  for (const char c : as_utf8(text)) {
    if (looks_like_link && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return {{"text", escaped}};
}

SarifLocations::SarifLocations(const fs::path& folder)
    : folder_(folder), root_((work_tree_around(folder) / "").lexically_normal()) {}

Json SarifLocations::base_ids() const { return {{kRootId, {{"uri", "file://" + percent_encoded(root_.string())}}}}; }

Json SarifLocations::artifact_of(const std::string& file) const {
  const fs::path path = (folder_ / file).lexically_normal();
  if (!path.string().starts_with(root_.string())) return {{"uri", "file://" + percent_encoded(path.string())}};
  return {{"uri", percent_encoded(path.lexically_relative(root_).string())}, {"uriBaseId", kRootId}};
}

// No columns: ours count in preprocessed text.
Json SarifLocations::location_of(const CodeLine& frame) const {
  Json region{{"startLine", frame.line}};
  if (!frame.text.empty()) region["snippet"] = {{"text", frame.text}};
  Json location{{"physicalLocation", {{"artifactLocation", artifact_of(frame.file)}, {"region", region}}}};
  if (!frame.function.empty()) {
    location["logicalLocations"].push_back({{"fullyQualifiedName", frame.function}, {"kind", "function"}});
  }
  return location;
}

Json SarifLocations::fix_of(std::span<const LineEdit> edits, std::string_view description) const {
  std::map<std::string, Json> replacements;
  for (const LineEdit& edit : edits) {
    std::string code;
    for (const std::string& line : edit.code) code.append(line).push_back('\n');
    const Json lines{{"startLine", edit.line}, {"startColumn", 1}, {"endLine", edit.last_line + 1}, {"endColumn", 1}};
    replacements[edit.file].push_back({{"deletedRegion", lines}, {"insertedContent", {{"text", code}}}});
  }
  Json fix{{"description", sarif_message(description)}};
  for (const auto& [file, list] : replacements) {
    fix["artifactChanges"].push_back({{"artifactLocation", artifact_of(file)}, {"replacements", list}});
  }
  return fix;
}

}  // namespace ascsim::tool
