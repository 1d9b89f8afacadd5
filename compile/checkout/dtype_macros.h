// DTYPE_X, ORIG_DTYPE_X and FORMAT_X: what the vendor's build defines for an operator's argument `x`.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/dtype.h"

namespace ascsim::tool {

// By its name, its kernel type, its macro, or a spelling that cases take. Null if there is none.
const NamedDType* find_kernel_dtype(std::string_view spelling);
const NamedDType* find_kernel_dtype(uint64_t id);
// Of `ND` or `FORMAT_ND`.
std::optional<uint64_t> format_id(std::string_view name);

// The three definitions, as NAME=VALUE. Throws InputError.
std::vector<std::string> dtype_macros(std::string_view argument, std::string_view dtype,
                                      std::string_view format = "ND");

// `defines`, after the macros of each `[ARGUMENT=]DTYPE[:FORMAT]` in `flags`. A flag without an argument stands for
// all `arguments`. Each DTYPE_X in `defines` brings the other two. Throws InputError.
std::vector<std::string> with_dtype_macros(const std::vector<std::string>& defines, std::span<const std::string> flags,
                                           std::span<const std::string> arguments);

// `X` for any of its three macros, and nothing for other names.
std::optional<std::string> argument_of_macro(std::string_view macro);

// The value of the last definition of `name`.
std::optional<std::string> defined_value(std::span<const std::string> defines, std::string_view name);

}  // namespace ascsim::tool
