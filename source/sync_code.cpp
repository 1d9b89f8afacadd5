#include "source/sync_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>

namespace ascsim::tool {
namespace {

using TokenSpan = std::span<const SourceToken>;
using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Names names) {
  return std::find(names.begin(), names.end(), word) != names.end();
}

// "A::B::" for the token `c` of `A::B::c`.
std::string qualifier_of(TokenSpan tokens, size_t at) {
  std::string qualifier;
  for (; at >= 2 && tokens[at - 1].text == "::" && tokens[at - 2].is_word(); at -= 2) {
    qualifier.insert(0, fmt::format("{}::", tokens[at - 2].text));
  }
  return qualifier;
}

// The qualifier of the first of these names; with `through`, the name is part of it.
std::optional<std::string> first_qualifier(TokenSpan tokens, Names names, bool through) {
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!is_one_of(tokens[at].text, names) || (through && tokens[at + 1].text != "::")) continue;
    return qualifier_of(tokens, at) + (through ? std::string(tokens[at].text) + "::" : "");
  }
  return std::nullopt;
}

// Most calls are found through their arguments, and so tell nothing when they are not qualified. These do.
std::optional<std::string> api_qualifier(TokenSpan tokens) {
  const Names telling{"LocalTensor", "GlobalTensor", "TPipe",       "TQue",      "TBuf",
                      "HardEvent",   "PipeBarrier",  "GetBlockIdx", "RoundMode", "SyncAll"};
  int qualified = 0;
  int bare = 0;
  for (size_t at = 1; at < tokens.size(); ++at) {
    const bool follows_scope = tokens[at - 1].text == "::";
    if (follows_scope && at >= 2 && tokens[at - 2].text == "AscendC") ++qualified;
    if (!follows_scope && is_one_of(tokens[at].text, telling)) ++bare;
  }
  if (qualified + bare == 0) return std::nullopt;
  return qualified > bare ? "AscendC::" : "";
}

std::optional<std::string> register_qualifier(TokenSpan tokens) {
  const auto qualifier = first_qualifier(tokens, {"Reg", "MicroAPI"}, true);
  return qualifier ? qualifier : first_qualifier(tokens, {"RegTensor", "MaskReg"}, false);
}

std::optional<std::string> thread_barrier(TokenSpan tokens) {
  for (const std::string_view name : {"asc_syncthreads", "__syncthreads", "ThreadBarrier"}) {
    if (const auto qualifier = first_qualifier(tokens, {name}, false)) return *qualifier + std::string(name);
  }
  const auto simt = first_qualifier(tokens, {"Simt"}, true);
  return simt ? std::optional(*simt + "ThreadBarrier") : std::nullopt;
}

bool opens_namespace(Outlines& sources) {
  bool opens = false;
  sources.for_each_with("namespace AscendC", [&](const std::string&, const Outline&) { opens = true; });
  return opens;
}

std::string capitalised(Pipe which) {
  std::string pipe(name_of(which));
  std::transform(pipe.begin() + 1, pipe.end(), pipe.begin() + 1, [](char c) { return std::tolower(c); });
  return pipe;
}

bool has_token(TokenSpan tokens, std::string_view word) {
  return std::any_of(tokens.begin(), tokens.end(), [&](const auto& token) { return token.text == word; });
}

unsigned literal_id_bit(std::string_view word) {
  if (word.starts_with("EVENT_ID")) word.remove_prefix(std::string_view("EVENT_ID").size());
  return word.size() == 1 && word[0] >= '0' && word[0] <= '7' ? 1U << (word[0] - '0') : 0;
}

}  // namespace

Qualifiers qualifiers_at(const Gap& gap, Outlines& sources) {
  const auto nearest = [&](const auto& find, const std::string& otherwise) {
    return find(gap.function().tokens).value_or(find(gap.outline->tokens().code).value_or(otherwise));
  };
  Qualifiers qualifiers;
  qualifiers.api = nearest(api_qualifier, opens_namespace(sources) ? "" : qualifiers.api);
  qualifiers.registers = nearest(register_qualifier, qualifiers.api + "Reg::");
  qualifiers.thread_barrier = nearest(thread_barrier, qualifiers.thread_barrier);
  return qualifiers;
}

std::string matmul_object_in(const Statement& request) {
  const TokenSpan tokens = request.tokens;
  const auto is_call = [](const SourceToken& token) {
    return is_one_of(token.text, {"IterateAll", "IterateBatch", "IterateNBatch"});
  };
  const auto call = std::find_if(tokens.begin(), tokens.end(), is_call);
  std::string object;
  // These calls return nothing, so the object is all that comes before.
  for (auto token = tokens.begin(); call != tokens.end() && token != call; ++token) {
    if (token->text != "template") object += token->text;
  }
  return object;
}

