# A project for the vendor's toolkit, in the style of the ASC language. Nothing in it names ascsim.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(scale LANGUAGES ASC CXX)

option(DROP_FLAG "Leave a flag out of the kernel, to see the test fail" OFF)

add_executable(demo demo.asc)
target_compile_definitions(demo PRIVATE $<$<BOOL:${DROP_FLAG}>:DROP_FLAG>)

enable_testing()
add_test(NAME demo COMMAND demo)
