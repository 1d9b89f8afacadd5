// The 950's parameter classes that pack their fields as the instruction has them.
#pragma once

#include "ascsim/cube/demand.h"
#include "ascsim/cube/loads.h"
#include "ascsim/cube/products.h"

#define ASCSIM_BIT_FIELD(Name, Type, word, first, bits)                                       \
  void Set##Name(Type value) {                                                                \
    constexpr uint64_t kMask = (UINT64_MAX >> (64 - (bits))) << (first);                      \
    words_[word] = (words_[word] & ~kMask) | (static_cast<uint64_t>(value) << (first)&kMask); \
  }                                                                                           \
  Type Get##Name() const { return static_cast<Type>(words_[word] >> (first)&UINT64_MAX >> (64 - (bits))); }

ASCSIM_FOR_BIT_MODES namespace AscendC {
  class Load2DBitModeParam {
   public:
    Load2DBitModeParam() {}
    Load2DBitModeParam(const LoadData2DParamsV2& p) {
      SetMStartPosition(p.mStartPosition);
      SetKStartPosition(p.kStartPosition);
      SetMStep(p.mStep);
      SetKStep(p.kStep);
      SetSrcStride(p.srcStride);
      SetDstStride(p.dstStride);
      SetIfTranspose(p.ifTranspose);
    }

    ASCSIM_BIT_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_BIT_FIELD(MStartPosition, uint32_t, 0, 0, 16)
    ASCSIM_BIT_FIELD(KStartPosition, uint32_t, 0, 16, 16)
    ASCSIM_BIT_FIELD(MStep, uint16_t, 0, 32, 8)
    ASCSIM_BIT_FIELD(KStep, uint16_t, 0, 40, 8)
    ASCSIM_BIT_FIELD(Config1, uint64_t, 1, 0, 64)
    ASCSIM_BIT_FIELD(SrcStride, int32_t, 1, 0, 16)
    ASCSIM_BIT_FIELD(DstStride, uint16_t, 1, 16, 16)
    ASCSIM_BIT_FIELD(IfTranspose, bool, 2, 0, 1)

   private:
    uint64_t words_[3] = {};
  };

  class Load3DBitModeParam {
   public:
    Load3DBitModeParam() {}
    template <class T>
    Load3DBitModeParam(const LoadData3DParamsV2<T>& p) {
      SetKExtension(p.kExtension);
      SetMExtension(p.mExtension);
      SetKStartPt(p.kStartPt);
      SetMStartPt(p.mStartPt);
      SetStrideW(p.strideW);
      SetStrideH(p.strideH);
      SetFilterW(p.filterW);
      SetFilterH(p.filterH);
      SetDilationFilterW(p.dilationFilterW);
      SetDilationFilterH(p.dilationFilterH);
      SetFilterSizeW(p.filterSizeW);
      SetFilterSizeH(p.filterSizeH);
      SetTranspose(p.enTranspose);
      SetFMatrixCtrl(p.fMatrixCtrl);
      SetChannelSize(p.channelSize);
    }

    ASCSIM_BIT_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_BIT_FIELD(KExtension, uint16_t, 0, 0, 16)
    ASCSIM_BIT_FIELD(MExtension, uint16_t, 0, 16, 16)
    ASCSIM_BIT_FIELD(KStartPt, uint16_t, 0, 32, 16)
    ASCSIM_BIT_FIELD(MStartPt, uint16_t, 0, 48, 16)
    ASCSIM_BIT_FIELD(Config1, uint64_t, 1, 0, 64)
    ASCSIM_BIT_FIELD(StrideW, uint8_t, 1, 0, 6)
    ASCSIM_BIT_FIELD(StrideH, uint8_t, 1, 6, 6)
    ASCSIM_BIT_FIELD(FilterW, uint8_t, 1, 12, 8)
    ASCSIM_BIT_FIELD(FilterH, uint8_t, 1, 20, 8)
    ASCSIM_BIT_FIELD(DilationFilterW, uint8_t, 1, 28, 8)
    ASCSIM_BIT_FIELD(DilationFilterH, uint8_t, 1, 36, 8)
    ASCSIM_BIT_FIELD(FilterSizeW, bool, 1, 44, 1)
    ASCSIM_BIT_FIELD(FilterSizeH, bool, 1, 45, 1)
    ASCSIM_BIT_FIELD(Transpose, bool, 1, 46, 1)
    ASCSIM_BIT_FIELD(FMatrixCtrl, bool, 1, 47, 1)
    ASCSIM_BIT_FIELD(ChannelSize, uint16_t, 1, 48, 16)

   private:
    uint64_t words_[2] = {};
  };

  class SetFMatrixBitModeParams {
   public:
    SetFMatrixBitModeParams() {}
    template <class T>
    SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& p)
        : words_{ascsim::cube::image_register(p.l1H, p.l1W, p.padList)} {}

    ASCSIM_BIT_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_BIT_FIELD(L1W, uint16_t, 0, 0, 16)
    ASCSIM_BIT_FIELD(L1H, uint16_t, 0, 16, 16)
    void SetPadList(const uint8_t padding[4]) { SetConfig0(ascsim::cube::image_register(GetL1H(), GetL1W(), padding)); }

   private:
    uint64_t words_[1] = {};
  };

  class MmadBitModeParams {
   public:
    MmadBitModeParams() {}
    MmadBitModeParams(const MmadParams& p) {
      SetM(p.m);
      SetK(p.k);
      SetN(p.n);
      SetUnitFlag(p.unitFlag);
      SetDisableGemv(p.disableGemv);
      SetCmatrixSource(p.cmatrixSource);
      SetCmatrixInitVal(p.cmatrixInitVal);
    }

    ASCSIM_BIT_FIELD(Config0, uint64_t, 0, 0, 64)
    ASCSIM_BIT_FIELD(M, uint16_t, 0, 0, 12)
    ASCSIM_BIT_FIELD(K, uint16_t, 0, 12, 12)
    ASCSIM_BIT_FIELD(N, uint16_t, 0, 24, 12)
    ASCSIM_BIT_FIELD(UnitFlag, uint8_t, 0, 55, 2)
    ASCSIM_BIT_FIELD(DisableGemv, bool, 0, 61, 1)
    ASCSIM_BIT_FIELD(CmatrixSource, bool, 0, 62, 1)
    ASCSIM_BIT_FIELD(CmatrixInitVal, bool, 0, 63, 1)

    MmadParams unpacked() const {
      MmadParams params(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
      params.disableGemv = GetDisableGemv();
      return params;
    }

   private:
    uint64_t words_[1] = {};
  };

#undef ASCSIM_BIT_FIELD

  template <TPosition, TPosition, class T>
  ASCSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& p) {
    ascsim::cube::load_window(ascsim::cube::ends("LoadData", dst, src),
                              {p.GetMStartPosition(), p.GetKStartPosition(), p.GetMStep(), p.GetKStep(),
                               static_cast<int16_t>(p.GetSrcStride()), p.GetDstStride(), p.GetIfTranspose()});
  }

  template <TPosition, TPosition, class T>
  ASCSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& p) {
    ascsim::cube::load_image(
        ascsim::cube::ends("LoadData", dst, src),
        {p.GetKExtension(), p.GetMExtension(), p.GetKStartPt(), p.GetMStartPt(), p.GetStrideW(), p.GetStrideH(),
         p.GetFilterW() + 256U * p.GetFilterSizeW(), p.GetFilterH() + 256U * p.GetFilterSizeH(), p.GetDilationFilterW(),
         p.GetDilationFilterH(), p.GetChannelSize(), p.GetTranspose(), p.GetFMatrixCtrl()});
  }

  ASCSIM_API void SetFmatrix(const SetFMatrixBitModeParams& params, FmatrixMode mode) {
    using ascsim::cube::Register;
    ascsim::cube::set_register("SetFmatrix",
                               mode == FmatrixMode::FMATRIX_LEFT ? Register::LeftImage : Register::RightImage,
                               params.GetConfig0());
  }

// With a bias, C never starts from zero.
#define ASCSIM_PACKED_PRODUCT_API(Name)                                                                    \
  template <class T, class U, class S>                                                                     \
  ASCSIM_API void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,          \
                       const MmadBitModeParams& params) {                                                  \
    Name(c, a, b, params.unpacked());                                                                      \
  }                                                                                                        \
  template <class T, class U, class S, class V>                                                            \
  ASCSIM_API void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,          \
                       const LocalTensor<V>& bias, MmadBitModeParams params) {                             \
    params.SetCmatrixInitVal(false);                                                                       \
    params.GetCmatrixSource() ? Name(c, a, b, bias, params.unpacked()) : Name(c, a, b, params.unpacked()); \
  }
  ASCSIM_PACKED_PRODUCT_API(Mmad)
  ASCSIM_PACKED_PRODUCT_API(MmadMx)
#undef ASCSIM_PACKED_PRODUCT_API

}  // namespace AscendC
