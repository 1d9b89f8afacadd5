// Compiling kernels while the program runs. What comes out is a kernel binary of ascsim's, for aclrtBinaryLoadFromData.
#pragma once

#include "acl/acl.h"

// NOLINTBEGIN(modernize-*): C reads this too
typedef void* aclrtcProg;

static const aclError ACL_ERROR_RTC_INVALID_PROG = 176000;
static const aclError ACL_ERROR_RTC_INVALID_INPUT = 176001;
static const aclError ACL_ERROR_RTC_INVALID_OPTION = 176002;
static const aclError ACL_ERROR_RTC_COMPILATION = 176003;
static const aclError ACL_ERROR_RTC_LINKING = 176004;
static const aclError ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION = 176005;
static const aclError ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION = 176006;
static const aclError ACL_ERROR_RTC_NAME_EXPR_NOT_VALID = 176007;
static const aclError ACL_ERROR_RTC_PROG_CREATION_FAILURE = 276000;
static const aclError ACL_ERROR_RTC_OUT_OF_MEMORY = 276001;
static const aclError ACL_ERROR_RTC_FAILURE = 576000;

#ifdef __cplusplus
extern "C" {
#endif

aclError aclrtcCreateProg(aclrtcProg* program, const char* source, const char* name, int header_count,
                          const char** headers, const char** header_names);
aclError aclrtcDestroyProg(aclrtcProg* program);
// Asks for a kernel, or for an instance of a template such as `ns::add<float>`.
aclError aclrtcAddNameExpr(aclrtcProg program, const char* expression);
// Takes the options of `ascsim compiler`.
aclError aclrtcCompileProg(aclrtcProg program, int option_count, const char** options);
// The name to give aclrtBinaryGetFunction. It lasts as long as the program.
aclError aclrtcGetLoweredName(aclrtcProg program, const char* expression, const char** name);
aclError aclrtcGetBinDataSize(aclrtcProg program, size_t* size);
aclError aclrtcGetBinData(aclrtcProg program, char* binary);
// With the closing null character.
aclError aclrtcGetCompileLogSize(aclrtcProg program, size_t* size);
aclError aclrtcGetCompileLog(aclrtcProg program, char* log);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)
