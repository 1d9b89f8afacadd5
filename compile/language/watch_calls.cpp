#include "compile/language/watch_calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ascsim/abi/operand_watch.h"
#include "compile/language/scalar_flow.h"
#include "compile/language/scalar_uses.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

// Pointers are spelled with their types, which every version of clang reads. The calls touch none of the kernel's
// memory and count for nothing when inlining, so that the code which the timing model weighs stays much as it was.
constexpr std::string_view kWatchDeclarations = R"(
declare void @ascsim_watch_narrowing(i32, i64, i32, i32) inaccessiblememonly nounwind willreturn nonlazybind
declare void @ascsim_watch_result(i32, i64, i64, i64) inaccessiblememonly nounwind willreturn nonlazybind
declare void @ascsim_watch_operand(i64, i64, i64, i64) inaccessiblememonly nounwind willreturn nonlazybind
)";

// Vector functions run their code for each register or thread, where the calls would cost too much.
bool is_watched(const DeviceCode& code, const DeviceFunction& function) {
  const auto opens_vector_scope = [&](const ir::Instruction& each) {
    const DeviceFunction* callee = code.callee_of(each);
    return callee != nullptr && callee->name == "VectorScope";
  };
  return !function.in_vector_function && !function.in_simt_kernel &&
         std::none_of(function.code->body.begin(), function.code->body.end(), opens_vector_scope);
}

class Watcher {
 public:
  Watcher(ir::Module& module, const DeviceCode& code) : module_(module), code_(code), flow_(module, code) {}

  void watch_uses(const ir::Function& function) {
    for (const ir::Instruction& instruction : function.body) {
      lines_.clear();
      for (const ScalarUse& use : uses_in(module_, code_, function, instruction)) watch_use(function, instruction, use);
      if (!lines_.empty()) module_.insert_before(instruction, lines_);
    }
  }

  // After all uses, which decide what is needed.
  void watch_sources(const ir::Function& function) {
    for (const ir::Instruction& instruction : function.body) {
      lines_.clear();
      if (instruction.opcode == "declare" && flow_.starts_undefined(function, instruction)) fill(function, instruction);
      if (is_arithmetic(instruction)) watch_result(function, instruction);
      if (!lines_.empty()) module_.insert_after(instruction, lines_);
    }
  }

 private:
  void watch_use(const ir::Function& function, const ir::Instruction& at, const ScalarUse& use) {
    const auto watch = [&](ScalarFlow::Node& node, const ScalarUse::Value& value) {
      const bool is_branch = (use.flags & abi::kIsBranch) != 0;
      // A condition only shows a variable that is itself undefined.
      const std::string described = describe(function, node, value, use.flags, !is_branch);
      if (described.empty()) return;
      if (!is_branch) ScalarFlow::need(node);
      const std::string api = constant("i8", use.api.size() + 1, fmt::format("c\"{}\\00\"", use.api));
      const std::string wide = widened(value);
      call("operand", fmt::format("i64 {}, i64 {}, i64 {}, i64 {}", wide, described, api, widened(use.repeats)), at);
    };
    if (use.value.member >= 0) return watch(flow_.member(use.value.operand.type, use.value.member), use.value);
    for (const ir::Operand& leaf : leaves_of(function, use.value.operand))
      watch(flow_.value(function, leaf.value), {leaf});
  }

  void watch_result(const ir::Function& function, const ir::Instruction& instruction) {
    const ScalarFlow::Node& node = flow_.value(function, instruction.result);
    if (!node.is_needed) return;
    if (is_narrowing(instruction)) {
      const ir::Operand& wide = instruction.operands[0];
      call("narrowing",
           fmt::format("i32 {}, i64 {}, i32 {}, i32 {}", node.number, widened({wide}), ir::bits_of(wide.type),
                       ir::bits_of(instruction.type)),
           instruction);
    }
    if (node.copies.empty()) return;
    const ir::Operand result{instruction.type, instruction.result};
    for (const ir::Operand& leaf : leaves_of(function, result)) {
      const std::string described = describe(function, flow_.value(function, leaf.value), {leaf}, 0, true);
      if (leaf.value == result.value || described.empty()) continue;
      const std::string wide = widened({result});
      call("result", fmt::format("i32 {}, i64 {}, i64 {}, i64 {}", node.number, wide, widened({leaf}), described),
           instruction);
    }
  }

