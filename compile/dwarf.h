// Reads attributes of the debug information.
#pragma once

#include <elfutils/libdw.h>

namespace ascsim::tool {

// 0 if it has no such attribute.
inline Dwarf_Word number_of(Dwarf_Die& die, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &value);
  return value;
}

}  // namespace ascsim::tool
