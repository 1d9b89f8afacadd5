// One kernel as every kind of input. inputs/ops/math/probe/op_kernel/probe.cpp says what its keys do.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <filesystem>
#include <ostream>
#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {

enum class Input : uint8_t { Source, Case, Binary, Program, ProgramCase, ProgramBinary, OperatorFolder, UnitSuite };

inline std::ostream& operator<<(std::ostream& out, Input input) {
  constexpr std::array kNames{"Source",      "Case",          "Binary",         "Program",
                              "ProgramCase", "ProgramBinary", "OperatorFolder", "UnitSuite"};
  return out << kNames.at(static_cast<size_t>(input));
}

class InputTest : public testing::TestWithParam<Input>, protected Workspace {
 protected:
  static constexpr const char* kOperator = "ops/math/probe";
  static constexpr const char* kKernel = "ops/math/probe/op_kernel/probe.cpp";

  InputTest() {
    std::filesystem::copy(ASCSIM_INPUTS, path(), std::filesystem::copy_options::recursive);
    write("launch_plan.h", read(std::string(kOperator) + "/launch_plan.h"));
    set_kernel(read(kKernel));
    write("program.case.json", R"({"format": 1, "source": "program.asc"})");
  }

  static bool is_bare() { return GetParam() <= Input::Binary; }

  void set_kernel(const std::string& text) const {
    write(kKernel, text);
    write("probe.cpp", text);
    if (GetParam() != Input::Binary && GetParam() != Input::ProgramBinary) return;
    compiled_ = ascsim({"cc", GetParam() == Input::Binary ? "probe.cpp" : "program.asc", "-o", "probe.ask"});
  }

  // As `ascsim test` takes it.
  std::string input(int key) const {
    write("probe.case.json", R"({"format": 1, "source": "probe.cpp", "blocks": 2, "tiling_key": )" +
                                 std::to_string(key) + R"(, "arguments": [
      {"name": "x", "dtype": "float32", "shape": [128], "fill": 1}, {"name": "y", "dtype": "float32", "shape": [128]},
      {"workspace": 262144}, {"absent": true}], "outputs": {"y": {"fill": 2}}})");
    constexpr std::array kPaths{
        "probe.cpp",         "probe.case.json", "probe.ask", "program.asc",
        "program.case.json", "probe.ask",       kOperator,   "ops/math/probe/tests/ut/op_kernel"};
    return kPaths.at(static_cast<size_t>(GetParam()));
  }

  // The shell command that runs it with this key. Further options may follow.
  std::string run_command(int key) const {
    const std::string flags = GetParam() != Input::Source && GetParam() != Input::Binary
                                  ? ""
                                  : " --blocks 2 --tiling-key " + std::to_string(key) +
                                        " --arg 'x=float[128]:fill:1' --arg 'y=float[128]' --arg workspace:262144"
                                        " --arg absent --expect y=fill:2";
    return "PROBE_KEY=" + std::to_string(key) + " \"$ascsim\" run " + input(key) + flags;
  }

  mutable CommandResult compiled_;
};

}  // namespace ascsim::test
