# The component `bundle` installs the libraries that ascsim needs into lib/ascsim, with their licence notices. They
# must be Debian's or Ubuntu's.
option(ASCSIM_BUNDLE "Make the component `bundle` part of every installation" OFF)
if(NOT ASCSIM_BUNDLE)
  set(only_on_request EXCLUDE_FROM_ALL)
endif()

# Unlike a RUNPATH, an RPATH also serves the libraries' own needs, and LD_LIBRARY_PATH does not override it.
target_link_options(ascsim_library PRIVATE LINKER:--disable-new-dtags)
target_link_options(ascsim PRIVATE LINKER:--disable-new-dtags)
set_property(TARGET ascsim_library APPEND PROPERTY INSTALL_RPATH $ORIGIN/ascsim)
set_property(TARGET ascsim APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib/ascsim)

install(CODE "
  set(binaries [[$<TARGET_FILE:ascsim>;$<TARGET_FILE:ascsim_library>]])
  set(root [[${CMAKE_SYSROOT}]])
  set(triple [[${CMAKE_LIBRARY_ARCHITECTURE}]])
  set(readelf [[${CMAKE_READELF}]])
  include([[${CMAKE_CURRENT_LIST_DIR}/InstallLibraries.cmake]])"
        COMPONENT bundle ${only_on_request})
