// One call of a vendor-style operator: a row of a system-test table, or what flags or exploration made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "operators/tables/literal.h"
#include "tensor/tensor.h"
#include "tensor/tolerance.h"

namespace ascsim::tool {

class ScriptJudge;

// `inputs[argument].tensors[tensor]`
struct InputPlace {
  size_t argument = 0;
  size_t tensor = 0;

  friend bool operator==(const InputPlace&, const InputPlace&) = default;
};

// What an output should hold. A golden script may give it in a wider dtype than the output's.
struct ExpectedValues {
  std::filesystem::path file{};  // raw bytes; empty if the output is not checked
  std::string dtype{};
  Shape shape{};
  Tolerance tolerance{};
};

struct StatedTensor {
  std::string dtype{};  // as NumPy spells it: "float16"
  Shape shape{};
  Shape original_shape{};
  std::string format = "ND";
  std::string original_format = "ND";
  Shape strides{};  // of a view that an aclnn call shows to tiling, in elements, like its offset
  int64_t offset = 0;
  std::filesystem::path file{};  // its raw bytes, once they are made; an output has them only if it starts with data
  std::filesystem::path given_file{};  // the user's .npy or .bin: an input's values, or an output's expected ones

  // Of an input: its lowest and highest value, then values that must occur. None or nothing means -2 to 2.
  Literal::List range{};

  // Of an output.
  StatedTolerance tolerance{};
  std::optional<InputPlace> in_place_of{};  // the input whose memory it is
  bool has_unknown_shape = false;           // the kernel writes the real one, and `shape` is the most that it may be
  ExpectedValues expected{};
};

// An input or output of the operator. It has no tensor if it is absent, and several only if it is a list.
struct StatedArgument {
  std::vector<StatedTensor> tensors{};
  bool is_list = false;
};

struct SystemCase {
  std::string name{};
  std::string origin{};  // starts its messages: "cases.csv:3"
  // In the order of the operator's definition. No outputs means that shape inference is to give them.
  std::vector<StatedArgument> inputs{};
  std::vector<StatedArgument> outputs{};
  // An entry with an input's name holds that input's values. Tables have others too that no definition knows.
  Literal::Dict attributes{};

  // While there are no outputs: what is stated or guessed about them, for settle_outputs().
  std::vector<StatedArgument> guessed_outputs{};
  // What a table states as outputs of an operator that has none. Each is in place of an input, and is compared.
  std::vector<StatedArgument> updated_inputs{};
  std::string operator_name{};  // "deep_norm", by which scripts are registered
  bool is_enabled = true;
  std::vector<std::string> chips{};  // as the vendor names them, with `-` before one that is excluded; none means all
  uint16_t cores = 0;                // that tiling is told of; 0 means the chip's
  bool is_deterministic = false;     // the caller asks for the same result in every run
  std::optional<uint64_t> seed{};    // of its inputs, in place of the run's
  std::vector<std::string> warnings{};         // of what its row states in vain
  std::map<std::string, std::string> cells{};  // of its row, by column, since a script's `compare` may read them
  std::shared_ptr<ScriptJudge> judge{};        // null unless the golden script has a `compare` or a `pre_compare`
};

}  // namespace ascsim::tool
