#include "compile/unmodelled_parts.h"

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "base/input_error.h"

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

}  // namespace

void require_modelled_parts(const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& diagnostic : errors) {
    const Diagnostic::Message& error = diagnostic.message;
    const std::string name = error.quoted();
    for (const auto& [spelling, what] : kUnmodelledParts) {
      if (error.is(Topic::MissingHeader) ? ('/' + name).find(spelling) != std::string::npos : name == spelling)
        throw UnsupportedSource(fmt::format("{}: `{}` needs {}, which is not modelled", error.place, name, what));
    }
  }
}

}  // namespace ascsim::tool
