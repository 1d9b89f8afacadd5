/* A C program that compiles its kernels as it runs. Its argument is one more option of the compiler. */
#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"
#include "acl/acl_prof.h"
#include "acl/acl_rt_compile.h"

static const char* const kSource =
    "#include \"parts/step.h\"\n"
    "namespace own {\n"
    "template <int kFactor>\n"
    "__global__ __vector__ void scale(__gm__ int* words, int value) { words[kFactor + SHIFT] = kFactor * value + kStep; }\n"
    "}\n";

#define CHECK(call) \
  if ((call) != ACL_SUCCESS) return printf("%s failed\n", #call), 9

static int launch(aclrtcProg program, aclrtBinHandle binary, const char* kernel, void* words, int by_list) {
  const char* name = NULL;
  aclrtFuncHandle function;
  aclrtArgsHandle list;
  aclrtParamHandle parameter;
  int value = 10;
  void* arguments[] = {&words, &value};
  CHECK(aclrtcGetLoweredName(program, kernel, &name));
  CHECK(aclrtBinaryGetFunction(binary, name, &function));
  if (!by_list) return aclrtLaunchKernelWithArgsArray(function, 1, NULL, NULL, arguments);
  CHECK(aclrtKernelArgsInit(function, &list));
  CHECK(aclrtKernelArgsAppend(list, &words, sizeof words, &parameter));
  CHECK(aclrtKernelArgsAppend(list, &value, sizeof value, &parameter));
  CHECK(aclrtKernelArgsFinalize(list));
  value = 100;
  CHECK(aclrtKernelArgsParaUpdate(list, parameter, &value, sizeof value));
  return aclrtLaunchKernelWithConfig(function, 1, NULL, NULL, list, NULL);
}

int main(int argc, char** argv) {
  const char* header = "constexpr int kStep = 1;";
  const char* header_name = "parts/step.h";
  const char* options[] = {"--npu-arch=dav-2201", argv[1]};
  aclrtcProg program;
  aclrtBinHandle binary;
  size_t size = 0;
  void* words = NULL;
  int host[4] = {0};
  if (argc > 2) aclrtSetDeviceSatMode(ACL_RT_OVERFLOW_MODE_INFNAN);
  CHECK(aclrtcCreateProg(&program, kSource, "scale.asc", 1, &header, &header_name));
  CHECK(aclrtcAddNameExpr(program, "own::scale<2>"));
  CHECK(aclrtcAddNameExpr(program, "&own::scale<3>"));
  const aclError error = aclrtcCompileProg(program, 2, options);
  CHECK(error ? aclrtcGetCompileLogSize(program, &size) : aclrtcGetBinDataSize(program, &size));
  char* made = (char*)malloc(size);
  CHECK(error ? aclrtcGetCompileLog(program, made) : aclrtcGetBinData(program, made));
  if (error) return printf("error %d: %s\n", error, made), 8;

  CHECK(aclInit(NULL));
  CHECK(aclrtSetDevice(0));
  CHECK(aclrtMalloc(&words, sizeof host, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclrtMemset(words, sizeof host, 0, sizeof host));
  CHECK(aclrtBinaryLoadFromData(made, size, NULL, &binary));
  CHECK(launch(program, binary, "own::scale<2>", words, 0));
  CHECK(launch(program, binary, "&own::scale<3>", words, 1));
  CHECK(aclrtSynchronizeStream(NULL));
  CHECK(aclrtMemcpy(host, sizeof host, words, sizeof host, ACL_MEMCPY_DEVICE_TO_HOST));
  printf("[%d %d]\n", host[2], host[3]);
  CHECK(aclrtBinaryUnLoad(binary));
  return aclrtcDestroyProg(&program);
}