  void fill(const ir::Function& function, const ir::Instruction& declaration) {
    const std::string_view storage = declaration.operands[0].value;
    const std::string_view type = function.definition_of(storage)->operands[0].type;
    if (type == "ptr" || type.ends_with('*') || ir::is_library_type(type)) return;
    const std::string_view bits = module_.field(module_.type_of(declaration.operands[1].value), "size");
    if (bits.empty()) return;
    const std::string bytes = define(fmt::format("bitcast {}* {} to i8*", type, storage));
    lines_ +=
        fmt::format("  call void @llvm.memset.p0i8.i64(i8* {}, i8 {}, i64 {}, i1 false) \"call-inline-cost\"=\"0\"\n",
                    bytes, static_cast<int8_t>(abi::kUndefinedByte), rewrite::whole_literal(bits).value_or(0) / 8);
  }

  // The address of an abi::WatchedUse; or nothing, if the value cannot be at fault.
  std::string describe(const ir::Function& function, const ScalarFlow::Node& node, const ScalarUse::Value& value,
                       uint32_t flags, bool with_sites) {
    const int bits = ir::bits_of(type_of(value));
    // Data could hold a short filler by chance, but a `bool` cannot, and hardly a count.
    const ir::Instruction* load = value.member < 0 ? function.definition_of(value.operand.value) : nullptr;
    const bool is_bool = bits == 8 && load != nullptr && load->text.find("!range") != std::string_view::npos;
    const bool is_short_count = bits == 16 && (flags & (abi::kCounts | abi::kIsIndex)) == abi::kCounts;
    if (node.may_be_undefined && (bits >= 32 || is_bool || is_short_count)) flags |= abi::kMayBeUndefined;
    const size_t sites = with_sites ? node.sites.size() : 0;
    if ((flags & abi::kMayBeUndefined) == 0 && sites == 0) return "";
    std::string words = fmt::format("[i32 {}, i32 {}, ", bits, flags);
    for (const uint32_t site : node.sites) words += with_sites ? fmt::format("i32 {}, ", site) : "";
    return constant("i32", sites + 3, words + "i32 0]");
  }

  std::string constant(std::string_view element, size_t count, const std::string& contents) {
    const auto [entry, is_new] = constants_.try_emplace(contents, constants_.size());
    const std::string type = fmt::format("[{} x {}]", count, element);
    if (is_new) module_.append(fmt::format("@ascsim.{} = private constant {} {}\n", entry->second, type, contents));
    return fmt::format("ptrtoint ({}* @ascsim.{} to i64)", type, entry->second);
  }

  std::string_view type_of(const ScalarUse::Value& value) const {
    return value.member < 0 ? value.operand.type : module_.type_of_member(value.operand.type, value.member);
  }

  std::string widened(const ScalarUse::Value& value) {
    std::string name(value.operand.value);
    std::string_view type = type_of(value);
    if (value.member >= 0) {
      const std::string member =
          define(fmt::format("getelementptr {0}, {0}* {1}, i32 0, i32 {2}", value.operand.type, name, value.member));
      const std::string_view declared = module_.parts_of(value.operand.type).first[value.member];
      name = define(fmt::format("bitcast {}* {} to {}*", declared, member, type));
      name = define(fmt::format("load {0}, {0}* {1}", type, name));
    }
    if (type == "float") {
      name = define(fmt::format("bitcast float {} to i32", name));
      type = "i32";
    }
    return type == "i64" ? name : define(fmt::format("zext {} {} to i64", type, name));
  }

  std::string define(const std::string& expression) {
    const std::string name = fmt::format("%ascsim.{}", ++values_);
    lines_ += fmt::format("  {} = {}\n", name, expression);
    return name;
  }

  void call(std::string_view hook, const std::string& arguments, const ir::Instruction& at) {
    lines_ += fmt::format("  call void @ascsim_watch_{}({}) nomerge \"call-inline-cost\"=\"0\"{}{}\n", hook, arguments,
                          at.location.empty() ? "" : ", !dbg ", at.location);
  }

  ir::Module& module_;
  const DeviceCode& code_;
  ScalarFlow flow_;
  std::string lines_;  // for the instruction at hand
  std::map<std::string, size_t> constants_;
  size_t values_ = 0;
};

}  // namespace

void add_watch_calls(ir::Module& module, const DeviceCode& code) {
  std::vector<const DeviceFunction*> watched = code.functions();
  std::erase_if(watched, [&](const DeviceFunction* function) { return !is_watched(code, *function); });
  Watcher watcher(module, code);
  for (const DeviceFunction* function : watched) watcher.watch_uses(*function->code);
  for (const DeviceFunction* function : watched) watcher.watch_sources(*function->code);
  if (!module.is_edited()) return;
  module.append(kWatchDeclarations);
  if (!module.declares("@llvm.memset.p0i8.i64"))
    module.append("declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)\n");
}

}  // namespace ascsim::tool
