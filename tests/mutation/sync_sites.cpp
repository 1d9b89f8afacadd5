#include "tests/mutation/sync_sites.h"

#include <algorithm>
#include <regex>

#include "source/sync_calls.h"

namespace ascsim::test {
namespace {

// `sync` is the flag pair of kernels/common/kernel.h.
const std::string kSyncs = [] {
  std::string names = "sync";
  for (const tool::SyncApi& api : tool::kSyncApis) {
    if (api.kind == tool::SyncApi::Kind::Barrier) names.append("|").append(api.name);
  }
  return names;
}();
const std::string kScope = R"(\b(?:\w+::)*)";
const std::string kArguments = R"((?:<[^;{}()]*>)?\([^;{}]*\);)";
const std::string kFlag = R"((?:Set|Wait)Flag<(?:\w+::)*HardEvent::(\w+)>\([^;]*\);)";
const std::string kCrossCoreFlag = R"(CrossCore(?:Set|Wait)Flag(?:<[^;>]*>)?\((\w+)[^;]*\);)";

void blank(std::string& text, const std::smatch& match) {
  const auto begin = text.begin() + match.position();
  std::replace_if(
      begin, begin + match.length(), [](char letter) { return letter != '\n'; }, ' ');
}

// Blanks each match, so that what is left keeps its place. Returns the first group of each.
std::vector<std::string> blank_all(std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  const std::string before = text;
  std::vector<std::string> groups;
  for (std::sregex_iterator match(before.begin(), before.end(), expression), end; match != end; ++match) {
    blank(text, *match);
    groups.push_back(match->str(1));
  }
  return groups;
}

void switch_file(const std::string& file, const std::string& code, const std::regex& sync, std::string& text,
                 std::vector<SyncSite>& sites) {
  std::map<std::string, size_t> site_of_event;
  size_t inserted = 0;
  for (std::sregex_iterator match(code.begin(), code.end(), sync), end; match != end; ++match) {
    const std::string event = match->str(1) + match->str(2);
    const size_t site = event.empty() ? sites.size() : site_of_event.try_emplace(event, sites.size()).first->second;
    if (site == sites.size()) {
      const auto line = std::count(code.begin(), code.begin() + match->position(), '\n') + 1;
      sites.push_back({file, static_cast<int>(line), match->str()});
    }
    // With its own `else`, it cannot capture one that follows.
    const std::string guard =
        "if (::mutation::drops<" + std::to_string(site) + ">(\"" + announcement_of(site) + "\")) {} else ";
    text.insert(match->position() + inserted, guard);
    inserted += guard.size();
  }
}

}  // namespace

std::vector<SyncSite> add_switches(Sources& sources) {
  // A function whose whole body is a sync is only another name for it: each call is a site, and the body is none.
  const std::string wrapper = R"(void (\w+)\([^()]*\) \{\s*)" + kScope + "(?:" + kSyncs + ")" + kArguments + R"(\s*\})";
  std::string names = kSyncs;
  Sources code = sources;
  for (auto& [file, text] : code) {
    blank_all(text, "//.*");
    for (const std::string& name : blank_all(text, wrapper)) names += '|' + name;
  }
  const std::regex sync(kScope + "(?:" + kFlag + "|" + kCrossCoreFlag + "|(?:" + names + ")" + kArguments + ")");
  std::vector<SyncSite> sites;
  for (auto& [file, text] : sources) switch_file(file, code.at(file), sync, text, sites);
  return sites;
}

std::string announcement_of(size_t site) { return "[sync " + std::to_string(site) + "]"; }

}  // namespace ascsim::test
