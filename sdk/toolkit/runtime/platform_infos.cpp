#include "ascsim/toolkit/platform_infos.h"

#include <sstream>

namespace fe {
namespace {

using platform_ascendc::CoreMemType;
using platform_ascendc::PlatformAscendC;

constexpr uint64_t kBlockBytes = 32;

uint64_t size_of(CoreMemType memory) { return PlatformAscendC::whole_size_of(memory); }

// The instructions of the cube core, each with its types. Tilings tell the chips apart by these.
std::map<std::string, std::string> cube_instructions() {
  const bool is_950 = PlatformAscendC().GetCurNpuArch() == NpuArch::DAV_3510;
  const std::string plain = "u8,s8,f16,u16,s16,f32,s32,u32";
  const std::string with_bf16 = plain + ",bf16";
  const std::string inputs = with_bf16 + ",hif8,f8";
  const std::string results = "f32,s32,f16";
  const std::string products = "s8,s32s8s8,f16f16f16,f32f16f16,f162f32,f322f32,h322f32,";
  std::map<std::string, std::string> instructions = {
      {"Intrinsic_mmad", products + (is_950 ? "bf162f32,e4m3e4m3,e4m3e5m2,e5m2e4m3,e5m2e5m2" : "f32f32f32")},
      {"Intrinsic_data_move_out2l1", is_950 ? inputs : plain},
      {"Intrinsic_data_move_out2l1_nd2nz", is_950 ? inputs : with_bf16},
      {"Intrinsic_data_move_l12l0a", is_950 ? inputs : plain},
      {"Intrinsic_data_move_l12l0b", is_950 ? inputs : plain},
      {"Intrinsic_data_move_l12bt", is_950 ? with_bf16 : plain},
      {"Intrinsic_fix_pipe_l12fb", plain},
      {"Intrinsic_fix_pipe_l0c2l1", results},
      {"Intrinsic_fix_pipe_l0c2out", results}};
  if (!is_950) return instructions;
  instructions.insert({{"Intrinsic_data_move_out2l1_dn2nz", inputs},
                       {"Intrinsic_data_move_l12ub", plain},
                       {"Intrinsic_data_move_ub2l1", with_bf16},
                       {"Intrinsic_fix_pipe_l0c2ub", results}});
  return instructions;
}

std::map<std::string, std::string> section_named(const std::string& name) {
  using std::to_string;
  const PlatformAscendC chip;
  if (name == "version") {
    return {{"SoC_version", ascsim::abi::platform_part().name},
            {"Short_SoC_version", ascsim::abi::platform_part().series},
            {"NpuArch", to_string(static_cast<uint32_t>(chip.GetCurNpuArch()))}};
  }
  if (name == "SoCInfo") {
    return {{"ai_core_cnt", to_string(chip.GetCoreNumAic())},
            {"cube_core_cnt", to_string(chip.GetCoreNumAic())},
            {"vector_core_cnt", to_string(chip.GetCoreNumAiv())},
            {"core_type_list", "CubeCore,VectorCore"},
            {"cube_vector_combine", "split"},
            {"l2_size", to_string(size_of(CoreMemType::L2))}};
  }
  if (name == "AICoreintrinsicDtypeMap") return cube_instructions();
  if (name == "AICoreMemoryRates") {
    return {{"l2_rate", to_string(ascsim::host_chip().l2_rate)},
            {"ddr_rate", to_string(ascsim::host_chip().memory_rate)}};
  }
  if (name != "AICoreSpec") return {};
  return {{"ub_size", to_string(size_of(CoreMemType::UB))},
          {"l0_a_size", to_string(size_of(CoreMemType::L0_A))},
          {"l0_b_size", to_string(size_of(CoreMemType::L0_B))},
          {"l0_c_size", to_string(size_of(CoreMemType::L0_C))},
          {"l1_size", to_string(size_of(CoreMemType::L1))},
          {"bt_size", to_string(size_of(CoreMemType::BT))},
          {"fb0_size", to_string(size_of(CoreMemType::FB))},
          {"cube_freq", to_string(ascsim::abi::platform_part().clock_mhz)},
          {"ubblock_size", to_string(kBlockBytes)},
          {"vector_reg_width", to_string(chip.GetVecRegLen())}};
}

}  // namespace

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? PlatformAscendC().GetCoreNumAiv() : PlatformAscendC().GetCoreNumAic();
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
  size = size_of(static_cast<CoreMemType>(memory));
}

void PlatFormInfos::GetLocalMemBw(LocalMemType memory, uint64_t& bandwidth) const {
  PlatformAscendC().GetCoreMemBw(static_cast<CoreMemType>(memory), bandwidth);
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const {
  values = section_named(section);
  return !values.empty();
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
  const std::map<std::string, std::string> values = section_named(section);
  const auto found = values.find(key);
  if (found != values.end()) value = found->second;
  return found != values.end();
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
  const PlatformAscendC chip;
  info.str_info.short_soc_version = ascsim::abi::platform_part().series;
  info.soc_info = {chip.GetCoreNumAic(), chip.GetCoreNumAiv(), size_of(CoreMemType::L2)};
  info.ai_core_spec = {size_of(CoreMemType::L0_A), size_of(CoreMemType::L0_B), size_of(CoreMemType::L0_C),
                       size_of(CoreMemType::L1),   size_of(CoreMemType::UB),   kBlockBytes};
  for (const auto& [name, listed] : cube_instructions()) {
    std::vector<std::string>& types = info.ai_core_intrinsic_dtype_map[name] = {};
    std::istringstream words(listed);
    for (std::string type; std::getline(words, type, ',');) types.push_back(type);
  }
  optional.soc_version = ascsim::abi::platform_part().name;
  return 0;
}

}  // namespace fe
