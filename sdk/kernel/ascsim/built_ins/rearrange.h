// The built-ins that sort and transpose in UB, which both chips have.
#pragma once

#include "ascsim/abi/rearrange.h"
#include "ascsim/abi/sort.h"
#include "ascsim/built_ins/forms.h"

// The registers that hold the addresses of eight blocks each. A transpose names the first of a pair.
enum ub_addr8_t : uint8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

ASCSIM_ON_DEMAND(rearranging_forms)
namespace ascsim::rearranging_forms {
ASCSIM_INLINE void transpose(const abi::BlockTransposition& how, ub_addr8_t dst, ub_addr8_t src) {
  const abi::SetupRegisters& setup = abi::setup_registers();
  abi::LocalRef to[16];
  abi::LocalRef from[16];
  for (int i = 0; i < 16; ++i) {
    to[i] = abi::locate_in_ub(setup.block_addresses[(dst + i / 8) % 8][i % 8]);
    from[i] = abi::locate_in_ub(setup.block_addresses[(src + i / 8) % 8][i % 8]);
  }
  abi::transpose_blocks(how, to, from);
}

template <class T>
ASCSIM_INLINE void merge(T* dst, T* const* lists, uint64_t packed_lengths, uint16_t valid, bool stops,
                         int32_t repeats) {
  uint16_t lengths[abi::kMergedLists];
  abi::Merge merge{abi::kElementType<T>, forms::in_ub(dst), {}, lengths, valid, stops, repeats};
  for (int i = 0; i < abi::kMergedLists; ++i) {
    lengths[i] = static_cast<uint16_t>(packed_lengths >> 16 * i);
    merge.lists[i] = forms::in_ub((valid >> i & 1) != 0 ? lists[i] : lists[0]);
  }
  abi::merge_records(merge, nullptr);
}

}  // namespace ascsim::rearranging_forms

ASCSIM_FORM(set_va_reg_sb, (ub_addr8_t which, const uint64_t* addresses),
            for (int i = 0; i < 8; ++i) ascsim::abi::setup_registers().block_addresses[which % 8][i] = addresses[i])

#define ASCSIM_BLOCK_TRANSPOSE(bits)                                                                      \
  ASCSIM_FORM(scatter_vnchwconv_b##bits,                                                                  \
              (ub_addr8_t dst, ub_addr8_t src, uint8_t repeats, uint16_t dst_stride, uint16_t src_stride, \
               bool to_high_half = false, bool from_high_half = false),                                   \
              ascsim::rearranging_forms::transpose({ascsim::abi::ElementType::Uint##bits, to_high_half,   \
                                                    from_high_half, repeats, dst_stride, src_stride},     \
                                                   dst, src))
ASCSIM_BLOCK_TRANSPOSE(8)
ASCSIM_BLOCK_TRANSPOSE(16)
ASCSIM_BLOCK_TRANSPOSE(32)
#undef ASCSIM_BLOCK_TRANSPOSE

ASCSIM_FORM(vtranspose, (T * dst, T* src),
            ascsim::abi::transpose_square(ascsim::abi::kElementType<T>, ascsim::forms::in_ub(dst),
                                          ascsim::forms::in_ub(src)))

ASCSIM_FORM(vbitsort, (T * dst, T* scores, uint32_t* indices, uint8_t repeats), using ascsim::forms::in_ub;
            ascsim::abi::sort_records(
                "", {ascsim::abi::kElementType<T>, in_ub(dst), in_ub(scores), in_ub(indices), repeats, {}}))
ASCSIM_FORM(vbs, (T * dst, T* scores, uint32_t* indices, uint64_t config), vbitsort(dst, scores, indices, config >> 56))

ASCSIM_FORM(vmrgsort4, (T * dst, T* const* lists, uint64_t lengths, uint64_t config), using ascsim::forms::bit_field;
            ascsim::rearranging_forms::merge(dst, lists, lengths, bit_field(config, 8, 4), bit_field(config, 12, 1),
                                             bit_field(config, 0, 8)))
ASCSIM_FORM(vmrgsort4,
            (T * dst, T* const* lists, uint8_t repeats, uint16_t length0, uint16_t length1, uint16_t length2,
             uint16_t length3, bool stops, uint8_t valid),
            ascsim::rearranging_forms::merge(dst, lists,
                                             length0 | uint64_t{length1} << 16 | uint64_t{length2} << 32 |
                                                 uint64_t{length3} << 48,
                                             valid, stops, repeats))
ASCSIM_FORM(get_vms4_sr, (), return static_cast<int64_t>(ascsim::abi::read_merge_counts()))

ASCSIM_REFUSED(ldva)
ASCSIM_REFUSED(vld_va_reg)
