# The functions that other projects call, after find_package(ascsim) or add_subdirectory. docs/cmake.md is their
# reference. They need only the target ascsim::ascsim, and no enabled language.
cmake_policy(VERSION 3.25)

# A misspelt keyword would otherwise pass for a value of the one before it, or be dropped.
function(_ascsim_check_arguments call required)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(JOIN arg_UNPARSED_ARGUMENTS " " words)
    message(FATAL_ERROR "${call}: unknown arguments: ${words}")
  endif()
  if("${arg_${required}}" STREQUAL "")
    message(FATAL_ERROR "${call}: ${required} is required")
  endif()
endfunction()

# The caller's DEFINES, INCLUDES and OPTIONS, as words of an ascsim command.
function(_ascsim_option_words result)
  set(words "")
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND words -D "${define}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND words -I "${folder}")
  endforeach()
  list(APPEND words ${arg_OPTIONS})
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# The files that `ascsim test` would run for the caller's CASES.
function(_ascsim_find_cases call result)
  set(cases "")
  foreach(path IN LISTS arg_CASES)
    cmake_path(ABSOLUTE_PATH path NORMALIZE)
    if(IS_DIRECTORY "${path}")
      string(REGEX REPLACE "/$" "" folder "${path}")
      string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${folder}")
      file(GLOB_RECURSE found CONFIGURE_DEPENDS "${pattern}/*case.json")
      list(FILTER found INCLUDE REGEX "/([^./][^/]*\\.)?case\\.json$")
      if(found STREQUAL "")
        message(FATAL_ERROR "${call}: there is no case.json or *.case.json under ${folder}")
      endif()
      list(APPEND cases ${found})
    elseif(EXISTS "${path}")
      list(APPEND cases "${path}")
    else()
      get_source_file_property(is_generated "${path}" GENERATED)
      if(NOT is_generated)
        message(FATAL_ERROR "${call}: ${path} does not exist, and the build does not generate it")
      endif()
      list(APPEND cases "${path}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES cases)
  set(${result} "${cases}" PARENT_SCOPE)
endfunction()

# The path from the current build or source folder, less `.case.json` or `/case.json`.
function(_ascsim_case_name path result)
  set(base "${CMAKE_CURRENT_SOURCE_DIR}")
  cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR "${path}" is_built)
  if(is_built)
    set(base "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY "${base}")
  string(REGEX REPLACE "[./]case\\.json$" "" name "${path}")
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

function(ascsim_add_tests name)
  set(call "ascsim_add_tests(${name})")
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TEST_LIST" "CASES;CHIPS;DEFINES;INCLUDES;OPTIONS")
  _ascsim_check_arguments("${call}" CASES)
  _ascsim_option_words(options)
  _ascsim_find_cases("${call}" cases)
  if("${arg_CHIPS}" STREQUAL "")
    set(arg_CHIPS default)
  endif()

  set(tests "")
  foreach(path IN LISTS cases)
    _ascsim_case_name("${path}" case)
    foreach(chip IN LISTS arg_CHIPS)
      set(test "${name}/${case}")
      set(chip_option "")
      if(NOT chip STREQUAL "default")
        string(APPEND test "/${chip}")
        set(chip_option --chip "${chip}")
      endif()
      # Tests of one case may run at once, so each keeps its wrong outputs apart.
      add_test(NAME "${test}" WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
               COMMAND ascsim::ascsim test "${path}" ${chip_option}
                       --mismatch-dir "${CMAKE_CURRENT_BINARY_DIR}/ascsim-out/${name}/${chip}" ${options})
      set_tests_properties("${test}" PROPERTIES LABELS ascsim)
      list(APPEND tests "${test}")
    endforeach()
  endforeach()
  if(DEFINED arg_TEST_LIST)
    set(${arg_TEST_LIST} "${tests}" PARENT_SCOPE)
  endif()
endfunction()

function(ascsim_add_binary target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT;CHIP" "SOURCES;DEFINES;INCLUDES;OPTIONS")
  _ascsim_check_arguments("ascsim_add_binary(${target})" SOURCES)
  _ascsim_option_words(options)
  if(DEFINED arg_CHIP)
    list(PREPEND options --chip "${arg_CHIP}")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${target}.ask")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  # Every build asks ascsim, whose cache knows which headers matter. The output is touched only if it changes.
  set(latest "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.ask")
  add_custom_target(${target} ALL
                    COMMAND ascsim::ascsim cc ${arg_SOURCES} -o "${latest}" ${options}
                    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${latest}" "${arg_OUTPUT}"
                    BYPRODUCTS "${arg_OUTPUT}" "${latest}"
                    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                    COMMENT "Compiling the kernel binary ${target}"
                    VERBATIM)
endfunction()
