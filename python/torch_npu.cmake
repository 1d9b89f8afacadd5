# Lays out the stand-in for torch_npu: its own files, and the headers and the library that extensions build with.
set(torch_npu ${PROJECT_BINARY_DIR}/${folder}/torch_npu)
set(torch_npu_sources ${CMAKE_CURRENT_SOURCE_DIR}/torch_npu)

file(MAKE_DIRECTORY ${torch_npu})
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${torch_npu_sources} ${torch_npu_sources}/*)
list(REMOVE_ITEM names __pycache__)
foreach(name IN LISTS names)
  file(CREATE_LINK ${torch_npu_sources}/${name} ${torch_npu}/${name} SYMBOLIC)
endforeach()

# Writes a header that leads to `target`, which is given from the package.
function(ascsim_torch_npu_header name target)
  cmake_path(GET name PARENT_PATH parent)
  file(RELATIVE_PATH to ${torch_npu}/include/${parent} ${torch_npu}/${target})
  file(CONFIGURE OUTPUT ${torch_npu}/include/${name} CONTENT "#pragma GCC system_header\n#include \"@to@\"\n" @ONLY)
endfunction()

foreach(name
        aten/NPUNativeFunctions aten/common/from_blob core/NPUBridge core/NPUStorageImpl
        core/npu/DeviceUtils core/npu/NPUCachingAllocator core/npu/NPUEvent core/npu/NPUException core/npu/NPUFormat
        core/npu/NPUFunctions core/npu/NPUGuard core/npu/NPUMacros core/npu/NPUStream
        framework/OpCommand framework/interface/EnvVariables framework/utils/CalcuOpUtil framework/utils/NpuUtils
        framework/utils/OpAdapter framework/utils/OpPreparation npu/Module)
  ascsim_torch_npu_header(torch_npu/csrc/${name}.h csrc/operators.h)
endforeach()

# torch_npu carries a copy of the runtime's headers.
set(cann_include ${PROJECT_BINARY_DIR}/share/ascsim/cann/include)
file(GLOB_RECURSE names RELATIVE ${cann_include}
     ${cann_include}/acl/*.h ${cann_include}/ascsim/acl/*.h ${cann_include}/ascsim/host_platform.h)
foreach(name IN LISTS names)
  ascsim_torch_npu_header(${name} ../../cann/include/${name})
  ascsim_torch_npu_header(third_party/acl/inc/${name} ../../cann/include/${name})
endforeach()

# The native part is built against the user's PyTorch, and an extension binds to it when it is loaded.
file(CONFIGURE OUTPUT ${torch_npu}/lib/libtorch_npu.so CONTENT "INPUT(-lascendcl)\n")

if(ASCSIM_INSTALL)
  install(DIRECTORY torch_npu DESTINATION ${folder} PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ${torch_npu}/include ${torch_npu}/lib DESTINATION ${folder}/torch_npu)
endif()

# Never built: it puts the native part in compile_commands.json, for clang-tidy.
if(ASCSIM_PYTORCH)
  file(GLOB sources CONFIGURE_DEPENDS ${torch_npu_sources}/csrc/*.cpp)
  add_library(torch_npu_lint OBJECT EXCLUDE_FROM_ALL ${sources})
  set_target_properties(torch_npu_lint PROPERTIES CXX_STANDARD 17 UNITY_BUILD ON)
  target_include_directories(torch_npu_lint SYSTEM PRIVATE ${ASCSIM_PYTORCH}/include ${PROJECT_SOURCE_DIR}/sdk/host)
endif()
