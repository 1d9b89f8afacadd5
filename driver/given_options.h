// What a command must know of the options that it was given, besides their values.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "driver/output_guard.h"
#include "run/session/input_kind.h"

namespace ascsim::tool {

using InputKinds = std::vector<InputKind>;

struct GivenOptions {
  struct Restricted {
    std::string name;
    InputKinds inputs;
  };

  std::vector<Restricted> restricted{};
  std::vector<NamedFile> files{};
  std::vector<std::string> replayed_words{};
  std::map<std::string, std::vector<std::string>> values{};  // of each option that was given

  // Throws InputError for an option that applies to none of the command's inputs. `has_input` says whether there is an
  // input of one of these kinds.
  void require_applicable(const std::function<bool(const InputKinds&)>& has_input) const;
  void require_applicable(InputKind input) const;
};

}  // namespace ascsim::tool
