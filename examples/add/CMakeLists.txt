cmake_minimum_required(VERSION 3.22)
project(add_kernel LANGUAGES NONE)

option(DROP_FLAG "Leave a flag out of the kernel, to see the tests fail" OFF)
set(ASCSIM_REPOSITORY "" CACHE STRING "A git URL to build ascsim from; if empty, the installed ascsim is used")
set(ASCSIM_REF main CACHE STRING "The commit, tag or branch of ASCSIM_REPOSITORY")

if(ASCSIM_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(ascsim GIT_REPOSITORY ${ASCSIM_REPOSITORY} GIT_TAG ${ASCSIM_REF})
  FetchContent_MakeAvailable(ascsim)
else()
  find_package(ascsim 0.1 REQUIRED)
endif()

if(DROP_FLAG)
  set(defines DROP_FLAG)
endif()

enable_testing()
ascsim_add_tests(add CASES cases CHIPS 910b 950 DEFINES ${defines} OPTIONS --werror)
