// Where the scalars of device code can go: through variables, members, parameters and results. Order plays no part, and
// all objects of a class share one node for each member.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "compile/language/device_code.h"
#include "compile/language/ir.h"

namespace ascsim::tool {

class ScalarFlow {
 public:
  // A value, or memory.
  struct Node {
    std::vector<Node*> copies{};
    std::vector<Node*> results{};  // of arithmetic on it
    std::vector<Node*> sources{};  // the reverse of both
    uint32_t number = 0;

    // It may hold a copy of what a variable held before it was given a value.
    bool may_be_undefined = false;
    // Those computed values that it may hold a copy of, and that may come from a narrowing or an undefined value.
    std::set<uint32_t> sites{};
    bool is_needed = false;

    bool is_suspect() const { return may_be_undefined || !sites.empty(); }
  };

  ScalarFlow(const ir::Module& module, const DeviceCode& code);

  Node& value(const ir::Function& function, std::string_view name) { return node(function.symbol, name); }
  Node& member(std::string_view type, size_t index);
  // Marks it, and all that it comes from.
  static void need(Node& node);

  // Whether a variable is declared with no value of its own.
  bool starts_undefined(const ir::Function& function, const ir::Instruction& declaration) const;

 private:
  Node& node(std::string_view owner, std::string_view name);
  Node* memory_at(const ir::Function& function, std::string_view pointer);
  void read_function(const ir::Function& function);
  void read_instruction(const ir::Function& function, const ir::Instruction& instruction);
  void read_call(const ir::Function& function, const ir::Instruction& call);
  void copy(const ir::Function& function, const ir::Operand& from, Node* to);
  void spread(std::vector<Node*> changed);

  const ir::Module& module_;
  const DeviceCode& code_;
  std::map<std::pair<std::string_view, std::string_view>, Node> nodes_;
  std::map<std::pair<std::string_view, size_t>, Node> members_;
  std::set<const ir::Function*> read_;
  std::vector<Node*> seeds_;
};

// Arithmetic whose result is wrong if an operand is. Remainders and bit operations drop bits on purpose.
bool is_arithmetic(const ir::Instruction& instruction);
bool is_narrowing(const ir::Instruction& instruction);

// What an expression is computed from: the first values that are not arithmetic, and then its narrowings.
std::vector<ir::Operand> leaves_of(const ir::Function& function, const ir::Operand& expression);

// The API's structs of counts and strides.
bool is_parameter_struct(std::string_view type);

}  // namespace ascsim::tool
