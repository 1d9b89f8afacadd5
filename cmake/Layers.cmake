# Lets `target` and its users include the headers under `folder`, by their path from the project's root. The root
# itself is never on the include path, so an include that crosses the layering fails to compile.
function(ascsim_expose target scope folder)
  set(root ${PROJECT_BINARY_DIR}/layers/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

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

# The library of the current folder. Object files, not an archive: kernels bind at load time to symbols that
# nothing in the executable refers to. Further arguments are sources to leave out.
function(ascsim_layer target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${ARGN})
  add_library(${target} OBJECT ${sources})
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
  ascsim_expose(${target} PUBLIC ${folder})
  ascsim_unite(${target} ${sources})
endfunction()

# Puts Ascend C sources into compile_commands.json without building them.
function(ascsim_describe_kernels target)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  # In this order, since the forwarding headers have a kernel_operator.h too.
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/sim/include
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

# For folders whose code runs a few times in a run. It halves their share of the first build that `./dev` makes.
function(ascsim_leave_unoptimised target)
  foreach(folder IN LISTS ARGN)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${folder}_cxx.cxx
                                PROPERTIES COMPILE_OPTIONS -O0)
  endforeach()
endfunction()
