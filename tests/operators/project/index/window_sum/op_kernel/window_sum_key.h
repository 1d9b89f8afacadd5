#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(WindowSum, ASCENDC_TPL_BOOL_DECL(kHasWeight, 0, 1),
                      ASCENDC_TPL_UINT_DECL(kWindow, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_MIX, 1, 2, 4, 8, 16),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_FLOAT16, C_DT_BF16));
