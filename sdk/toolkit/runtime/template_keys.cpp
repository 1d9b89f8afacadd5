#include "ascsim/toolkit/template_keys.h"

#include <algorithm>

#include "runtime.h"

namespace ascsim::toolkit {
namespace {

// A field lists how it lists, then perhaps a count of ranges and their ends, then single values.
uint64_t position_in(const KeyField& field, uint64_t value) {
  const uint64_t* next = field.declared.begin();
  const uint64_t how = *next++;
  uint64_t position = 0;
  for (uint64_t ranges = how == ASCENDC_TPL_UI_LIST ? 0 : *next++; ranges > 0; --ranges, next += 2) {
    if (value >= next[0] && value <= next[1]) return position + value - next[0];
    position += next[1] - next[0] + 1;
  }
  const uint64_t* const end = how == ASCENDC_TPL_UI_RANGE ? next : field.declared.end();
  const uint64_t* const found = std::find(next, end, value);
  if (found != end) return position + (found - next);
  finish(Reply::Outcome::Refused,
         "ASCENDC_TPL_UINT_DECL does not declare the value " + std::to_string(value) + " for " + field.name);
}

}  // namespace

uint64_t pack_key(std::initializer_list<KeyField> fields, std::initializer_list<uint64_t> arguments) {
  uint64_t key = 0;
  uint32_t shift = 0;
  for (size_t i = 0; i < std::min(fields.size(), arguments.size()); ++i) {
    const KeyField& field = fields.begin()[i];
    const uint64_t value = arguments.begin()[i];
    if (shift + field.bits > 64) finish(Reply::Outcome::Refused, "ASCENDC_TPL_ARGS_DECL declares more than 64 bits");
    key |= (field.holds_position ? position_in(field, value) : value) << shift;
    shift += field.bits;
  }
  return key;
}

}  // namespace ascsim::toolkit
