#include "traces/trace_files.h"

#include <fmt/core.h>

#include <array>

#include "base/output_file.h"
#include "base/text.h"
#include "report/path_tables.h"
#include "traces/gtkwave_save.h"
#include "traces/perfetto_writer.h"
#include "traces/profile_tables.h"
#include "traces/vcd_writer.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::array kProfileTables{"PipeUtilization.csv", "code_exe.csv",   "instr_exe.csv",
                                    "critical_path.csv",   "idle_pipes.csv", "CubePipeUtilization.csv"};

fs::path made_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw OutputError(fmt::format("cannot make the folder {}: {}", printable(folder.string()), error.message()));
  return folder;
}

}  // namespace

fs::path gtkwave_save_path(const fs::path& vcd) {
  return vcd.extension() == ".vcd" ? fs::path(vcd).replace_extension(".gtkw") : fs::path(vcd) += ".gtkw";
}

std::vector<fs::path> profile_paths(const fs::path& folder) {
  std::vector<fs::path> paths;
  paths.reserve(kProfileTables.size());
  for (const char* table : kProfileTables) paths.push_back(folder / table);
  return paths;
}

struct TraceFiles::Vcd {
  Vcd(const TraceRequest& request, SourceMap& sources) : file(request.vcd), writer(sources, request.selection) {}

  void commit() {
    writer.write(file.stream());
    file.commit();
    // A pipe or a device has no place beside it.
    if (file.is_standard_output() || !fs::is_regular_file(file.path())) return;
    if (is_edited_gtkwave_save(gtkwave_save_path(file.path()))) return;
    OutputFile save(gtkwave_save_path(file.path()));
    write_gtkwave_save(save.stream(), writer.layout(), file.path(), save.path());
    save.commit();
  }

  OutputFile file;
  VcdWriter writer;
};

struct TraceFiles::Perfetto {
  Perfetto(const TraceRequest& request, SourceMap& sources)
      : file(request.perfetto), writer(file.stream(), sources, request.selection) {}

  void commit() {
    writer.finish();
    file.commit();
  }

  OutputFile file;
  PerfettoWriter writer;
};

struct TraceFiles::Profile {
  Profile(const fs::path& folder, SourceMap& sources)
      : pipes(folder / kProfileTables[0]),
        lines(folder / kProfileTables[1]),
        instructions(folder / kProfileTables[2]),
        path(folder / kProfileTables[3]),
        idle(folder / kProfileTables[4]),
        cube_pipes(folder / kProfileTables[5]),
        tables(pipes.stream(), cube_pipes.stream(), sources) {}

  void commit(std::span<const PathReport> critical_paths) {
    write_steps_csv(path.stream(), critical_paths);
    write_idle_csv(idle.stream(), critical_paths);
    tables.write_lines(lines.stream());
    tables.write_instructions(instructions.stream());
    for (OutputFile* file : {&pipes, &lines, &instructions, &path, &idle, &cube_pipes}) file->commit();
  }

  OutputFile pipes, lines, instructions, path, idle, cube_pipes;
  ProfileTables tables;
};

TraceFiles::TraceFiles(const TraceRequest& request, SourceMap& sources) {
  if (!request.vcd.empty()) {
    vcd_ = std::make_unique<Vcd>(request, sources);
    observers_.push_back(&vcd_->writer);
    listeners_.push_back(&vcd_->writer);
  }
  if (!request.perfetto.empty()) {
    perfetto_ = std::make_unique<Perfetto>(request, sources);
    observers_.push_back(&perfetto_->writer);
    listeners_.push_back(&perfetto_->writer);
  }
  if (!request.profile.empty()) {
    profile_ = std::make_unique<Profile>(made_folder(request.profile), sources);
    observers_.push_back(&profile_->tables);
  }
}

TraceFiles::~TraceFiles() = default;

void TraceFiles::commit(std::span<const PathReport> critical_paths) {
  if (vcd_) vcd_->commit();
  if (perfetto_) perfetto_->commit();
  if (profile_) profile_->commit(critical_paths);
}

}  // namespace ascsim::tool
