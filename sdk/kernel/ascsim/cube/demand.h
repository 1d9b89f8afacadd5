// The words that call for each larger part of the cube's API. A kernel that has none of them never parses that part.
#pragma once

#include "ascsim/built_ins/forms.h"

#define ASCSIM_FOR_LOADS                           \
  ASCSIM_ON_DEMAND(LoadData)                       \
  ASCSIM_ON_DEMAND(LoadDataWithStride)             \
  ASCSIM_ON_DEMAND(LoadDataWithTranspose)          \
  ASCSIM_ON_DEMAND(LoadDataWithSparse)             \
  ASCSIM_ON_DEMAND(SetFmatrix)                     \
  ASCSIM_ON_DEMAND(SetLoadDataPaddingValue)        \
  ASCSIM_ON_DEMAND(SetLoadDataBoundary)            \
  ASCSIM_ON_DEMAND(SetLoadDataRepeat)              \
  ASCSIM_ON_DEMAND(SetLoadDataRepeatWithStride)    \
  ASCSIM_ON_DEMAND(LoadData2DParams)               \
  ASCSIM_ON_DEMAND(LoadData2dParams)               \
  ASCSIM_ON_DEMAND(LoadData2DParamsV2)             \
  ASCSIM_ON_DEMAND(LoadData2DMxParams)             \
  ASCSIM_ON_DEMAND(LoadData2dTransposeParams)      \
  ASCSIM_ON_DEMAND(LoadData2dTransposeParamsV2)    \
  ASCSIM_ON_DEMAND(LoadData3DParamsV1)             \
  ASCSIM_ON_DEMAND(LoadData3DParamsV2)             \
  ASCSIM_ON_DEMAND(LoadData3DParamsV2Pro)          \
  ASCSIM_ON_DEMAND(IsResetLoad3dConfig)            \
  ASCSIM_ON_DEMAND(IS_RESER_LOAD3D_DEFAULT_CONFIG) \
  ASCSIM_ON_DEMAND(FmatrixMode)                    \
  ASCSIM_ON_DEMAND(LoadDataRepeatParam)            \
  ASCSIM_ON_DEMAND(LoadDataRepeatParamWithStride)

#define ASCSIM_FOR_RESULTS                 \
  ASCSIM_ON_DEMAND(Fixpipe)                \
  ASCSIM_ON_DEMAND(FixpipeConfig)          \
  ASCSIM_ON_DEMAND(FixpipeParamsV220)      \
  ASCSIM_ON_DEMAND(FixpipeParamsM300)      \
  ASCSIM_ON_DEMAND(FixpipeParamsM310)      \
  ASCSIM_ON_DEMAND(FixpipeParamsArch3510)  \
  ASCSIM_ON_DEMAND(FixpipeParamsC310)      \
  ASCSIM_ON_DEMAND(CO1)                    \
  ASCSIM_ON_DEMAND(CO2Layout)              \
  ASCSIM_ON_DEMAND(CFG_NZ)                 \
  ASCSIM_ON_DEMAND(CFG_ROW_MAJOR)          \
  ASCSIM_ON_DEMAND(CFG_COLUMN_MAJOR)       \
  ASCSIM_ON_DEMAND(ReluMode)               \
  ASCSIM_ON_DEMAND(ClipReluMode)           \
  ASCSIM_ON_DEMAND(Nz2NdParams)            \
  ASCSIM_ON_DEMAND(Nz2DnParams)            \
  ASCSIM_ON_DEMAND(TransformParams)        \
  ASCSIM_ON_DEMAND(DataCopyCO12DstParams)  \
  ASCSIM_ON_DEMAND(SetFixpipeNz2ndFlag)    \
  ASCSIM_ON_DEMAND(SetFixpipePreQuantFlag) \
  ASCSIM_ON_DEMAND(SetFixPipeConfig)       \
  ASCSIM_ON_DEMAND(matrices_register)

#define ASCSIM_FOR_BIT_MODES                \
  ASCSIM_ON_DEMAND(Load2DBitModeParam)      \
  ASCSIM_ON_DEMAND(Load3DBitModeParam)      \
  ASCSIM_ON_DEMAND(SetFMatrixBitModeParams) \
  ASCSIM_ON_DEMAND(MmadBitModeParams)
