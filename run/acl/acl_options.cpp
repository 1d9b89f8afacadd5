// The options that a program sets for its operators.
#include <atomic>

#include "run/acl/handles.h"

namespace ascsim::tool {
namespace {

std::atomic<int64_t> deterministic_option = 0;

}  // namespace

extern "C" {

aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value) {
  const HostLock lock;
  return give<int64_t>(__func__, value, option == ACL_OPT_DETERMINISTIC ? deterministic_option.load() : 0);
}

aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value) {
  if (option == ACL_OPT_DETERMINISTIC) {
    deterministic_option = value;
  } else if (value != 0) {
    abi::unsupported("options of aclrtSetSysParamOpt other than ACL_OPT_DETERMINISTIC");
  }
  return ACL_SUCCESS;
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value) { return aclrtGetSysParamOpt(option, value); }
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) { return aclrtSetSysParamOpt(option, value); }

}  // extern "C"
}  // namespace ascsim::tool
