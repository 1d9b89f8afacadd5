// What the processes below `ascsim exec` tell it, through files in a folder of its own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "library/report_tally.h"
#include "report/report.h"
#include "run/acl/report_channel.h"
#include "run/suite/reach.h"

namespace ascsim::tool {

inline constexpr const char* kExecVariable = "ASCSIM_EXEC";

// One launch, one finding of host code, or what became of a test.
struct ExecRecord {
  RunReport report{};  // named after its test or its command; suppressions are applied, and the baseline is not
  std::vector<std::string> used_suppressions{};
  LaunchId launch{};
  // Of a launch.
  std::string source{};
  uint64_t tiling_key = 0;
  Reach reach{};        // what the process had not reached before
  std::string build{};  // a manifest without its texts, at the process's first launch from it
  bool has_keys = false;

  bool was_expected = false;  // all that the test has met so far
};

// Empty unless this process is below `ascsim exec`.
std::filesystem::path folder_of_exec();

std::filesystem::path log_in(const std::filesystem::path& exec_folder);
void send_record(const std::filesystem::path& exec_folder, const ExecRecord& record);
ExecRecord decode_record(const std::string& bytes);

// For `ascsim run` and `ascsim test`, whose reports are judged already. Does nothing elsewhere than below `ascsim
// exec`.
void pass_to_exec(std::span<const RunReport> reports);

}  // namespace ascsim::tool
