// Kernels define constants of their own under `using namespace AscendC`, so each name here exists only on the chips
// where the vendor has it, and with the vendor's type.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/features.h"

namespace ascsim {

// What the compiler's options --cce-disable-*-reserved-ubuf give back on 950.
#ifdef __ASC_DISABLE_RESERVED_UBUF__
inline constexpr uint32_t kUbFreedOfApi = 2 << 10;
#else
inline constexpr uint32_t kUbFreedOfApi = 0;
#endif
#ifdef __ASC_DISABLE_VF_STACK_RESERVED__
inline constexpr uint32_t kUbFreedOfVfStack = 6 << 10;
#else
inline constexpr uint32_t kUbFreedOfVfStack = 0;
#endif

}  // namespace ascsim

namespace AscendC {

// Blocks.
inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int ALIGN_SIZE = 32;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint8_t B8_BYTE_SIZE = 1;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr uint8_t B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;

// Repeats and masks.
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint32_t HALF_REPEAT_SIZE = 128;
inline constexpr uint32_t FLOAT_REPEAT_SIZE = 64;
inline constexpr uint64_t FULL_MASK = UINT64_MAX;
inline constexpr int32_t FULL_MASK_LEN = 128;
inline constexpr int32_t HALF_MASK_LEN = 64;
inline constexpr int32_t HALF_FACTOR = 2;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

// Strides.
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;

// Bit patterns of float.
inline constexpr uint32_t F32_INF = 0x7F800000;
inline constexpr uint32_t F32_NEG_INF = 0xFF800000;
inline constexpr uint32_t F32_NAN = 0x7FC00000;

// The cube unit's sizes, which vector kernels meet in shared headers.
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr int32_t BYTE_PER_FRACTAL = 512;
inline constexpr uint8_t PAD_SIZE = 4;
inline constexpr uint32_t TOTAL_L0A_SIZE = 64 << 10;
inline constexpr uint32_t TOTAL_L0B_SIZE = 64 << 10;

inline constexpr uint32_t CACHE_LINE_SIZE = 64;
inline constexpr size_t RESERVED_WORKSPACE = 16 << 20;

inline constexpr uint32_t TOTAL_UB_SIZE = ASCSIM_UB_KIB(ASCSIM_ARCH) << 10;
inline constexpr int32_t TOTAL_VEC_LOCAL_SIZE = ASCSIM_VECTOR_LOCAL_KIB(ASCSIM_ARCH) << 10;
inline constexpr uint32_t TOTAL_L1_SIZE = ASCSIM_L1_BYTES(ASCSIM_ARCH);
inline constexpr uint32_t TOTAL_L0C_SIZE = ASCSIM_L0C_KIB(ASCSIM_ARCH) << 10;

#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
inline constexpr uint32_t VECTOR_REG_WIDTH = 256;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 512;
inline constexpr uint32_t ONE_BLOCK_SIZE = 32;
inline constexpr uint32_t B64_DATA_NUM_PER_REPEAT = 32;

constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
constexpr uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE + ascsim::kUbFreedOfVfStack; }
#else
constexpr uint32_t GetVecLen() { return 0; }
constexpr uint32_t GetUBSizeInBytes() { return 0; }
#endif

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

}  // namespace AscendC

inline constexpr uint64_t ASC_L0A_SIZE = AscendC::TOTAL_L0A_SIZE;
inline constexpr uint64_t ASC_L0B_SIZE = AscendC::TOTAL_L0B_SIZE;
inline constexpr uint64_t ASC_L0C_SIZE = AscendC::TOTAL_L0C_SIZE;
#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
inline constexpr uint64_t ASC_UB_SIZE = AscendC::TOTAL_UB_SIZE + ascsim::kUbFreedOfApi + ascsim::kUbFreedOfVfStack;
inline constexpr uint64_t ASC_L1_SIZE = 512 << 10;
inline constexpr uint64_t ASC_BT_SIZE = 4 << 10;
#else
inline constexpr uint64_t ASC_UB_SIZE = AscendC::TOTAL_UB_SIZE - 256;
inline constexpr uint64_t ASC_L1_SIZE = (512 << 10) - 256;
inline constexpr uint64_t ASC_BT_SIZE = 1 << 10;
#endif
