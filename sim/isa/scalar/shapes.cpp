#include "ascsim/abi/shapes.h"

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "sim/core/api_call.h"

namespace ascsim {
namespace {

struct KnownShapes : BlockState {
  std::map<std::string, abi::ShapeId, std::less<>> ids;
  std::vector<std::string_view> by_id{{}};
};

}  // namespace

abi::ShapeId abi::remember_shape(const void* shape, uint32_t bytes) {
  const ApiCall call("SetShapeInfo");
  auto& known = call.state<KnownShapes>();
  const std::string_view text(static_cast<const char*>(shape), bytes);
  if (const auto found = known.ids.find(text); found != known.ids.end()) return found->second;
  if (known.by_id.size() > UINT16_MAX) call.unsupported("more than 65535 different shapes in one block");
  const auto added = known.ids.emplace(text, static_cast<ShapeId>(known.by_id.size())).first;
  known.by_id.emplace_back(added->first);
  return added->second;
}

void abi::recall_shape(ShapeId id, void* shape) {
  const ApiCall call("GetShapeInfo");
  const std::vector<std::string_view>& by_id = call.state<KnownShapes>().by_id;
  if (id == 0 || !call.require(id < by_id.size(), "the tensor was never initialised")) return;
  std::memcpy(shape, by_id[id].data(), by_id[id].size());
}

}  // namespace ascsim
