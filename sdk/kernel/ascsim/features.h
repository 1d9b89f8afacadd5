// What each chip has, by its __NPU_ARCH__: `#if ASCSIM_HAS_SIMT(ASCSIM_ARCH)`. The build of the simulator checks this
// table against its own.
#pragma once

// The columns. With no architecture or an unknown one, as in an editor, the last counts.
#define ASCSIM_BY_ARCH(arch, on_2201, on_3510) ((arch) == 2201 ? (on_2201) : (on_3510))
#define ASCSIM_COLUMN(arch) ASCSIM_BY_ARCH(arch, 2201, 3510)

#ifdef __NPU_ARCH__
#define ASCSIM_ARCH __NPU_ARCH__
#else
#define ASCSIM_ARCH 0
#endif

#define ASCSIM_HAS_VECTOR_REGISTERS(arch) ASCSIM_BY_ARCH(arch, false, true)
#define ASCSIM_HAS_SIMT(arch) ASCSIM_BY_ARCH(arch, false, true)
#define ASCSIM_HAS_EXTENDED_VECTOR_API(arch) ASCSIM_BY_ARCH(arch, false, true)
#define ASCSIM_HAS_EXTENDED_CUBE_API(arch) ASCSIM_BY_ARCH(arch, false, true)
#define ASCSIM_HAS_COPY_MODES(arch) ASCSIM_BY_ARCH(arch, false, true)
#define ASCSIM_HAS_WIDE_COPY_STRIDES(arch) ASCSIM_BY_ARCH(arch, false, true)

#define ASCSIM_UB_KIB(arch) ASCSIM_BY_ARCH(arch, 192, 248)
#define ASCSIM_VECTOR_LOCAL_KIB(arch) ASCSIM_BY_ARCH(arch, 184, 248)
#define ASCSIM_L1_BYTES(arch) ASCSIM_BY_ARCH(arch, (512 << 10) - 128, 512 << 10)
#define ASCSIM_L0C_KIB(arch) ASCSIM_BY_ARCH(arch, 128, 256)
