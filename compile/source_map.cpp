#include "compile/source_map.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "base/loaded_images.h"
#include "base/stored_text.h"
#include "compile/dwarf.h"
#include "compile/resources.h"
#include "sim/memory/loaded_image.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

std::string name_without_arguments(Dwarf_Die& die) {
  const char* found = dwarf_diename(&die);
  const std::string name = found != nullptr ? found : "";
  return name.starts_with("operator") ? name : name.substr(0, name.find('<'));
}

// The functions and inlined calls of one binary, by address.
class DebugInfo {
 public:
  // A file without debug information gives no frames.
  DebugInfo(const fs::path& file, bool is_kernel_binary)
      : descriptor_(open(file.c_str(), O_RDONLY | O_CLOEXEC)), is_kernel_binary_(is_kernel_binary) {}
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo() {
    dwarf_.reset();
    if (descriptor_ >= 0) close(descriptor_);
  }

  // Innermost first.
  std::vector<SourceFrame> frames_at(Dwarf_Addr address) {
    if (descriptor_ >= 0) list_units();
    std::erase_if(unread_units_, [&](Dwarf_Die& unit) {
      if (dwarf_haspc(&unit, address) <= 0) return false;
      index_children(unit, kNoScope, "");
      return true;
    });
    // A scope is indexed before those within it.
    const auto range = std::find_if(ranges_.rbegin(), ranges_.rend(),
                                    [&](const Range& r) { return r.begin <= address && address < r.end; });
    if (range == ranges_.rend()) return {};
    Dwarf_Die unit;
    Dwarf_Files* files = nullptr;
    dwarf_diecu(&scopes_[range->scope].die, &unit, nullptr, nullptr);
    dwarf_getsrcfiles(&unit, &files, nullptr);

    SourceFrame frame;
    Dwarf_Line* row = dwarf_getsrc_die(&unit, address);
    frame.file = as_given(unit, dwarf_linesrc(row, nullptr, nullptr));
    dwarf_lineno(row, &frame.line);
    dwarf_linecol(row, &frame.column);

    std::vector<SourceFrame> frames;
    for (size_t scope = range->scope; scope != kNoScope; scope = scopes_[scope].caller) {
      Dwarf_Die& die = scopes_[scope].die;
      frame.function = function_name(die);
      frames.push_back(frame);
      frame.file = as_given(unit, dwarf_filesrc(files, number_of(die, DW_AT_call_file), nullptr, nullptr));
      frame.line = static_cast<int>(number_of(die, DW_AT_call_line));
      frame.column = static_cast<int>(number_of(die, DW_AT_call_column));
    }
    return frames;
  }

 private:
  static constexpr size_t kNoScope = SIZE_MAX;

  struct Scope {
    Dwarf_Die die;
    size_t caller;  // the scope that this one is inlined into
  };
  struct Range {
    Dwarf_Addr begin;
    Dwarf_Addr end;
    size_t scope;
  };

  // libdw keeps the file mapped. A program is free to close descriptors that it did not open.
  void list_units() {
    dwarf_.reset(dwarf_begin(descriptor_, DWARF_C_READ));
    if (dwarf_) elf_cntl(dwarf_getelf(dwarf_.get()), ELF_C_FDREAD);
    close(std::exchange(descriptor_, -1));
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root;
    while (dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
      unread_units_.push_back(root);
    }
  }

  // One pass, because dwarf_getscopes() walks the whole unit for each address.
  void index_children(Dwarf_Die& parent, size_t scope, const std::string& class_name) {
    Dwarf_Die die;
    for (int end = dwarf_child(&parent, &die); end == 0; end = dwarf_siblingof(&die, &die)) {
      switch (dwarf_tag(&die)) {
        case DW_TAG_class_type:
        case DW_TAG_structure_type: index_children(die, kNoScope, name_without_arguments(die)); break;
        case DW_TAG_namespace:
        case DW_TAG_lexical_block: index_children(die, scope, ""); break;
        case DW_TAG_inlined_subroutine: index_children(die, add_scope(die, scope), ""); break;
        case DW_TAG_subprogram:
          if (!class_name.empty()) class_of_.emplace(dwarf_dieoffset(&die), class_name);
          index_children(die, add_scope(die, kNoScope), "");
          break;
        default: break;
      }
    }
  }

