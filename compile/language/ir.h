// Reads the text of the LLVM IR that clang's front end makes, before any optimisation. Only ir.cpp and ir_parts.cpp
// know its layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace ascsim::tool::ir {

// `i32 noundef %5`
struct Operand {
  std::string_view type{};
  std::string_view value{};

  bool is_constant() const { return !value.starts_with('%'); }
};

struct Instruction {
  std::string_view text{};    // part of the module's
  std::string_view result{};  // "%5", or empty
  std::string_view opcode{};  // an invoke counts as "call", and the declaration of a variable is "declare"
  // As written, so the first of a `load`, an `alloca` and a `getelementptr` is a type alone. A call has its arguments,
  // a `phi` its values, and a declaration its storage and then its variable.
  std::vector<Operand> operands{};
  std::string_view type{};      // of the result, if that is a number
  std::string_view callee{};    // "@f"; empty for a call through a pointer
  std::string_view location{};  // "!12"
  bool is_of_sanitizer = false;
};

struct Function {
  std::string_view symbol{};
  std::string_view subprogram{};  // its node of debug information
  bool returns_value = false;
  std::vector<Operand> parameters{};
  std::vector<Instruction> body{};
  std::unordered_map<std::string_view, size_t> definitions{};
  std::unordered_map<std::string_view, size_t> labels{};  // without their `%`

  // Null for a parameter or a constant.
  const Instruction* definition_of(std::string_view value) const;
  // The instructions that may run next.
  std::vector<size_t> successors_of(size_t at) const;
};

struct Global {
  std::string_view variable{};  // its node of debug information
  bool is_writable = false;
  bool has_section = false;
};

struct Place {
  std::string file{};
  int line = 0;
  int column = 0;

  bool operator==(const Place&) const = default;
};

class Module {
 public:
  // `text` must outlive this.
  explicit Module(std::string_view text);

  // Of the functions that are defined here, in order.
  const std::vector<std::string_view>& symbols() const { return symbols_; }
  // Null unless it is defined here. Its body is read on the first call.
  const Function* function(std::string_view symbol) const;
  std::string_view subprogram_of(std::string_view symbol) const;
  Global global(std::string_view symbol) const;
  // The members of a struct, or the element of an array; and how many times they repeat.
  std::pair<std::vector<std::string_view>, uint64_t> parts_of(std::string_view type) const;
  // A union counts as its first member.
  std::string_view type_of_member(std::string_view type, size_t index) const;

  // Of a node of debug information, without quotes. Empty if it has none.
  std::string_view field(std::string_view node, std::string_view name) const;
  Place place_of(std::string_view node) const;
  // The type of a variable, behind typedefs and qualifiers.
  std::string_view type_of(std::string_view variable) const;
  bool is_const(std::string_view variable) const;
  // Whether some template's parameter of this name stands for that built-in type.
  bool binds(std::string_view parameter, std::string_view type) const;

  void insert_before(const Instruction& instruction, std::string_view lines);
  void insert_after(const Instruction& instruction, std::string_view lines);
  // Nothing may be inserted before it afterwards. It must have one line.
  void replace(const Instruction& instruction, const std::string& lines) { insert_before(instruction, lines + ';'); }
  // `part` lies in the text of an instruction.
  void replace(std::string_view part, std::string_view text);
  void append(std::string_view lines) { additions_[text_.size()] += lines; }
  bool declares(std::string_view symbol) const { return lines_.contains(symbol); }
  bool is_edited() const { return !additions_.empty(); }
  std::string edited() const;

 private:
  std::string_view line_of(std::string_view name) const;

  std::string_view text_;
  std::vector<std::string_view> symbols_;
  std::unordered_map<std::string_view, std::string_view> lines_;  // of globals and types; a function has all its own
  std::vector<std::string_view> nodes_;
  std::vector<std::string_view> type_parameters_;
  mutable std::unordered_map<std::string_view, Function> functions_;
  std::map<size_t, std::string> additions_;
  std::map<size_t, size_t> removals_;  // lengths
};

// Of an integer, a float or a double; otherwise 0.
int bits_of(std::string_view type);

// Whether a type is a class of the API or of the standard library.
bool is_library_type(std::string_view type);

// The globals and functions that an instruction names.
std::vector<std::string_view> symbols_in(const Instruction& instruction);

}  // namespace ascsim::tool::ir
