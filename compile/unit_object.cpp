#include "compile/unit_object.h"

#include "compile/cube_objects.h"

namespace ascsim::tool {

// The calls of the C library are bound to the simulator here, since the final link is not ours.
ClangResult link_unit_object(const std::string& object, const Arguments& cube_objects,
                             const std::filesystem::path& output) {
  Arguments arguments = library_wrap_arguments();
  arguments.insert(arguments.end(), {"-w", "-r", "-nostdlib", "-no-pie", "-Wl,--build-id=none", "-o", output, object});
  arguments.insert(arguments.end(), cube_objects.begin(), cube_objects.end());
  ClangResult result = run_clang(arguments);
  if (result.succeeded && !cube_objects.empty()) record_references(output);
  return result;
}

}  // namespace ascsim::tool
