// Sets a unit's device code apart from its host code. Only device code stays instrumented, and an inline function that
// both sides call gets a copy for each. The device's copy has a name of its own, so no linker can replace it with that
// of a host compiler. The back end may then vectorise, since the device's loops are marked against that.
#pragma once

#include <string>
#include <string_view>

#include "compile/language/device_code.h"

namespace ascsim::tool {

struct DeviceLinkage {
  // Ends the names of the device's copies. Units with different ones share no inline device code.
  std::string suffix = ".device";
  // Whether other units may call the device functions that are not inline.
  bool is_shared = true;
  // Ends the names of the device functions that other units define, in the build for cube cores.
  std::string imported_suffix{};
  // The front end was told of the host's processor, whose wide accesses device code must not make.
  bool names_host_processor = false;
};

// `module` is the text that `code` describes, with any edits.
std::string split_sides(std::string_view module, const DeviceCode& code, const QualifiedSource& source,
                        const DeviceLinkage& linkage);

}  // namespace ascsim::tool
