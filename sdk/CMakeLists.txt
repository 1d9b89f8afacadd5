# What a user's kernel may include.
add_library(ascsim_headers INTERFACE)
target_include_directories(ascsim_headers INTERFACE kernel)

include(vendor_headers.cmake)
include(high_level_headers.cmake)
include(toolkit/toolkit.cmake)

# The library finds these from its own place, in the build tree as in an installation.
set(resources ${PROJECT_BINARY_DIR}/share/ascsim)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/kernel ${resources}/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/host ${resources}/host SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/scripts ${resources}/python SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernels ${resources}/kernels SYMBOLIC)

include(cann/cann.cmake)
