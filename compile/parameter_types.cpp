#include "compile/parameter_types.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compile/dwarf.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

using TypeTree = nlohmann::json;

std::optional<Dwarf_Die> linked_die(Dwarf_Die& die, unsigned link) {
  Dwarf_Attribute attribute;
  Dwarf_Die target;
  if (dwarf_formref_die(dwarf_attr_integrate(&die, link, &attribute), &target) == nullptr) return std::nullopt;
  return target;
}

Dwarf_Die type_die(Dwarf_Die& die) { return linked_die(die, DW_AT_type).value_or(Dwarf_Die{}); }

std::vector<Dwarf_Die> child_dies(Dwarf_Die& parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die die;
  for (int end = dwarf_child(&parent, &die); end == 0; end = dwarf_siblingof(&die, &die)) children.push_back(die);
  return children;
}

std::string die_name(Dwarf_Die& die) {
  const char* name = dwarf_diename(&die);
  return name != nullptr ? name : "";
}

// Empty unless it is a number.
std::string scalar_dtype(Dwarf_Die& type, Dwarf_Word size) {
  const std::string name = die_name(type);
  if (name.starts_with("Float16<")) return name.find("kHalfFormat") != std::string::npos ? "float16" : "bfloat16";
  if (dwarf_tag(&type) != DW_TAG_base_type || size > sizeof(double)) return "";
  switch (number_of(type, DW_AT_encoding)) {
    case DW_ATE_boolean: return "bool";
    case DW_ATE_float: return fmt::format("float{}", size * 8);
    case DW_ATE_signed:
    case DW_ATE_signed_char: return fmt::format("int{}", size * 8);
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF: return fmt::format("uint{}", size * 8);
    default: return "";
  }
}

// A struct may point to itself, so pointers within one lead to numbers alone.
enum class Nesting : uint8_t { Parameter, Field, BehindField };

TypeTree describe_type(Dwarf_Die declared, Nesting nesting);

void add_fields(Dwarf_Die& type, Dwarf_Word start, TypeTree& fields) {
  for (Dwarf_Die& member : child_dies(type)) {
    const int tag = dwarf_tag(&member);
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || dwarf_hasattr(&member, DW_AT_declaration) != 0) continue;
    Dwarf_Die own = type_die(member);
    Dwarf_Word offset = start + 8 * number_of(member, DW_AT_data_member_location);
    if (tag == DW_TAG_inheritance) {
      dwarf_peel_type(&own, &own);
      add_fields(own, offset, fields);
      continue;
    }
    const Dwarf_Word bits = number_of(member, DW_AT_bit_size);
    offset += number_of(member, DW_AT_data_bit_offset);
    // The older form counts from the top of a storage unit.
    if (dwarf_hasattr(&member, DW_AT_bit_offset) != 0) {
      offset += 8 * number_of(member, DW_AT_byte_size) - number_of(member, DW_AT_bit_offset) - bits;
    }
    TypeTree& field = fields.emplace_back(
        TypeTree{{"name", die_name(member)}, {"type", describe_type(own, Nesting::Field)}, {"offset", offset}});
    if (bits != 0) field["bits"] = bits;
  }
}

TypeTree describe_array(Dwarf_Die& type) {
  TypeTree tree = describe_type(type_die(type), Nesting::Field);
  std::vector<Dwarf_Die> extents = child_dies(type);
  std::reverse(extents.begin(), extents.end());
  for (Dwarf_Die& extent : extents) {
    const Dwarf_Word count = number_of(extent, DW_AT_count);
    const std::string name = fmt::format("{}[{}]", tree["name"].get<std::string>(), count);
    const Dwarf_Word size = count * tree["size"].get<Dwarf_Word>();
    tree = {{"name", name}, {"size", size}, {"kind", "array"}, {"count", count}, {"of", tree}};
  }
  return tree;
}

