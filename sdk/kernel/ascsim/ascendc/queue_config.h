// TQueConfig, and what the vendor's headers ask of one.
#pragma once

#include "ascsim/ascendc/tensor.h"
#include "ascsim/type_sets.h"

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

}  // namespace AscendC

namespace ascsim {

// A queue's last template argument points to a TQueConfig, or is a mask of the fields that concern the cube unit.
constexpr AscendC::TQueConfig queue_config(const AscendC::TQueConfig* config) { return *config; }
constexpr AscendC::TQueConfig queue_config(int mask) { return {(mask & 1) != 0, (mask & 2) != 0, (mask & 4) != 0}; }

// On the 950, a queue whose config fills one of the cube unit's memories needs no InitBuffer.
constexpr bool fills_memory(const AscendC::TQueConfig& config, abi::Memory memory) {
  const uint32_t kib = memory == abi::Memory::L1                                  ? 512
                       : memory == abi::Memory::L0A || memory == abi::Memory::L0B ? 64
                       : memory == abi::Memory::L0C                               ? ASCSIM_L0C_KIB(ASCSIM_ARCH)
                                                                                  : 0;
  return types::kIsExtended && kib != 0 && config.bufferLen * config.bufferNumber == kib << 10;
}

// `memory` holds the queue's buffers.
template <AscendC::TPosition from, AscendC::TPosition to, abi::Memory memory, int32_t depth, auto given>
constexpr void check_queue_rules() {
  constexpr AscendC::TQueConfig kConfig = queue_config(given);
  constexpr bool kFromUb = AscendC::GetPhyType(from) == AscendC::Hardware::UB;
  ASCSIM_RULE_IF_EXTENDED(!kConfig.enableStaticEvtId || (memory == abi::Memory::L1 && !kFromUb),
                          "enableStaticEvtId is only for a queue in L1 that is not fed from UB")
  ASCSIM_RULE_IF_EXTENDED(depth != 0 || (!kConfig.enableStaticEvtId && to != AscendC::TPosition::TSCM),
                          "a queue in TSCM, or with enableStaticEvtId, cannot have depth 0")
  // The memories' sizes are powers of two, so then the number and the length of the buffers are too.
  ASCSIM_RULE(!fills_memory(kConfig, memory) || (depth == 1 && kConfig.bufferLen >= 32 << 10),
              "a queue whose config fills its memory has depth 1, and buffers of at least 32 KiB")
}

}  // namespace ascsim
