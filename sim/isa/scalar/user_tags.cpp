#include "ascsim/abi/user_tags.h"

#include <map>

#include "sim/core/api_call.h"

namespace ascsim {
namespace {

struct UserTags : BlockState {
  std::map<uint32_t, int32_t> of_buffer;
};

bool has_buffer(const ApiCall& call, abi::LocalRef tensor) {
  return call.require(tensor.buffer != 0 && tensor.buffer != abi::kUndeclaredBuffer,
                      "only a tensor from a queue or a TBuf has a tag");
}

}  // namespace

void abi::set_user_tag(LocalRef tensor, int32_t tag) {
  const ApiCall call("SetUserTag");
  if (has_buffer(call, tensor)) call.state<UserTags>().of_buffer[tensor.buffer] = tag;
}

int32_t abi::get_user_tag(LocalRef tensor) {
  const ApiCall call("GetUserTag");
  return has_buffer(call, tensor) ? call.state<UserTags>().of_buffer[tensor.buffer] : 0;
}

}  // namespace ascsim