TypeTree describe_type(Dwarf_Die declared, Nesting nesting) {
  Dwarf_Die type = declared;
  dwarf_peel_type(&declared, &type);
  Dwarf_Word size = 0;
  dwarf_aggregate_size(&type, &size);
  const std::string spelled = die_name(declared);
  TypeTree tree{{"name", spelled.empty() ? die_name(type) : spelled}, {"size", size}, {"kind", "opaque"}};
  const int tag = dwarf_tag(&type);
  const std::optional<Dwarf_Die> inner = linked_die(type, DW_AT_type);
  if (const std::string dtype = scalar_dtype(type, size); !dtype.empty()) {
    tree.update({{"kind", "number"}, {"dtype", dtype}});
  } else if (tag == DW_TAG_enumeration_type && inner) {
    const TypeTree name = tree["name"];
    tree = describe_type(*inner, nesting);
    tree["name"] = name;
  } else if (nesting == Nesting::BehindField) {
    return tree;
  } else if (tag == DW_TAG_pointer_type) {
    tree["kind"] = "pointer";
    if (inner) tree["to"] = describe_type(*inner, nesting == Nesting::Field ? Nesting::BehindField : Nesting::Field);
    tree["name"] = (inner ? tree["to"]["name"].get<std::string>() : "void") + "*";
  } else if (tag == DW_TAG_array_type) {
    return describe_array(type);
  } else if (size > 0 && (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type)) {
    tree["kind"] = tag == DW_TAG_union_type ? "union" : "struct";
    add_fields(type, 0, tree["fields"] = TypeTree::array());
  }
  return tree;
}

bool is_plain_data(const TypeTree& type) {
  if (type.contains("of")) return is_plain_data(type["of"]);
  if (!type.contains("fields")) return type["kind"] == "number";
  return std::all_of(type["fields"].begin(), type["fields"].end(),
                     [](const TypeTree& field) { return is_plain_data(field["type"]); });
}

// Of our own structs and the system's, only those of tiling data come from a host.
bool may_come_from_host(Dwarf_Die& type) {
  const char* declared_in = dwarf_decl_file(&type);
  const std::string_view file = declared_in != nullptr ? declared_in : "";
  static const std::vector<std::string> ours = header_folders_anywhere();
  const auto is_in_file = [&](const std::string& part) { return file.find(part) != std::string_view::npos; };
  if (std::any_of(ours.begin(), ours.end(), is_in_file)) return die_name(type).ends_with("Tiling");
  return !file.starts_with("/usr/include/") && file.find("/include/c++/") == std::string_view::npos;
}

class TypeSearch {
 public:
  void visit(Dwarf_Die& scope) {
    for (Dwarf_Die& die : child_dies(scope)) {
      switch (dwarf_tag(&die)) {
        case DW_TAG_namespace: visit(die); break;
        case DW_TAG_subprogram: add_function(die); break;
        case DW_TAG_typedef:
        case DW_TAG_structure_type:
        case DW_TAG_class_type: add_if_plain(die); break;
        default: break;
      }
    }
  }

  TypeTree parameters_at(Dwarf_Addr address) {
    TypeTree types = TypeTree::array();
    const auto found = functions_.find(address);
    if (found == functions_.end()) return types;
    Dwarf_Die declared = linked_die(found->second, DW_AT_abstract_origin).value_or(found->second);
    for (Dwarf_Die& die : child_dies(declared)) {
      if (dwarf_tag(&die) == DW_TAG_formal_parameter) types.push_back(describe_type(type_die(die), Nesting::Parameter));
    }
    return types;
  }

  const TypeTree& structs() const { return structs_; }

 private:
  void add_function(Dwarf_Die& function) {
    if (Dwarf_Addr address = 0; dwarf_lowpc(&function, &address) == 0) functions_.emplace(address, function);
  }

  void add_if_plain(Dwarf_Die& die) {
    // A typedef counts only as the name of a struct that has none.
    Dwarf_Die named = dwarf_tag(&die) == DW_TAG_typedef ? type_die(die) : Dwarf_Die{};
    if (die_name(die).empty() || !die_name(named).empty() || !may_come_from_host(die)) return;
    TypeTree type = describe_type(die, Nesting::Field);
    if (type["kind"] != "struct" || type["fields"].empty() || !is_plain_data(type)) return;
    if (std::find(structs_.begin(), structs_.end(), type) == structs_.end()) structs_.push_back(std::move(type));
  }

  std::map<Dwarf_Addr, Dwarf_Die> functions_;
  TypeTree structs_ = TypeTree::array();
};

}  // namespace

nlohmann::json parameter_types(const KernelBinary& binary) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(binary.path().c_str(), "rbe"), std::fclose);
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(file ? dwarf_begin(fileno(file.get()), DWARF_C_READ) : nullptr,
                                                      dwarf_end);
  TypeSearch search;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die root;
  while (dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0) search.visit(root);
  Dl_info image{};
  dladdr(binary.address(), &image);
  TypeTree kernels = TypeTree::array();
  for (const Entry& entry : binary.entries()) {
    kernels.push_back(search.parameters_at(reinterpret_cast<uintptr_t>(entry.code->function) -
                                           reinterpret_cast<uintptr_t>(image.dli_fbase)));
  }
  return {{"kernels", kernels}, {"structs", search.structs()}};
}

}  // namespace ascsim::tool
