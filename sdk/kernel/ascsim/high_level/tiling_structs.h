// The tiling structs of the high-level calls. Host code fills them and kernels read them, field for field as the vendor
// lays them out; each list serves both sides. U(name) is a uint32_t, and F(type, name) any other field.
#pragma once

#include <cstdint>

// clang-format off
#define ASCSIM_SOFTMAX_FIELDS(U, F) \
  U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM) \
  U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)

#define ASCSIM_LAYER_NORM_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) F(float, lastDimValueBack)

#define ASCSIM_SEPARATE_LAYER_NORM_FIELDS(U, F) \
  U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec) U(inputXSize) \
  U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) \
  U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) \
  U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(arCurLength) U(aCurLength) \
  F(float, rValueBack)

#define ASCSIM_RMS_NORM_FIELDS(U, F) \
  U(bLength) U(sLength) U(hLength) U(originalHLength) F(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength) \
  U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)

#define ASCSIM_LAYER_NORM_GRAD_FIELDS(U, F) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) U(nohCalSize) U(loopNum) \
  U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) U(pdVarTensorSize) \
  U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos) U(x2TensorSize) \
  U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize) U(tmpTensor1Pos) U(tmpTensor1Size) \
  U(tmpTensor2Pos) U(tmpTensor2Size) U(lastDimValueBack) U(lastDimValueBackMulTwo)

#define ASCSIM_LAYER_NORM_GRAD_BETA_FIELDS(U, F) \
  U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength) U(oneCalSize) \
  U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) U(bshCurLength) U(bsCurLength) \
  U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos) U(resForGammaTmpTensorPos) U(reserved)

#define ASCSIM_BATCH_NORM_FIELDS(U, F) \
  U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) U(oneTmpSize) \
  U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputTailSize) U(inputTailPos) \
  U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(shCurLength) F(float, firstDimValueBack) \
  U(castHalfRepStride) U(shCurLengthBlockNum) U(castHalfOutRepStride)

#define ASCSIM_GROUP_NORM_FIELDS(U, F) \
  U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
  U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
  U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
  U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
  U(bsCurLength) F(float, factor) F(bool, smallShape)

#define ASCSIM_PAD_FIELDS(U, F) \
  U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling) U(heightFractal) \
  U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) \
  U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail) U(widthFractalTailAlingned) U(brcbTiling) \
  U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes) U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail) \
  U(brcbFractalTailRepeatTimes) U(brcbFractalTailRepeatTimesTail) U(reserved)

#define ASCSIM_UNPAD_FIELDS(U, F) \
  U(srcHeight) U(srcWidth) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) \
  U(widthFractal) U(widthFractalTail)

#define ASCSIM_TOP_K_FIELDS(U, F) \
  F(int32_t, tmpLocalSize) F(int32_t, allDataSize) F(int32_t, innerDataSize) U(sortRepeat) F(int32_t, mrgSortRepeat) \
  F(int32_t, kAlignFourBytes) F(int32_t, kAlignTwoBytes) F(int32_t, maskOffset) F(int32_t, maskVreducev2FourBytes) \
  F(int32_t, maskVreducev2TwoBytes) F(int32_t, mrgSortSrc1offset) F(int32_t, mrgSortSrc2offset) \
  F(int32_t, mrgSortSrc3offset) F(int32_t, mrgSortTwoQueueSrc1Offset) F(int32_t, mrgFourQueueTailPara1) \
  F(int32_t, mrgFourQueueTailPara2) F(int32_t, srcIndexOffset) U(copyUbToUbBlockCount) \
  F(int32_t, topkMrgSrc1MaskSizeOffset) F(int32_t, topkNSmallSrcIndexOffset) U(vreduceValMask0) U(vreduceValMask1) \
  U(vreduceIdxMask0) U(vreduceIdxMask1) F(uint16_t, vreducehalfValMask0) F(uint16_t, vreducehalfValMask1) \
  F(uint16_t, vreducehalfValMask2) F(uint16_t, vreducehalfValMask3) F(uint16_t, vreducehalfValMask4) \
  F(uint16_t, vreducehalfValMask5) F(uint16_t, vreducehalfValMask6) F(uint16_t, vreducehalfValMask7)

#define ASCSIM_TRANSPOSE_FIELDS(U, F) \
  U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8) U(param9) U(param10) \
  U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) U(param17)

#define ASCSIM_EACH_TILING_STRUCT(EACH) \
  EACH(SoftMaxTiling, ASCSIM_SOFTMAX_FIELDS) EACH(LogSoftMaxTiling, ASCSIM_SOFTMAX_FIELDS) \
  EACH(LayerNormTiling, ASCSIM_LAYER_NORM_FIELDS) EACH(DeepNormTiling, ASCSIM_LAYER_NORM_FIELDS) \
  EACH(LayerNormSeparateTiling, ASCSIM_SEPARATE_LAYER_NORM_FIELDS) EACH(RmsNormTiling, ASCSIM_RMS_NORM_FIELDS) \
  EACH(LayerNormGradTiling, ASCSIM_LAYER_NORM_GRAD_FIELDS) \
  EACH(LayerNormGradBetaTiling, ASCSIM_LAYER_NORM_GRAD_BETA_FIELDS) EACH(PadTiling, ASCSIM_PAD_FIELDS) \
  EACH(UnPadTiling, ASCSIM_UNPAD_FIELDS) EACH(TopkTiling, ASCSIM_TOP_K_FIELDS) \
  EACH(ConfusionTransposeTiling, ASCSIM_TRANSPOSE_FIELDS) EACH(BatchNormTiling, ASCSIM_BATCH_NORM_FIELDS) \
  EACH(GroupNormTiling, ASCSIM_GROUP_NORM_FIELDS)
// clang-format on

#define ASCSIM_FIELD(Type, name) Type name{};
#define ASCSIM_UNSIGNED_FIELD(name) uint32_t name = 0;
#define ASCSIM_STRUCT(Name, FIELDS)             \
  struct Name {                                 \
    FIELDS(ASCSIM_UNSIGNED_FIELD, ASCSIM_FIELD) \
  };

namespace AscendC::tiling {
ASCSIM_EACH_TILING_STRUCT(ASCSIM_STRUCT)
}

#undef ASCSIM_FIELD
#undef ASCSIM_UNSIGNED_FIELD
#undef ASCSIM_STRUCT

// The vendor makes these global too. Those of DeepNorm, BatchNorm and GroupNorm are borrowed where they are missed,
// because many sources define structs of their names.
// NOLINTBEGIN(misc-unused-using-decls)
using AscendC::tiling::ConfusionTransposeTiling;
using AscendC::tiling::LayerNormGradBetaTiling;
using AscendC::tiling::LayerNormGradTiling;
using AscendC::tiling::LayerNormSeparateTiling;
using AscendC::tiling::LayerNormTiling;
using AscendC::tiling::LogSoftMaxTiling;
using AscendC::tiling::PadTiling;
using AscendC::tiling::RmsNormTiling;
using AscendC::tiling::SoftMaxTiling;
using AscendC::tiling::TopkTiling;
using AscendC::tiling::UnPadTiling;
// NOLINTEND(misc-unused-using-decls)
