# What older projects include after project(). SOC_VERSION names their chip.
include("${CMAKE_CURRENT_LIST_DIR}/ASCConfig.cmake")

if(NOT DEFINED RUN_MODE)
  set(RUN_MODE npu)
endif()
if(NOT RUN_MODE MATCHES "^(npu|sim|cpu)$")
  message(FATAL_ERROR "RUN_MODE is `${RUN_MODE}`; the modes are npu, sim and cpu")
endif()
enable_language(ASC)

set(ASCSIM_OLDER_PROJECT TRUE)
set(ASCSIM_OLDER_OPTIONS "")
if(SOC_VERSION)
  list(APPEND ASCSIM_OLDER_OPTIONS "$<$<COMPILE_LANGUAGE:ASC>:--npu-soc=${SOC_VERSION}>")
endif()
# As the vendor's build of such a project does for this family.
if(SOC_VERSION MATCHES "950|910_95")
  list(APPEND ASCSIM_OLDER_OPTIONS "$<$<COMPILE_LANGUAGE:ASC>:--cce-no-dcache-flush>")
endif()

# Programs link this for the options of the host's compiler.
if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE)
  target_compile_features(host_intf_pub INTERFACE cxx_std_17)
  target_compile_options(host_intf_pub INTERFACE -fPIC)
  target_include_directories(host_intf_pub INTERFACE "${ASCSIM_TOOLKIT}/include")
  target_link_directories(host_intf_pub INTERFACE "${ASCSIM_TOOLKIT}/lib64")
endif()
