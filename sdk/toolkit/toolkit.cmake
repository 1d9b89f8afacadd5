# Our stand-in for the host side of the vendor's toolkit. It is compiled when a user's operator is, not by this build.
set(toolkit ${PROJECT_BINARY_DIR}/share/ascsim/toolkit)
file(MAKE_DIRECTORY ${toolkit})
file(CREATE_LINK ${CMAKE_CURRENT_LIST_DIR}/include ${toolkit}/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_LIST_DIR}/runtime ${toolkit}/runtime SYMBOLIC)

# Makes each of the further arguments a header that includes `header`. The vendor's build puts some of their folders on
# the include path too, so a name also counts without those.
function(ascsim_toolkit_names header)
  foreach(name IN LISTS ARGN)
    string(REGEX REPLACE "^(exe_graph|tiling|ascendc/host_api)/" "" short ${name})
    foreach(spelling ${name} ${short} external/${name})
      file(CONFIGURE OUTPUT ${toolkit}/names/${spelling}.h CONTENT "#pragma once\n#include <${header}>\n")
    endforeach()
  endforeach()
endfunction()

set(contexts
    base_type compute_node_info continuous_vector expand_dims_type extended_kernel_context infer_datatype_context
    infer_shape_context infer_shape_range_context kernel_context kernel_run_context range runtime_attrs runtime_tensor
    shape storage_format storage_shape stride tensor tensor_data tiling_context tiling_data tiling_parse_context)
list(TRANSFORM contexts PREPEND exe_graph/runtime/)
ascsim_toolkit_names(ascsim/toolkit/contexts.h ${contexts})
ascsim_toolkit_names(
  ascsim/toolkit/graph_engine.h
  graph/ascend_string graph/compiler_def graph/error_codes graph/ge_error_codes graph/graph graph/operator
  graph/utils/type_utils ge_common/ge_api_error_codes ge_common/api_error_codes register/register_types
  utils/extern_math_util)
ascsim_toolkit_names(ascsim/toolkit/prototypes.h graph/operator_reg)
ascsim_toolkit_names(ascsim/toolkit/c_types.h graph/c_types)
ascsim_toolkit_names(ascsim/toolkit/registration.h register/op_impl_registry register/op_impl_kernel_registry
                     register/device_op_impl_registry)
ascsim_toolkit_names(ascsim/toolkit/op_def.h register/op_def register/op_def_registry register/op_def_factory
                     register/op_config_registry register/op_check_register)
ascsim_toolkit_names(ascsim/toolkit/platform_infos.h platform/platform_ascendc platform/platform_info
                     platform/platform_info_def platform/platform_infos_def platform/soc_spec
                     utils/tiling/platform/platform_ascendc)
ascsim_toolkit_names(ascsim/toolkit/logging.h base/err_msg base/dlog_pub dlog_pub slog toolchain/slog base/alog_pub
                     alog_pub base/log_types log_types)
ascsim_toolkit_names(ascsim/toolkit/template_keys.h ascendc/host_api/tiling/template_argument
                     tiling/template_argument utils/tiling/template_argument)
ascsim_toolkit_names(ascsim/toolkit/context_builder.h base/context_builder/context_holder
                     base/context_builder/op_tiling_context_builder)
ascsim_toolkit_names(tiling/tiling_api.h kernel_tiling/kernel_tiling)
foreach(name matmul_tiling matmul_tiling_base matmul_tilingdata bmm_tiling)
  ascsim_toolkit_names(ascsim/matmul_tiling/tilers.h lib/matmul/${name} adv_api/matmul/${name} tiling/matmul/${name}
                       tiling/matrix/${name})
endforeach()

# For aclnn layers alone, and last on their include path.
function(ascsim_opdev_names header)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${toolkit}/opdev_names/${name}.h CONTENT "#pragma once\n#include <ascsim/opdev/${header}>\n")
  endforeach()
endfunction()

set(opdev
    aicpu/aicpu_task bfloat16 common_types data_type_utils fast_vector format_utils fp16_t framework_op make_op_executor
    object op_arg_def op_config op_def op_dfx op_errno op_executor op_log platform shape_utils small_vector
    tensor_view_utils)
list(TRANSFORM opdev PREPEND opdev/)
set(built_in
    aclnn_kernels/cast aclnn_kernels/contiguous aclnn_kernels/reshape aclnn_kernels/slice aclnn_kernels/transpose
    level0/broadcast_to level0/concat level0/fill level0/ones_like level0/squeeze level0/tensor_move level0/unsqueeze
    level0/zero_op)
ascsim_opdev_names(opdev.h ${opdev} ${built_in} aclnn_util aclnnop/aclnn_util runtime/base runtime/context runtime/dev
                   runtime/rt)
ascsim_opdev_names(transdata.h aclnn_kernels/transdata)
ascsim_opdev_names(checks.h aclnn_kernels/common/op_error_check)

# Only so that compile_commands.json lists them.
file(GLOB toolkit_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/runtime/*.cpp)
add_library(ascsim_toolkit OBJECT EXCLUDE_FROM_ALL ${toolkit_sources})
set_target_properties(ascsim_toolkit PROPERTIES CXX_STANDARD 17)
target_include_directories(ascsim_toolkit PRIVATE ${CMAKE_CURRENT_LIST_DIR}/include ${PROJECT_SOURCE_DIR}/sdk/host
                                                  ${PROJECT_SOURCE_DIR}/sdk/kernel)
