// The tiling keys of a template kernel. The source rewrite reads both lists, inner macros and all, and removes them.
#pragma once

#include "kernel_operator.h"

#define ASCENDC_TPL_KERNEL

#define ASCENDC_TPL_ARGS_DECL(name, ...) __ascsim_key_fields__(__VA_ARGS__)
#define ASCENDC_TPL_SEL(...) __ascsim_key_selections__(__VA_ARGS__)

// Widths of unsigned fields.
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

// How their values are listed.
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// Kernel types.
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
