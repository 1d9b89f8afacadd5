# Lays out share/ascsim/cann, which stands in for an installation of the vendor's toolkit. It holds no links and no
# absolute paths, so it can be packed in any way and moved.
set(cann ${PROJECT_BINARY_DIR}/share/ascsim/cann)
set(cann_sources ${CMAKE_CURRENT_LIST_DIR})
set(cann_platform ${CMAKE_SYSTEM_PROCESSOR}-linux)

# Writes `path` in the toolkit. In `content`, @to@ is the way from there to `target`, which is given from share/ascsim.
function(ascsim_cann_file path target content)
  cmake_path(GET path PARENT_PATH folder)
  file(RELATIVE_PATH to /prefix/share/ascsim/cann/${folder} /prefix/share/ascsim/${target})
  file(CONFIGURE OUTPUT ${cann}/${path} CONTENT "${content}" @ONLY)
endfunction()

# The build tree gets the shape of an installation.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin ${cann}/opp/vendors)
file(CREATE_LINK ../ascsim ${PROJECT_BINARY_DIR}/bin/ascsim SYMBOLIC)

function(ascsim_cann_command path command)
  ascsim_cann_file(${path} ../../bin/ascsim [[#!/bin/sh
exec "$(dirname "$(readlink -f "$0")")/@to@" @command@ "$@"
]])
  file(CHMOD ${cann}/${path} PERMISSIONS
       OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()
foreach(folder bin compiler/ccec_compiler/bin tools/bisheng_compiler/bin ${cann_platform}/ccec_compiler/bin)
  ascsim_cann_command(${folder}/bisheng compiler)
  ascsim_cann_command(${folder}/ccec compiler)
endforeach()
ascsim_cann_command(bin/msopprof msopprof)
ascsim_cann_command(bin/mssanitizer mssanitizer)
foreach(script set_env.sh bin/setenv.bash)
  ascsim_cann_file(${script} ../../bin/ascsim [[# For bash or zsh to source.
eval "$("$(dirname "$(readlink -f "${BASH_SOURCE:-$0}")")/@to@" env)"
]])
endforeach()
ascsim_cann_file(${cann_platform}/ascend_toolkit_install.info . "package_name=Ascend-cann-toolkit\nversion=9.1.0\n")

# Each library is a linker script that names the simulator.
set(cann_libraries
    acl_rt acl_rtc alog ascend_dump ascend_hal ascendalog ascendc_acl_stub ascendc_runtime ascendcl c_sec cpudebug
    cpudebug_cceprint cpudebug_npuchk cpudebug_stubreg error_manager exe_graph ge_common_base graph graph_base mmpa
    msprofiler nnopbase npu_drv npu_drv_camodel opapi opapi_math opapi_nn pem_davinci platform profapi register rt2_registry
    runtime runtime_camodel slog tiling_api unified_dlog)
list(TRANSFORM cann_libraries REPLACE "(.+)" "lib\\1.so")
foreach(folder lib64 runtime/lib64 acllib/lib64 ${cann_platform}/lib64)
  foreach(name IN LISTS cann_libraries ITEMS libascendc_runtime.a libtiling_api.a)
    ascsim_cann_file(${folder}/${name} ../../lib/libascsim.so "INPUT(@to@)\n")
  endforeach()
endforeach()

# For the host's compiler, one folder has every header. Of two with one name, the earlier here is taken. As
# system headers they raise no warning, whatever the project's flags and standard.
set(cann_headers "")
foreach(folder host vendor/programs toolkit/names toolkit/include include vendor)
  file(REAL_PATH ${PROJECT_BINARY_DIR}/share/ascsim/${folder} real_folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${real_folder} ${real_folder}/*.h)
  if(folder STREQUAL "vendor")
    # The others are for kernels alone.
    list(FILTER names INCLUDE REGEX "^(acl|aclnn|aclnnop|runtime|tiling|kernel_tiling|version)/|^adv_api/.*tiling_api|matmul.*tiling")
  endif()
  if(cann_headers)
    list(REMOVE_ITEM names ${cann_headers})
  endif()
  list(APPEND cann_headers ${names})
  foreach(name IN LISTS names)
    set(places include ${cann_platform}/include)
    if(name MATCHES "^(acl/|ascsim/acl/|ascsim/host_platform)")
      list(APPEND places runtime/include acllib/include)
    endif()
    foreach(place IN LISTS places)
      ascsim_cann_file(${place}/${name} ${folder}/${name} "#pragma GCC system_header\n#include \"@to@\"\n")
    endforeach()
  endforeach()
endforeach()

foreach(name acl/acl_mdl.h acl/acl_op.h ge/ge_api.h)
  ascsim_cann_file(include/${name} . "#error \"ascsim does not model the graph engine or its models\"\n")
endforeach()

file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${cann_sources} ${cann_sources}/cmake/*)
foreach(name IN LISTS names)
  configure_file(${cann_sources}/${name} ${cann}/${name} COPYONLY)
endforeach()

# The other places in which projects look for those files.
function(ascsim_cann_cmake_file name)
  foreach(path IN LISTS ARGN)
    ascsim_cann_file(${path} cann/cmake/${name} [[include("${CMAKE_CURRENT_LIST_DIR}/@to@")
]])
  endforeach()
endfunction()
foreach(folder compiler tools ${cann_platform})
  set(folder ${folder}/tikcpp/ascendc_kernel_cmake)
  ascsim_cann_cmake_file(ascendc.cmake ${folder}/ascendc.cmake)
  ascsim_cann_cmake_file(ASCConfig.cmake ${folder}/ASCConfig.cmake ${folder}/asc_modules/FindASC.cmake
                         ${folder}/ASC_CMake/FindASC.cmake)
endforeach()
ascsim_cann_cmake_file(ASCConfig.cmake lib64/cmake/ASCConfig.cmake)
ascsim_cann_cmake_file(tikicpulibConfig.cmake tools/tikicpulib/lib/cmake/tikicpulibConfig.cmake)
