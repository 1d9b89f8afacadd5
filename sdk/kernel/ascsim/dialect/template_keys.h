// The tiling keys of a template kernel. The source rewrite reads both lists, inner macros and all, and removes them.
#pragma once

#include "ascsim/dialect/template_key_constants.h"
#include "kernel_operator.h"

#define ASCENDC_TPL_KERNEL

#define ASCENDC_TPL_ARGS_DECL(name, ...) __ascsim_key_fields__(__VA_ARGS__)
#define ASCENDC_TPL_SEL(...) __ascsim_key_selections__(__VA_ARGS__)
