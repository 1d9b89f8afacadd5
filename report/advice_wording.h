// The sentences about `--advise` that several formats share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// "saves 12 cycles", "costs 3 cycles".
std::string saving_of(int64_t cycles);

// What all the advice saves, how far it holds, and its remarks.
std::vector<std::string> sentences_of(const AdviceSummary& summary);

}  // namespace ascsim::tool
