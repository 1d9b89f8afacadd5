#include "compile/unmodelled_parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "base/input_error.h"
#include "compile/header_libraries.h"

namespace ascsim::tool {
namespace {

struct UnmodelledPart {
  std::string_view spelling;  // a part of a header's path, with a slash in front, or a whole qualifier
  std::string_view what;
};

constexpr UnmodelledPart kUnmodelledParts[] = {
    {"/adv_api/hccl/", "communication between devices"},
    {"/adv_api/hcomm/", "communication between devices"},
    {"/lib/hccl/", "communication between devices"},
    {"/aicpu_api.h", "the AI CPU"},
    {"__aicpu__", "the AI CPU"},
    {"__sk__", "the fusing of kernels into a super kernel"},
    {"/kernel_struct_aipp.h", "image preprocessing"},
    {"/op_frame/elemwise_frame.h", "the element-wise operator frame"},
    {"/utils/context/context_", "the builder of tiling contexts"},
    {"/utils/log/asc_cpu_log.h", "the log of the vendor's host libraries"},
    {"/utils/stub/common/debug/", "the log of the vendor's host libraries"},
    {"/platform_ascendc_log.h", "the log of the vendor's host libraries"},
};

// How the names start of the modules within the vendor's Matmul, and of its other libraries over the cube unit.
constexpr std::string_view kCubeNames[] = {
    "MATMUL_",       "MatmulFeatureTrait", "MatmulInput",        "CopyCubeIn",   "CopyCubeOut", "CubeInBuffer",
    "CubeOutBuffer", "FixpipeParamsUtil",  "CubeResGroupHandle", "Conv2dParams", "GemmTiling"};
// Parts of the paths of its headers, with a slash in front.
constexpr std::string_view kCubeHeaders[] = {"/lib/matmul",
                                             "/lib/matrix/",
                                             "/lib/conv",
                                             "/lib/cube_group/",
                                             "/adv_api/matmul",
                                             "/adv_api/conv",
                                             "/adv_api/cube_group/",
                                             "/adv_api/detail/matmul/",
                                             "/adv_api/detail/conv",
                                             "/tiling/matmul/",
                                             "/tiling/matrix/",
                                             "/tiling/conv",
                                             "/kernel_operator_gemm_",
                                             "/kernel_operator_conv2d_",
                                             "/kernel_operator_cube_",
                                             "/kernel_struct_conv2d"};

void require_modelled_part(const Diagnostic::Message& error) {
  const std::string name = error.quoted();
  const auto is_in_path = [&](std::string_view part) {
    return error.is(Topic::MissingHeader) && ('/' + name).find(part) != std::string::npos;
  };
  const auto reject = [&](std::string_view why) {
    throw UnsupportedSource(fmt::format("{}: `{}` {}", error.place, name, why));
  };
  for (const auto& [spelling, what] : kUnmodelledParts) {
    if (is_in_path(spelling) || name == spelling) reject(fmt::format("needs {}, which is not modelled", what));
  }
  // Vector kernels have members of their own by some of these names.
  const std::string qualified = "::" + name.substr(0, name.find('<'));
  const auto starts_name = [&](std::string_view start) {
    return qualified.find(fmt::format("::{}", start)) != std::string::npos;
  };
  const bool is_cube_name = !error.is(Topic::NoMatchingCall) && std::ranges::any_of(kCubeNames, starts_name);
  if (is_cube_name || std::ranges::any_of(kCubeHeaders, is_in_path)) {
    reject("needs the vendor's own Matmul modules or another of its cube libraries, which are not modelled");
  }
  const auto is_in_library = [&](std::string_view library) { return is_in_path(fmt::format("/{}/", library)); };
  if (std::ranges::any_of(kHeaderLibraries, is_in_library)) {
    reject("belongs to a header library that ascsim does not provide; name its folder with -I");
  }
}

}  // namespace

void require_modelled_parts(const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& error : errors) require_modelled_part(error.message);
}

}  // namespace ascsim::tool
