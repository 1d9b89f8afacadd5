#pragma once

#include <deque>
#include <iosfwd>

#include "traces/report.h"
#include "traces/run_recorder.h"

namespace ascsim::traces {

// One page that needs no other file and no network. `buffers` is Device::buffers().
void write_html(std::ostream& out, const RunReport& report, const RunRecorder& recorder, SourceMap& sources,
                const std::deque<BufferInfo>& buffers);

}  // namespace ascsim::traces