  size_t add_scope(Dwarf_Die& die, size_t caller) {
    Dwarf_Addr base = 0;
    Range range{0, 0, scopes_.size()};
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &range.begin, &range.end)) > 0;) {
      // The linker moves the code that it discards to address 0.
      if (range.begin != 0) ranges_.push_back(range);
    }
    scopes_.push_back({die, caller});
    return range.scope;
  }

  // "Class::Method", without namespaces and arguments.
  std::string function_name(Dwarf_Die die) const {
    for (const unsigned link : {DW_AT_abstract_origin, DW_AT_specification}) {
      Dwarf_Attribute attribute;
      if (dwarf_attr(&die, link, &attribute) != nullptr) dwarf_formref_die(&attribute, &die);
    }
    const std::string name = name_without_arguments(die);
    const auto owner = class_of_.find(dwarf_dieoffset(&die));
    if (owner != class_of_.end()) return owner->second + "::" + name;
    return name == "operator()" ? "(lambda)" : name;
  }

  // libdw puts the folder of the compile before a relative name.
  std::string as_given(Dwarf_Die& unit, const char* file) const {
    if (file == nullptr) return {};
    Dwarf_Attribute attribute;
    const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
    // A program may run in any folder.
    if (!is_kernel_binary_) return (std::filesystem::path(folder != nullptr ? folder : "") / file).lexically_normal();
    std::string_view name = file;
    const std::string prefix = std::string(folder != nullptr ? folder : ".") + '/';
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    while (name.starts_with("./")) name.remove_prefix(2);
    return std::string(name);
  }

  int descriptor_;
  bool is_kernel_binary_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
  std::vector<Dwarf_Die> unread_units_;
  std::vector<Scope> scopes_;
  std::vector<Range> ranges_;
  std::unordered_map<Dwarf_Off, std::string> class_of_;
};

std::vector<std::string> lines_of(std::string_view bytes) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (bytes.starts_with(kByteOrderMark)) bytes.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines;
  while (!bytes.empty()) {
    const size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
    lines.push_back(stored_text(bytes.substr(0, end)));
    bytes.remove_prefix(std::min(end + (bytes.substr(end, 2) == "\r\n" ? 2 : 1), bytes.size()));
  }
  return lines;
}

// Every call from Python passes through the same lines of these, which would make all its findings one.
bool is_part_of_python(const LoadedImage& image, const std::string& file_name) {
  return image.contains(dlsym(RTLD_DEFAULT, "Py_Initialize")) || file_name.starts_with("_ctypes.") ||
         file_name.starts_with("libffi.");
}

}  // namespace

struct DwarfSourceMap::State {
  Options options;
  fs::path working_folder = fs::current_path();  // a program under simulation may leave it
  std::vector<std::pair<LoadedImage, std::unique_ptr<DebugInfo>>> images;
  std::unordered_map<SiteId, std::vector<SourceFrame>> frames;
  std::unordered_map<std::string, bool> hidden_files;
  std::unordered_map<std::string, std::string> spellings;  // "b.h" was "a/../b.h" to the compiler
  std::unordered_map<std::string, std::vector<std::string>> sources;

  // ascsim's own frames are never the user's, whether or not it was built with debug information.
  bool add_image(const void* address, bool is_kernel_binary) {
    std::optional<LoadedImage> image = image_at(address);
    if (!image || image->name.starts_with("linux-vdso")) return false;
    const fs::path file = is_kernel_binary ? fs::path(image->name) : file_of_image(image->start());
    const bool is_users = file != library_path() && !is_part_of_python(*image, file.filename());
    images.emplace_back(std::move(*image), std::make_unique<DebugInfo>(is_users ? file : "", is_kernel_binary));
    return true;
  }

