# ascendc_library and its kin: a library of Ascend C sources, whatever their extension.
cmake_policy(VERSION 3.16)

function(ascendc_library target type)
  string(TOUPPER "${type}" type)
  if(NOT type MATCHES "^(SHARED|STATIC|OBJECT)$")
    message(FATAL_ERROR "ascendc_library(${target}): the type is `${type}`; the types are SHARED, STATIC and OBJECT")
  endif()
  set(sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "\\.(h|hpp)$")
  set_source_files_properties(${sources} PROPERTIES LANGUAGE ASC)
  add_library(${target} ${type} ${ARGN})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)

  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${headers}")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:ASC>:--launch-headers=${headers}>")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>"
                                                 "$<BUILD_INTERFACE:${ASCSIM_TOOLKIT}/include>")
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_DIRECTORIES "${ASCSIM_TOOLKIT}/lib64")

  # The compile writes aclrtlaunch_*.h, so the library's users must wait for it before they compile. Properties are set
  # directly, which leaves the project free to use either signature of target_link_libraries.
  add_custom_target(${target}_launch_headers)
  add_dependencies(${target}_launch_headers ${target})
  add_library(${target}_users INTERFACE)
  add_dependencies(${target}_users ${target}_launch_headers)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<BUILD_INTERFACE:${target}_users>"
                                                "${ASCSIM_LIBRARY}" ${CMAKE_DL_LIBS})
  if(type STREQUAL "OBJECT")
    return()
  endif()

  if(ASCSIM_OLDER_PROJECT)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib"
                                               LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
    target_compile_options(${target} PRIVATE ${ASCSIM_OLDER_OPTIONS})
  endif()
  include(GNUInstallDirs)
  install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(DIRECTORY "${headers}" DESTINATION include)
endfunction()

function(ascendc_fatbin_library target)
  message(FATAL_ERROR "ascendc_fatbin_library(${target}): ascsim makes no binaries for a device; use ascendc_library")
endfunction()

function(ascendc_compile_definitions target scope)
  target_compile_definitions(${target} ${scope} ${ARGN})
endfunction()

function(ascendc_include_directories target scope)
  target_include_directories(${target} ${scope} ${ARGN})
endfunction()

# Those after -forward-options-to-host-compiler are for the host's side alone. SHELL keeps a repeated -mllvm.
function(ascendc_compile_options target scope)
  set(words "")
  set(ending "")
  foreach(option IN LISTS ARGN)
    if(option STREQUAL "-forward-options-to-host-compiler")
      set(option -Xhost-start)
      set(ending -Xhost-end)
    endif()
    string(REGEX REPLACE "^SHELL:" "" option "${option}")
    string(APPEND words "${option} ")
  endforeach()
  target_compile_options(${target} ${scope} "$<$<COMPILE_LANGUAGE:ASC>:SHELL:${words}${ending}>")
endfunction()
