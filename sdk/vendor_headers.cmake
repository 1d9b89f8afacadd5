# The vendor's header names that kernels include in place of kernel_operator.h. Each becomes a header that forwards
# to it, in a folder that comes last on a kernel's include path.
set(basic_api
    kernel_basic_intf kernel_vec_intf kernel_operator_intf kernel_common kernel_base_types kernel_tensor kernel_tpipe
    kernel_prof_trace_intf kernel_type kernel_struct_binary kernel_struct_brcb kernel_struct_data_copy kernel_struct_gather
    kernel_struct_proposal kernel_struct_transpose kernel_struct_unary kernel_struct_vdeq
    core_mng/roc/kernel_operator_group_barrier_intf)
foreach(family
        atomic block_sync cache common data_copy dump_tensor limits list_tensor proposal scalar set_atomic sys_var utils
        vec_binary vec_binary_scalar vec_brcb vec_cmpsel vec_createvecindex vec_duplicate vec_gather vec_gather_mask
        determine_compute_sync swap_mem vec_bilinearinterpolation vec_mulcast vec_vpadding
        vec_reduce vec_scatter vec_ternary_scalar vec_transpose vec_unary vec_vconv)
  list(APPEND basic_api kernel_operator_${family}_intf)
endforeach()
foreach(family
        intf addrreg_intf common_intf copy_intf datacopy_intf gather_mask_intf histograms_intf maskreg_intf membar_intf pack_intf
        struct_intf utils vec_arange_intf vec_binary_intf vec_binary_scalar_intf vec_cmpsel_intf vec_duplicate_intf
        vec_fused_intf vec_reduce_intf vec_ternary_scalar_intf vec_unary_intf vec_vconv_intf)
  list(APPEND basic_api reg_compute/kernel_reg_compute_${family})
endforeach()
set(standard_library std/algorithm std/cmath std/tuple std/type_traits std/utility)
set(simt_api
    asc_simt asc_fp8 asc_fp16 asc_bf16 common_functions device_functions device_atomic_functions device_sync_functions
    device_types device_warp_functions math_constants math_functions vector_functions cpp/kernel_simt_intf
    cpp/kernel_simt_utils)
foreach(family atomic bessel cast cmp common math print transcendental warp_level)
  list(APPEND simt_api cpp/kernel_simt_${family}_intf)
endforeach()

list(TRANSFORM simt_api PREPEND simt_api/)
list(TRANSFORM basic_api PREPEND basic_api/ OUTPUT_VARIABLE basic_api_by_folder)
list(TRANSFORM standard_library PREPEND lib/ OUTPUT_VARIABLE standard_library_as_installed)
list(TRANSFORM standard_library PREPEND utils/ OUTPUT_VARIABLE standard_library_by_folder)

# Makes each of the further arguments a header that includes `header`. Names that can only be the toolkit's also go in a
# folder that comes before a user's, which may hold the toolkit for the sake of a library in it. Such libraries
# also name the public headers from the top of the toolkit, with `include/` in front.
function(ascsim_forward_headers header)
  foreach(name IN LISTS ARGN)
    set(places ${name})
    if(name MATCHES "^((adv|basic|c|simt)_api|utils/(std|base|debug))/")
      list(APPEND places first/${name} first/include/${name})
    elseif(name MATCHES "^(impl|include)/utils/")
      list(APPEND places first/${name})
    endif()
    foreach(place IN LISTS places)
      file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/share/ascsim/vendor/${place}.h
           CONTENT "#pragma once\n#include <${header}>\n")
    endforeach()
  endforeach()
endfunction()

ascsim_forward_headers(
  kernel_operator.h
  ${basic_api} ${basic_api_by_folder} ${standard_library} ${standard_library_by_folder}
  ${standard_library_as_installed} ${simt_api}
  version/asc_devkit_version stub_def stub_fun kernel_event kernel_log kernel_macros kernel_utils micro_api/kernel_micro_intf
  utils/base/sys_constants utils/base/sys_macros utils/common_types
  utils/debug/asc_assert utils/debug/asc_dump utils/debug/asc_printf utils/debug/asc_time
  kernel_operator graph/c_types platform/platform_info utils/init_global_memory adv_api/utils/init_global_memory
  impl/dav_c220/kernel_operator_reg_others_impl)
foreach(part
        algorithm/max algorithm/min cmath/abs cmath/ceil_align cmath/ceil_division cmath/divide cmath/sqrt
        type_traits/enable_if type_traits/integral_constant type_traits/is_const type_traits/is_integral)
  ascsim_forward_headers(kernel_operator.h impl/utils/std/${part})
endforeach()
ascsim_forward_headers(kernel_operator.h impl/utils/common_types include/utils/common_types)
ascsim_forward_headers(c_api/asc_simd.h first/include/c_api/asc_simd)
ascsim_forward_headers(ascsim/dialect/without_type_ids.h kernel_tiling/kernel_tiling kernel_fp16)
foreach(part
        atomic/atomic cache_ctrl/cache_ctrl cube_compute/cube_compute cube_datamove/cube_datamove misc/misc
        reg_compute/reg_convert reg_compute/reg_load reg_compute/reg_store reg_compute/reg_vector
        scalar_compute/scalar_compute sync/sync sys_var/sys_var utils/enum utils/union utils_intf
        vector_compute/vector_compute vector_datamove/vector_datamove)
  ascsim_forward_headers(c_api/asc_simd.h c_api/${part})
endforeach()
ascsim_forward_headers(ascsim/simt/cooperative_groups.h simt_api/cooperative_groups)
ascsim_forward_headers(
  ascsim/dialect/template_keys.h
  ascendc/host_api/tiling/template_argument tiling/template_argument utils/tiling/template_argument)
ascsim_forward_headers(
  ascsim/dialect/cube.h
  kernel_cube_intf basic_api/kernel_cube_intf
  kernel_operator_mm_intf basic_api/kernel_operator_mm_intf kernel_operator_fixpipe_intf
  basic_api/kernel_operator_fixpipe_intf kernel_struct_mm kernel_struct_fixpipe basic_api/kernel_struct_mm
  basic_api/kernel_struct_fixpipe)
ascsim_forward_headers(ascsim/dialect/matmul.h lib/matmul_intf adv_api/matmul_intf)
foreach(name matmul matmul_intf matmul_client matmul_config tiling constant_tiling)
  ascsim_forward_headers(ascsim/dialect/matmul.h lib/matmul/${name} lib/matrix/matmul/${name} adv_api/matmul/${name}
                         matmul/${name})
endforeach()

# For the host code of programs.
foreach(name fp16_t bfloat16)
  ascsim_forward_headers(ascsim/host_floats.h programs/opdev/${name} programs/aclnn/opdev/${name})
endforeach()
ascsim_forward_headers(acl/acl.h acl/acl_base acl/acl_base_rt acl/acl_rt acl/acl_rt_api acl/error_codes/rt_error_codes)
ascsim_forward_headers(tiling/platform/platform_ascendc.h programs/platform/platform_ascendc
                       programs/utils/tiling/platform/platform_ascendc)
foreach(name matmul_tiling matmul_tiling_base matmul_tilingdata bmm_tiling)
  ascsim_forward_headers(ascsim/matmul_tiling/tilers.h lib/matmul/${name} lib/matrix/matmul/${name} adv_api/matmul/${name}
                         tiling/matmul/${name} tiling/matrix/${name})
endforeach()
ascsim_forward_headers(ascsim/program_log.h programs/toolchain/slog programs/slog programs/base/dlog_pub
                       programs/dlog_pub)