CodeLines code_of(const Sync& sync, const Qualifiers& qualifiers, std::string_view id) {
  const std::string name = sync.name();
  switch (sync.kind) {
    case Sync::Kind::Flag:
      return {fmt::format("{0}SetFlag<{0}HardEvent::{1}>({2});", qualifiers.api, name, id),
              fmt::format("{0}WaitFlag<{0}HardEvent::{1}>({2});", qualifiers.api, name, id)};
    case Sync::Kind::Barrier: return {qualifiers.api + name + "();"};
    case Sync::Kind::SyncAll: return {qualifiers.api + name + (sync.set_by_cube ? "<false>();" : "();")};
    case Sync::Kind::SyncThreads: return {qualifiers.thread_barrier + "();"};
    case Sync::Kind::BlockFence:
    case Sync::Kind::DeviceFence: return {name + "();"};
    case Sync::Kind::CrossCoreSetFlag:
      return {fmt::format("{}{}<{}, PIPE_{}>({});", qualifiers.api, name, sync.mode, name_of(sync.from), id)};
    case Sync::Kind::CrossCoreWaitFlag:
      return {fmt::format("{}{}<{}, PIPE_{}>({});", qualifiers.api, name, sync.mode, name_of(sync.to), id)};
    case Sync::Kind::WaitIterateAll:
    case Sync::Kind::WaitIterateBatch: return {fmt::format("{}{}();", id, name)};
    case Sync::Kind::LocalMemBar:
      return {fmt::format("{0}LocalMemBar<{0}MemType::{1}, {0}MemType::{2}>();", qualifiers.registers,
                          hazard::mem_type_of(sync.earlier), hazard::mem_type_of(sync.later))};
    case Sync::Kind::CacheFlush:
      return {fmt::format("{0}{1}<uint8_t, {0}CacheLine::ENTIRE_DATA_CACHE>({0}GlobalTensor<uint8_t>());",
                          qualifiers.api, name)};
  }
  return {};
}

CodeLines code_with_fetched_id(const Sync& flag, const Qualifiers& qualifiers, std::string_view variable) {
  CodeLines code = code_of(flag, qualifiers, variable);
  code.insert(code.begin(), fmt::format("const auto {} = GetTPipePtr()->FetchEventID({}HardEvent::{});", variable,
                                        qualifiers.api, flag.name()));
  return code;
}

CodeLines code_with_fetched_id(const Sync& flag, const Gap& gap, const Qualifiers& qualifiers,
                               std::set<std::string>& taken) {
  const std::string stem = fmt::format("event{}To{}", capitalised(flag.from), capitalised(flag.to));
  std::string variable = stem;
  for (int number = 2; has_token(gap.outline->tokens().code, variable) || !taken.insert(variable).second; ++number) {
    variable = stem + std::to_string(number);
  }
  const CodeLines code = code_with_fetched_id(flag, qualifiers, variable);
  return gap.needs_scope() ? in_braces("", code) : code;
}

CodeLines in_braces(const std::string& head, const CodeLines& code) {
  CodeLines block{head.empty() ? "{" : head + " {"};
  for (const std::string& line : code) block.push_back('\t' + line);
  block.emplace_back("}");
  return block;
}

CodeLines only_on(bool cube_core, const CodeLines& code) {
  return in_braces(cube_core ? "if ASCEND_IS_AIC" : "if ASCEND_IS_AIV", code);
}

std::vector<std::string> indented(const CodeLines& code, std::string_view indentation) {
  std::vector<std::string> lines;
  for (const std::string& line : code) {
    const size_t depth = line.find_first_not_of('\t');
    lines.push_back(std::string(indentation) + std::string(2 * depth, ' ') + line.substr(depth));
  }
  return lines;
}

WrittenIds written_ids_of(const Sync& flag, Outlines& sources) {
  const std::string event = flag.name();
  WrittenIds ids;
  bool allocates = false;
  bool holds_variable = false;
  sources.for_each_with(event, [&](const std::string&, const Outline& outline) {
    const auto& all = outline.statements();
    for (auto statement = all.begin(); statement != all.end(); ++statement) {
      if (!statement->children.empty() || !statement->mentions(event)) continue;
      allocates = allocates || statement->mentions("AllocEventID");
      if (!statement->mentions("SetFlag")) continue;
      unsigned literals = 0;
      for (const SourceToken& token : statement->tokens) literals |= literal_id_bit(token.text);
      ids.literals |= literals;
      const auto next = statement + 1;
      if (next != all.end() && next->children.empty() && next->mentions("WaitFlag") && next->mentions(event)) continue;
      (literals != 0 ? ids.may_be_up : holds_variable) = true;
    }
  });
  ids.may_be_up = ids.may_be_up || (holds_variable && !allocates);
  return ids;
}

}  // namespace ascsim::tool
