// Which lines of the user's code a run came to.
#pragma once

#include <map>
#include <set>
#include <string>

#include "run/session/simulation.h"

namespace ascsim::tool {

// By file: each that was compiled, with the lines that called the API, touched memory, or led to one that did.
using Reach = std::map<std::string, std::set<int>>;

Reach reach_of(const Simulator& simulator, Session& session);
// The lines of the sites from this one on.
Reach reach_since(SiteId first, Session& session);

// Gives the number of lines that `into` lacked.
size_t merge_reach(const Reach& more, Reach& into);

}  // namespace ascsim::tool
