#include "compile/core_work.h"

#include <gtest/gtest.h>

#include <fstream>
#include <regex>
#include <string>

namespace ascsim::tool {
namespace {

// A call that is missing would leave an untyped kernel with `Mmad` on cube cores alone.
TEST(CoreWork, EveryInstructionOfTheVectorUnitNeedsVectorCores) {
  const std::regex declaration(R"(^void (\w+)\()");
  const std::regex only_keeps_state("(get|set|reset|read)_.*");
  for (const std::string header : {"dequantise", "elementwise", "fused", "gather", "high_level", "high_level_data",
                                   "rearrange", "reduce", "select", "sort"}) {
    std::ifstream file(ASCSIM_SOURCES "/sdk/kernel/ascsim/abi/" + header + ".h");
    int instructions = 0;
    for (std::string line; std::getline(file, line);) {
      std::smatch call;
      if (!std::regex_search(line, call, declaration) || std::regex_match(call.str(1), only_keeps_state)) continue;
      EXPECT_EQ(work_of_call(call.str(1)), CoreWork::Vector) << call.str(1);
      ++instructions;
    }
    EXPECT_GT(instructions, 0) << header;
  }
}

}  // namespace
}  // namespace ascsim::tool
