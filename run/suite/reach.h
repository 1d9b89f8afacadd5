// Which lines of the user's code a run came to.
#pragma once

#include <iosfwd>
#include <map>
#include <set>
#include <string>

#include "run/session/simulation.h"

namespace ascsim::tool {

// By file: each that was compiled, with the lines that called the API, touched memory, or led to one that did.
using Reach = std::map<std::string, std::set<int>>;

Reach reach_of(const Simulator& simulator, Session& session);

// Gives the number of lines that `into` lacked.
size_t merge_reach(const Reach& more, Reach& into);

// For the way from a case's process to its suite's.
void write_reach(std::ostream& out, const Reach& reach);
Reach read_reach(std::istream& in);

}  // namespace ascsim::tool
