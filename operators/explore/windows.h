// The sliding windows of pooling operators, recognised by the vendor's names for their attributes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

struct Window {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t padding_before = 0;
  int64_t padding_after = 0;
};

// A view of one case, whose tensors must stay where they are.
class Pooling {
 public:
  // Nothing if the case has no window.
  static std::optional<Pooling> of(SystemCase& call, const OperatorDefinition& definition);

  // The tensors that windows slide over, and those with an element for each window. All have one rank.
  const std::vector<StatedTensor*>& full() const { return full_; }
  const std::vector<StatedTensor*>& pooled() const { return pooled_; }
  const std::vector<size_t>& axes() const { return axes_; }

  // Of `axes()[index]`.
  Window window(size_t index) const;
  void set_window(size_t index, const Window& window);

  // Cuts windows down to the extents, and gives the pooled tensors the extents that follow.
  void update();

  // Between channels first and channels last. It ends the view, and does nothing where the layout has no such name.
  void swap_layout();

 private:
  explicit Pooling(SystemCase& call) : call_(&call) {}

  // Null if the attribute is not stated.
  Literal* item(std::initializer_list<const char*> names, size_t index, std::optional<size_t> side = {}) const;
  int64_t pooled_extent(int64_t extent, const Window& window) const;

  SystemCase* call_;
  std::vector<StatedTensor*> full_;
  std::vector<StatedTensor*> pooled_;
  std::vector<size_t> axes_;
};

// Whether Pooling owns the attribute of this name.
bool describes_windows(const std::string& attribute);

}  // namespace ascsim::tool
