#include "operators/host/attribute_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

using toolkit::AttributeType;

constexpr std::array<const char*, 8> kAttributeTypeNames = {"Bool",     "Int",     "Float",     "String",
                                                            "ListBool", "ListInt", "ListFloat", "ListListInt"};

const char* type_name_of(const toolkit::Attribute& attribute) {
  return kAttributeTypeNames.at(static_cast<size_t>(attribute.type));
}

bool is_scalar(AttributeType type) { return type <= AttributeType::String; }
bool is_real(AttributeType type) { return type == AttributeType::Float || type == AttributeType::ListFloat; }
bool is_truth(AttributeType type) { return type == AttributeType::Bool || type == AttributeType::ListBool; }

Literal literal_of_attribute(const toolkit::Attribute& attribute) {
  if (attribute.type == AttributeType::String) return {attribute.text};
  Literal::List items;
  for (const int64_t integer : attribute.integers) {
    items.push_back(is_truth(attribute.type) ? Literal{integer != 0} : Literal{integer});
  }
  for (const double real : attribute.reals) items.push_back({real});
  for (const std::vector<int64_t>& list : attribute.lists) {
    Literal::List inner;
    for (const int64_t integer : list) inner.push_back({integer});
    items.push_back({inner});
  }
  return is_scalar(attribute.type) ? items.at(0) : Literal{items};
}

// Tables write a list of one as its element, and the reverse.
Literal::List items_in(const Literal& literal) {
  return literal.as<Literal::List>() != nullptr ? *literal.as<Literal::List>() : Literal::List{literal};
}

std::optional<long double> number_in(const Literal& item) {
  if (const auto* truth = item.as<bool>()) return *truth ? 1 : 0;
  if (const auto* integer = item.as<int64_t>()) return *integer;
  if (const auto* real = item.as<double>()) return *real;
  return std::nullopt;
}

bool add_integers(const Literal& literal, std::vector<int64_t>& to) {
  for (const Literal& item : items_in(literal)) {
    const std::optional<long double> number = number_in(item);
    if (!number || *number != std::trunc(*number) || *number < INT64_MIN || *number > INT64_MAX) return false;
    to.push_back(static_cast<int64_t>(*number));
  }
  return true;
}

// False if the literal is not of the attribute's type.
bool assign(toolkit::Attribute& attribute, const Literal& literal) {
  attribute = {.name = attribute.name, .type = attribute.type, .has_value = true};
  const Literal::List items = items_in(literal);
  if (is_scalar(attribute.type) && items.size() != 1) return false;
  return std::all_of(items.begin(), items.end(), [&](const Literal& item) {
    if (attribute.type == AttributeType::ListListInt) return add_integers(item, attribute.lists.emplace_back());
    if (attribute.type == AttributeType::String) {
      if (item.as<std::string>() != nullptr) attribute.text = *item.as<std::string>();
      return item.as<std::string>() != nullptr;
    }
    const std::optional<long double> number = number_in(item);
    if (!number) return false;
    if (is_real(attribute.type)) {
      attribute.reals.push_back(static_cast<double>(*number));
      return true;
    }
    return add_integers(is_truth(attribute.type) ? Literal{*number != 0} : item, attribute.integers);
  });
}

}  // namespace

OperatorDefinition::Attribute defined_attribute(const toolkit::Attribute& declared) {
  return {declared.name, type_name_of(declared), declared.is_required,
          declared.has_value ? literal_of_attribute(declared) : Literal{}};
}

std::vector<toolkit::Attribute> with_stated_values(std::vector<toolkit::Attribute> declared,
                                                   const Literal::Dict& stated) {
  for (toolkit::Attribute& attribute : declared) {
    const auto is_it = [&](const auto& entry) { return entry.first == attribute.name && !entry.second.is_none(); };
    const auto entry = std::find_if(stated.begin(), stated.end(), is_it);
    if (entry != stated.end() && !assign(attribute, entry->second)) {
      throw InputError(fmt::format("attribute '{}' takes a value of type {}", attribute.name, type_name_of(attribute)));
    }
    if (attribute.is_required && !attribute.has_value) {
      throw InputError(fmt::format("attribute '{}' of type {} is required, and the case does not give it",
                                   attribute.name, type_name_of(attribute)));
    }
  }
  return declared;
}

}  // namespace ascsim::tool
