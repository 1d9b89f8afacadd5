// Which sources make an operator's hand-written aclnn layer, and where their includes lead.
#pragma once

#include <filesystem>

#include "operators/host/host_layout.h"

namespace ascsim::tool {

class LayerLayout : public HostLayout {
 public:
  using HostLayout::HostLayout;

  // Those of the folder's own layer.
  Paths needed_sources() const override;
  // A layer may call that of any operator in the checkout.
  Paths other_sources(const Paths& headers) const override;
  Paths include_folders_of(const std::filesystem::path& source) const override;

 private:
  mutable Paths of_checkout_;  // found when first needed
};

// The aclnn*.h of a hand-written layer, which its callers include.
HostLayout::Paths layer_headers_of(const std::filesystem::path& operator_path);

}  // namespace ascsim::tool
