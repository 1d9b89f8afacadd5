// Which sources make an operator's host code, and where their includes lead.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compile/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

// What the command line says. Each may be empty.
struct HostOptions {
  std::filesystem::path opbase{};
  std::vector<std::string> defines{};
  std::vector<std::filesystem::path> includes{};
};

class HostLayout {
 public:
  using Paths = std::vector<std::filesystem::path>;

  // Throws InputError.
  HostLayout(const OperatorFolder& folder, const Chip& chip, HostOptions options);
  virtual ~HostLayout() = default;

  // Empty if the folder defines no operator.
  const std::string& type() const { return type_; }
  const OperatorFolder& folder() const { return folder_; }
  // The checkout, or else the folder around the operator.
  const std::filesystem::path& root() const { return root_; }
  const std::optional<std::filesystem::path>& opbase() const { return opbase_; }
  const std::vector<std::string>& defines() const { return options_.defines; }
  // Its aclnn functions are written by hand, and not generated from its definition.
  bool has_own_aclnn() const;

  // These register something for the operator, so nothing need refer to them.
  virtual Paths needed_sources() const;
  // These may define what code that includes `headers` refers to. The likeliest come first.
  virtual Paths other_sources(const Paths& headers) const;
  // The vendor links them all together.
  Paths sources_of_all_operators() const;
  // The same whichever operator is being built, so that they share objects.
  virtual Paths include_folders_of(const std::filesystem::path& source) const;

 protected:
  std::optional<std::filesystem::path> owner_of(const std::filesystem::path& file) const;
  Paths related_to(const std::filesystem::path& operator_path) const;

 private:
  Paths sources_for_chip(const std::filesystem::path& operator_path) const;

  OperatorFolder folder_;
  const Chip& chip_;
  HostOptions options_;
  std::filesystem::path root_;
  std::optional<std::filesystem::path> opbase_;
  Paths folders_in_build_files_;
  std::string type_;
};

// Only what an OpDef needs.
class DefinitionLayout : public HostLayout {
 public:
  using HostLayout::HostLayout;
  Paths needed_sources() const override;
};

void add_once(HostLayout::Paths& to, const HostLayout::Paths& paths);

}  // namespace ascsim::tool
