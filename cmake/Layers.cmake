# Compiles the sources of each folder as one unit. Most of a unit's time goes into the library headers that they share.
function(ascsim_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ASCSIM_UNITY} UNITY_BUILD_MODE GROUP)
  if(ASCSIM_UNITY)
    # g++ takes an included source for a header, and so objects to its anonymous namespace.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The library of the current folder; further arguments are what it links. Which folder may include which is in
# docs/architecture.md, and tests/layers holds the sources to that.
#
# It is object files, not an archive: kernels bind at load time to symbols that nothing in ascsim refers to.
function(ascsim_layer target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} OBJECT ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${ARGN})
  # These keep the hooks and the calls between layers as quick in a shared library as in an executable. So no
  # layer may use std::call_once or std::future: with libstdc++'s own thread-local variables, dlopen can then fail.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)
  # CMake would link only the objects of the layers that a target names itself.
  set(is_executable $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
  set(is_library $<STREQUAL:$<TARGET_PROPERTY:NAME>,ascsim_library>)
  set(has_them $<BOOL:$<TARGET_PROPERTY:ASCSIM_LINKS_LIBRARY>>)
  target_sources(${target} INTERFACE
                 $<$<OR:${is_library},$<AND:${is_executable},$<NOT:${has_them}>>>:$<TARGET_OBJECTS:${target}>>)
  ascsim_unite(${target} ${sources})
endfunction()

# For an executable that uses libascsim.so, where a test suite would take the objects of its layers.
function(ascsim_link_library target)
  target_link_libraries(${target} PRIVATE ascsim_library)
  set_target_properties(${target} PROPERTIES ASCSIM_LINKS_LIBRARY ON)
endfunction()

# Puts Ascend C sources into compile_commands.json without building them.
function(ascsim_describe_kernels target)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  # In this order, since the forwarding headers have a kernel_operator.h too.
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/sdk/kernel
                                               ${PROJECT_BINARY_DIR}/share/ascsim/vendor)
  target_compile_definitions(${target} PRIVATE __NPU_ARCH__=3510 __CCE_AICORE__=310)
endfunction()

# The same for an operator's host code.
function(ascsim_describe_host_code target)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/share/ascsim/toolkit/names
                                               $<TARGET_PROPERTY:ascsim_toolkit,INCLUDE_DIRECTORIES>)
endfunction()

# For code on a simulation's hot path. Left alone, g++ clears and copies small structs with string instructions, which
# take longer to start than the whole job should.
function(ascsim_optimise_small_copies target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(strategy vector_loop:512:noalign,libcall:-1:noalign)
    target_compile_options(${target} PRIVATE -mmemset-strategy=${strategy} -mmemcpy-strategy=${strategy})
  endif()
endfunction()

# For code that is off a simulation's hot path: a user's first build waits on it longer than any run does.
function(ascsim_optimise_lightly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()
