// The host's side of both projects: an ordinary test of the values, which knows nothing of ascsim.
#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

#include "acl/acl.h"

constexpr uint32_t kBlocks = 4;
constexpr uint32_t kLength = 1024;
constexpr float kFactor = 3;

// `launch` gets the stream, x and y. Returns the program's exit status.
template <class Launch>
int CheckScale(const Launch& launch) {
  constexpr size_t kBytes = kLength * sizeof(float);
  std::vector<float> values(kLength);
  for (uint32_t i = 0; i < kLength; ++i) values[i] = static_cast<float>(i);

  aclrtStream stream = nullptr;
  void* x = nullptr;
  void* y = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc(&x, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, kBytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, kBytes, values.data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  launch(stream, static_cast<uint8_t*>(x), static_cast<uint8_t*>(y));
  aclrtSynchronizeStream(stream);
  aclrtMemcpy(values.data(), kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(x);
  aclrtFree(y);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();

  uint32_t right = 0;
  for (uint32_t i = 0; i < kLength; ++i) right += values[i] == kFactor * static_cast<float>(i) ? 1 : 0;
  std::printf("%u of %u values are right\n", right, kLength);
  return right == kLength ? 0 : 1;
}
