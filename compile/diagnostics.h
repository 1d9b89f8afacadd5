// Clang's messages, taken apart. Only diagnostics.cpp knows their wording.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim::tool {

// What a message is about. Where it quotes something that callers need, that is named.
enum class Topic : uint8_t {
  MissingHeader,  // the header
  MissingName,    // the name
  NoMatchingCall,
  BadTemplateArgument,
  ExpandedFromMacro,
  AmbiguousConditional,
  AmbiguousName,  // the name
  Redefinition,   // the name
  RedeclaredMember,
  PreviousDefinition,
  AmbiguousSpecialisation,
  MatchingSpecialisation,
  UninitialisedConstMember,  // the class, then the member
  ForbiddenCast,             // the type, then the one that it was to become
  GuardedCast,
  AssignmentChangesSpace,  // the type, then the one that it was to become
  BadInitialiser,          // the variable's type, then the value's
  ArgumentDropsSpace,
  AddressIsNoNumber,
  KeyIsNoConstant,
  ReadsClock,
  MissingGoogleTest,
  MissingGoogleMock,
  CompilerOutOfMemory,
  FailedStaticAssertion,
  WarningMadeError,
};

// Whether one message, or any in all that clang printed, is about this.
bool tells_of(std::string_view text, Topic topic);

struct Diagnostic {
  // Other is what the linker prints, and clang's count of errors.
  enum class Level : uint8_t { Error, Warning, Other };

  struct Message {
    std::string file{};  // empty if it has no place
    int line = 0;
    std::string place{};  // "file:line:column"
    std::string text{};   // the whole line, with the place

    bool is(Topic topic) const { return tells_of(std::string_view(text).substr(place.size()), topic); }
    // What stands in the first pair of single quotes, or in a later one.
    std::string quoted(size_t skipped = 0) const;
    // All that is quoted, where each type is replaced by the one that it is "aka". Never empty.
    std::vector<std::string> types() const;
  };

  Level level = Level::Other;
  Message message{};
  std::vector<Message> notes{};
  // These three are lines as printed, with their ends.
  std::string includes{};  // "In file included from ..."
  std::string shown{};     // the message, its source line and its caret
  std::string shown_notes{};
};

// Each line of `printed` goes into one diagnostic, in order.
std::vector<Diagnostic> read_diagnostics(const std::string& printed);
std::vector<Diagnostic> read_diagnostics(const std::string& printed, Diagnostic::Level level);

std::string without_warnings(const std::string& printed);

// A `static_assert` that fails outside the user's files becomes an error of the user's call, with the rule as its text.
std::string with_rules_at_calls(const std::string& printed, bool (*is_users)(const std::string& file));

}  // namespace ascsim::tool
