// The JSON of the records that surveys and trials hand back from their processes.
#pragma once

#include <nlohmann/json.hpp>

#include "rerun/advice/trial.h"

namespace ascsim {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SyncCall, kind, from, to, id, mode)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SyncEdge, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CoreMix, cube, vector)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Placement, blocks, cores, mix)

namespace tool {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CodeLine, function, file, line, column, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, severity, count)

namespace advisor {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchValues, before, after, completed, has_atomics)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurveyedSync::Facts, site, call, count, launch, core, block, placement, among_blocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SurveyedSync, facts, api, stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SyncPartners, opens, closes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ending, program_exit, wrong_elements)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, finished, cycles, ending, used_ids, launches, findings, syncs, partners)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NewRace, fix, between)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, verdict, cycles, races)

}  // namespace advisor
}  // namespace tool
}  // namespace ascsim
