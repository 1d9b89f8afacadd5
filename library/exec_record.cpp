#include "library/exec_record.h"

#include <cstdlib>
#include <system_error>

#include "base/message.h"
#include "report/json_report.h"

namespace ascsim::tool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExecRecord, report, used_suppressions, launch, source, tiling_key, reach, build,
                                   has_keys, was_expected)

std::filesystem::path folder_of_exec() {
  const char* folder = std::getenv(kExecVariable);
  std::error_code ended;  // the variable may outlast the command, in a server that it started
  return folder != nullptr && *folder != '\0' && std::filesystem::exists(log_in(folder), ended) ? folder : "";
}

std::filesystem::path log_in(const std::filesystem::path& exec_folder) { return exec_folder / "log"; }

void send_record(const std::filesystem::path& exec_folder, const ExecRecord& record) {
  ReportChannel(log_in(exec_folder)).send_report(encode_message(record));
}

ExecRecord decode_record(const std::string& bytes) { return decode_message<ExecRecord>(bytes); }

void pass_to_exec(std::span<const RunReport> reports) {
  const std::filesystem::path folder = folder_of_exec();
  if (folder.empty()) return;
  for (const RunReport& report : reports) {
    if (report.launches.empty() || !report.skipped.empty()) continue;
    ExecRecord record{report};
    record.report.unused_suppressions.clear();
    send_record(folder, record);
  }
}

}  // namespace ascsim::tool
