// The start and the end of a program's use of aclnn.
#pragma once

#include "aclnn/acl_meta.h"

extern "C" {

aclnnStatus aclnnInit(const char* config_path);
aclnnStatus aclnnFinalize();

}  // extern "C"
