# Only the host side is built here. ascsim compiles each kernel.cpp on demand, like any user's kernel.
file(GLOB sources CONFIGURE_DEPENDS operators.cpp */host.cpp)
add_library(ascsim_kernels OBJECT ${sources})
target_include_directories(ascsim_kernels PUBLIC ${PROJECT_SOURCE_DIR})
ascsim_optimise_lightly(ascsim_kernels)
target_link_libraries(ascsim_kernels PUBLIC ascsim_headers PRIVATE fmt::fmt)

# Never built: it tells clang-tidy and editors how the kernels are compiled.
file(GLOB kernel_sources CONFIGURE_DEPENDS */kernel.cpp)
ascsim_describe_kernels(ascsim_kernel_sources ${kernel_sources})
