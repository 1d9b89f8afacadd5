// What to simulate and what should come of it, whether a case file or the command line said so.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ascsim/operator.h"
#include "hazard/finding.h"
#include "sim/chip/chip.h"
#include "tensor/compare.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {

inline constexpr uint64_t kCaseFormat = 1;
inline constexpr uint64_t kMaxBlocks = 65535;
inline constexpr int64_t kMaxCaseBytes = int64_t{8} << 30;  // of all arguments together

struct Argument {
  enum class Kind : uint8_t {
    Tensor,
    Value,  // a scalar or a struct, passed by value
    Absent,
    Workspace,
    Tiling,
    List,   // `data` describes the tensors of `refers_to`, and ends with a word for the address of each
    Alias,  // the address of the one argument in `refers_to`
  };

  // A device address within the data.
  struct Address {
    int64_t at;
    std::string tensor;
    int64_t offset;
  };

  Kind kind = Kind::Tensor;
  std::string name{};
  TensorSpec data{};
  bool is_scalar = false;                // a Value whose dtype is that of the parameter
  bool fully_written = true;             // an output that the kernel must leave defined
  bool is_passed = true;                 // false for a tensor that only a List leads to
  std::vector<std::string> refers_to{};  // earlier arguments
  int64_t offset = 0;                    // of an Alias, in bytes
  bool is_workspace = false;             // an Alias that stands for the kernel's own part of the workspace
  std::vector<ByteRange> undefined{};    // of a Tensor, in spite of its data
  std::vector<Address> addresses{};
};

struct ExpectedOutput {
  std::string name{};
  TensorSpec data{};
  Tolerance tolerance{};
  // Compares by other rules, in place of the two above. It is given any argument by name.
  using ViewOf = std::function<TensorView(const std::string&)>;
  std::function<OutputReport(const ViewOf&)> judge{};
};

// What is left empty matches anything.
struct ExpectedFinding {
  Code code = Code::Crash;
  std::optional<Severity> severity{};
  std::optional<hazard::Hazard> hazard{};
  std::string fix{};
  std::vector<int> lines{};  // each is in the call stack of one of the accesses
};

// What is left empty is as stored.
struct TensorLayout {
  std::string format{};
  std::string original_format{};
  Shape original_shape{};
};

struct OperatorCall {
  std::string name{};
  std::map<std::string, op::Attribute> attributes{};
  std::map<std::string, TensorSpec> inputs{};
  std::optional<std::string> strategy{};
  std::map<std::string, TensorLayout> layouts{};  // of inputs and outputs
};

struct Case {
  std::string origin{};  // starts its messages: the case file, or the input
  std::string name{};    // in reports

  // The operator form. Planning it fills in the kernel form below.
  std::optional<OperatorCall> call{};

  // A unit suite's folder or test file, likewise.
  std::filesystem::path unit_suite{};

  std::vector<std::filesystem::path> sources{};
  std::vector<std::filesystem::path> helpers{};  // of a unit suite
  uint64_t suites_first_key = 0;                 // what its kernel is built for, if that needs a constant key
  std::filesystem::path binary{};
  bool is_build = false;  // `binary` is only a manifest, which says how to compile one
  std::vector<std::string> defines{};
  std::vector<std::filesystem::path> includes{};
  std::vector<std::filesystem::path> forced_includes{};
  std::string tiling_struct{};  // the C++ members of the tiling fields

  std::string entry{};
  std::optional<BlockId> blocks{};
  uint64_t tiling_key = 0;
  std::optional<uint64_t> dynamic_ub_bytes{};
  bool is_direct = false;  // as by `<<<>>>`
  std::vector<Argument> arguments{};
  std::vector<std::string> program_arguments{};
  std::filesystem::path program_folder{};  // where a program runs; empty for the working directory

  const Chip* chip = nullptr;
  CoreId cores = 0;
  std::optional<bool> auto_sync{};
  bool no_dcache_flush = false;
  bool vf_fusion = false;
  bool strict = false;
  bool werror = false;

  std::vector<ExpectedOutput> outputs{};
  std::optional<std::vector<ExpectedFinding>> findings{};

  // For the report.
  std::vector<std::string> warnings{};
  std::vector<std::string> unchecked{};
  std::string auto_sync_source{};
  std::string skipped{};  // why a suite need not run it
  std::optional<CallReport> vendor_call{};

  std::shared_ptr<const void> scratch_files{};  // data that was made for it, and goes with its last copy

  // Null if there is none. An alias gives the tensor that it stands for.
  const Argument* tensor_named(const std::string& tensor) const;
  // All that it reads, but for headers.
  std::vector<std::filesystem::path> files() const;
};

}  // namespace ascsim::tool
