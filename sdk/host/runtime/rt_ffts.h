// The older runtime's way to get the address that a mixed kernel passes to SetSyncBaseAddr.
#pragma once

#include <cstdint>

using rtError_t = int32_t;
inline constexpr rtError_t RT_ERROR_NONE = 0;

extern "C" rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes);
