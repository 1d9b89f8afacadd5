// The host's side of a template kernel's keys: GET_TPL_TILING_KEY packs the arguments as ASCENDC_TPL_ARGS_DECL says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "ascsim/dialect/template_key_constants.h"
#include "ascsim/toolkit/c_types.h"

namespace ascsim::toolkit {

struct KeyField {
  const char* name;
  uint32_t bits;
  bool holds_position;  // among the values that it declares, instead of the value itself
  std::initializer_list<uint64_t> declared;
};

// Refuses the call if a field does not declare its argument.
uint64_t pack_key(std::initializer_list<KeyField> fields, std::initializer_list<uint64_t> arguments);

}  // namespace ascsim::toolkit

constexpr uint64_t INVALID_TILING_KEY = UINT64_MAX;

#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

// clang-format off
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) {#name, bits, true, {__VA_ARGS__}}
#define ASCENDC_TPL_BOOL_DECL(name, ...) {#name, 1, false, {}}
#define ASCENDC_TPL_DTYPE_DECL(name, ...) {#name, 8, false, {}}
// clang-format on
#define ASCENDC_TPL_DATATYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL

#define ASCENDC_TPL_ARGS_DECL(name, ...) \
  static const std::initializer_list<::ascsim::toolkit::KeyField> g_tilingDeclareParams = {__VA_ARGS__}
// Whether a key is selected shows when the kernel is built for it.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) ::ascsim::toolkit::pack_key(g_tilingDeclareParams, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
