# Each folder holds what a release stored, and a script that opens it all. Never change one; add another beside it.
file(GLOB checks CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */check.sh)
foreach(check IN LISTS checks)
  cmake_path(GET check PARENT_PATH release)
  # In a copy, since a failing case leaves files in the working folder.
  add_test(NAME Released.${release}
           COMMAND sh -c [[rm -rf "$1" && cp -R "$0" "$1" && exec bash "$1/check.sh" "$2"]]
                   ${CMAKE_CURRENT_SOURCE_DIR}/${release} ${CMAKE_CURRENT_BINARY_DIR}/${release} $<TARGET_FILE:ascsim>)
  set_tests_properties(Released.${release} PROPERTIES ENVIRONMENT ASCSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache)
endforeach()