  std::vector<SourceFrame> frames_at(uintptr_t address) {
    for (const auto& [image, debug_info] : images) {
      if (image.contains(address)) return debug_info->frames_at(address - image.bias);
    }
    return add_image(reinterpret_cast<const void*>(address), false) ? frames_at(address) : std::vector<SourceFrame>{};
  }

  fs::path real_path(const fs::path& file) const {
    std::error_code unreadable;
    return fs::weakly_canonical(working_folder / file, unreadable);
  }

  bool is_hidden(const std::string& file) {
    const auto [entry, is_new] = hidden_files.try_emplace(file);
    if (is_new) {
      const std::string path = real_path(file);
      const auto holds_file = [&](const fs::path& folder) {
        return path.starts_with((real_path(folder) / "").string());
      };
      const auto is_in_path = [&](const std::string& part) { return file.find(part) != std::string::npos; };
      // Files that the compiler driver generates are named like the compiler's own <built-in>.
      entry->second = file.empty() || file.starts_with('<') || holds_file("/usr/include") || holds_file("/usr/lib") ||
                      std::any_of(options.hidden_folders.begin(), options.hidden_folders.end(), holds_file) ||
                      std::any_of(options.hidden_parts.begin(), options.hidden_parts.end(), is_in_path);
    }
    return entry->second;
  }

  std::string read_source(const std::string& file) const {
    if (options.embedded_source) {
      if (auto bytes = options.embedded_source(file)) return std::move(*bytes);
    }
    std::error_code missing;
    if (!fs::is_regular_file(working_folder / file, missing)) return {};
    std::ostringstream bytes;
    bytes << std::ifstream(working_folder / file, std::ios::binary).rdbuf();
    return bytes.str();
  }
};

DwarfSourceMap::DwarfSourceMap(Options options) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
  if (state_->options.image != nullptr) add_binary(state_->options.image);
}

DwarfSourceMap::~DwarfSourceMap() = default;

void DwarfSourceMap::add_binary(const void* address) { state_->add_image(address, true); }

const std::vector<SourceFrame>& DwarfSourceMap::frames(SiteId site) {
  const auto [entry, is_new] = state_->frames.try_emplace(site);
  if (!is_new || site == kNoSite) return entry->second;
  for (const uintptr_t address : state_->options.addresses_of(site)) {
    for (SourceFrame& frame : state_->frames_at(address)) {
      if (state_->options.omits_launch_lines && frame.function == "Launcher::call" && state_->is_hidden(frame.file)) {
        if (entry->second.size() > 1 && entry->second.back().function.starts_with("operator()"))
          entry->second.pop_back();
        return entry->second;
      }
      if (state_->is_hidden(frame.file)) continue;
      const std::string spelling = std::exchange(frame.file, fs::path(frame.file).lexically_normal());
      state_->spellings.try_emplace(frame.file, spelling);
      entry->second.push_back(std::move(frame));
    }
  }
  return entry->second;
}

std::string DwarfSourceMap::api_called_at(SiteId site) {
  if (frames(site).empty()) return {};
  std::string api;
  for (const uintptr_t address : state_->options.addresses_of(site)) {
    for (const SourceFrame& frame : state_->frames_at(address)) {
      if (!state_->is_hidden(frame.file)) return api;
      api = frame.function;
    }
  }
  return api;
}

std::string DwarfSourceMap::line_text(const std::string& file, int line) {
  const auto [entry, is_new] = state_->sources.try_emplace(file);
  if (is_new) entry->second = lines_of(state_->read_source(state_->spellings.try_emplace(file, file).first->second));
  return line >= 1 && static_cast<size_t>(line) <= entry->second.size() ? entry->second[line - 1] : std::string();
}

}  // namespace ascsim::tool
