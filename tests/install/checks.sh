#!/usr/bin/env bash
# checks.sh SOURCE_FOLDER BUILD_FOLDER CHECK: installs ascsim, moves the installation, and uses it from a small project.
set -euo pipefail

source_folder=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export ASCSIM_CACHE_DIR=$scratch/cache

# Naming the component keeps the manifest of a real installation from being overwritten.
cmake --install "$2" --component Unspecified --prefix "$scratch/first" >/dev/null
prefix="$scratch/安装 moved"
mv "$scratch/first" "$prefix"
cp -r "$prefix/share/doc/ascsim/examples/add" "$scratch/项目 [1]"
cd "$scratch/项目 [1]"

fail() {
  cat "$scratch/log"
  echo "FAILED: $*"
  exit 1
}
succeeds() { "$@" >"$scratch/log" 2>&1 || fail "$*"; }
fails() { ! "$@" >"$scratch/log" 2>&1 || fail "this should have failed: $*"; }
# CMake wraps its messages.
said() { [[ $(tr -s ' \n' ' ' <"$scratch/log") == *"$1"* ]] || fail "expected to read: $1"; }

configure() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'project(outer NONE)' 'enable_testing()' "$@" >CMakeLists.txt
  cmake -S . -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
}
configure_installed() { configure 'find_package(ascsim 0.1 REQUIRED)' "$@"; }
build() { cmake --build "$scratch/build" "$@"; }
run_tests() { ctest --test-dir "$scratch/build" --output-on-failure --no-tests=error "$@"; }

tests_are_named_by_case_and_chip() {
  mkdir cases/deep
  touch cases/deep/case.json cases/showcase.json cases/.hidden.case.json
  # shellcheck disable=SC2016  # the variable is CMake's
  succeeds configure_installed 'ascsim_add_tests(all CASES cases/ cases/one_tile.case.json TEST_LIST all)' \
    'ascsim_add_tests(one CASES cases/one_tile.case.json CHIPS 910b 950 TEST_LIST one)' 'message("<${all}> <${one}>")'
  said '<all/cases/deep;all/cases/many_tiles;all/cases/one_tile> <one/cases/one_tile/910b;one/cases/one_tile/950>'
  touch cases/new.case.json
  succeeds build
  succeeds run_tests --show-only --label-regex ascsim
  said all/cases/new
  said 'Total Tests: 6'
}

options_reach_the_cases() {
  mkdir 'more headers'
  echo '#define DROP_FLAG' >'more headers/drop.h'
  sed -i '1i #include HEADER' add.cpp
  succeeds configure_installed 'ascsim_add_tests(add CASES cases/many_tiles.case.json CHIPS 910b
    DEFINES [[HEADER="drop.h"]] INCLUDES "more headers" OPTIONS --junit report.xml)'
  fails run_tests
  said 'error[pipe-race]'
  said 'chip 910b'
  succeeds grep '<failure' report.xml
}

mistakes_stop_the_configure() {
  mkdir empty
  fails configure_installed 'ascsim_add_tests(add CASE cases)'
  said 'ascsim_add_tests(add): unknown arguments: CASE cases'
  fails configure_installed 'ascsim_add_tests(add CHIPS 950)'
  said 'CASES is required'
  fails configure_installed 'ascsim_add_tests(add CASES empty)'
  said 'there is no case.json or *.case.json under'
  fails configure_installed 'ascsim_add_tests(add CASES lost.json)'
  said 'lost.json does not exist'
  fails configure_installed 'ascsim_add_binary(add)'
  said 'ascsim_add_binary(add): SOURCES is required'
}

a_binary_follows_its_headers() {
  printf '%s\n' '#include "status.h"' '__global__ __vector__ void idle() {}' \
    'int main() { idle<<<1, 0, nullptr>>>(); return STATUS + BASE; }' >main.cpp
  echo '#define STATUS -1' >status.h
  # shellcheck disable=SC2016  # the variable is CMake's
  succeeds configure_installed 'ascsim_add_binary(host SOURCES main.cpp OUTPUT bin/host.ask CHIP 910b DEFINES BASE=1)' \
    'ascsim_add_tests(run CASES ${CMAKE_BINARY_DIR}/bin/host.ask)'
  succeeds build
  succeeds run_tests
  said run/bin/host.ask
  touch -d @0 "$scratch/build/bin/host.ask"
  succeeds build
  [[ $(stat -c %Y "$scratch/build/bin/host.ask") == 0 ]] || fail "an unchanged binary was written again"
  echo '#define STATUS 6' >status.h
  succeeds build
  fails run_tests
  said 'status 7'
  said 'chip 910b'
}

the_headers_serve_a_compiler() {
  printf '%s\n' '#include "acl/acl.h"' '#include "basic_api/kernel_tensor.h"' >>add.cpp
  succeeds configure_installed 'enable_language(CXX)' 'add_library(for_editors OBJECT add.cpp)' \
    'target_link_libraries(for_editors PRIVATE ascsim::headers)' 'target_compile_options(for_editors PRIVATE -O0)'
  succeeds build
}

operators_are_installed() {
  cat >norm.case.json <<'CASE'
{"format": 1, "operator": "deep_norm", "attributes": {"alpha": 0.5},
 "inputs": {"x": {"dtype": "float32", "shape": [2, 8], "fill": 4}, "gx": {"dtype": "float32", "shape": [2, 8], "fill": 1},
            "beta": {"dtype": "float32", "shape": [8], "fill": 7}, "gamma": {"dtype": "float32", "shape": [8], "fill": 1}},
 "notes": "A constant row is its own mean, which leaves beta.",
 "outputs": {"y": {"dtype": "float32", "shape": [2, 8], "fill": 7}}}
CASE
  succeeds "$prefix/bin/ascsim" test norm.case.json
  said '1 output as expected'
}

a_subproject_leaves_the_outer_one_alone() {
  local common=('enable_language(CXX)' 'add_library(own OBJECT add.cpp)')
  succeeds configure "${common[@]}"
  ninja -C "$scratch/build" -t commands own >"$scratch/alone"
  succeeds configure "${common[0]}" "add_subdirectory([[$source_folder]] ascsim)" "${common[1]}" \
    'ascsim_add_tests(add CASES cases)'
  succeeds diff "$scratch/alone" <(ninja -C "$scratch/build" -t commands own)
  succeeds run_tests --show-only
  said 'Total Tests: 2'
  fails ls "$scratch/build/compile_commands.json"
  fails ls "$scratch/build/CPackConfig.cmake"
}

# check_project STYLE GENERATOR CHIP
check_project() {
  cp -r "$prefix/share/doc/ascsim/examples/project" .
  cd "project/$1"
  eval "$("$prefix/bin/ascsim" env --chip 910b)"
  succeeds cmake -B build -G "$2" -DDROP_FLAG=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  succeeds cmake --build build -j 2
  fails ./build/demo
  said '1024 of 1024 values are right'
  said 'scale.h:33: error[pipe-race]'
  said "(chip $3, auto-sync on"
  succeeds grep ascsim-editor.rsp build/compile_commands.json
  fails "$prefix/bin/ascsim" exec --sarif out.sarif -- ctest --test-dir build
  succeeds grep pipe-race out.sarif

  # The build follows the header.
  sed -i 's/#ifndef DROP_FLAG/#if 1/' ../scale.h
  succeeds cmake --build build -j 2
  succeeds env -i ./build/demo
  said '1024 of 1024 values are right'
}

an_asc_project_fails_on_its_race() { check_project asc 'Unix Makefiles' 910b; }
an_older_project_fails_on_its_race() { check_project ascendc_library Ninja Ascend910B1; }

an_older_project_runs_in_cpu_mode() {
  # shellcheck disable=SC1091  # it is installed by this script
  source "$prefix/share/ascsim/cann/set_env.sh"
  cat >main.cpp <<'END'
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t length);
int main() {
  auto* x = (uint8_t*)AscendC::GmAlloc(4096);
  for (int i = 0; i < 1024; ++i) ((float*)x)[i] = i;
  ICPU_RUN_KF(add, 1, x, x, (uint8_t*)AscendC::GmAlloc(4096), 1024);
}
END
  succeeds configure 'enable_language(CXX)' 'find_package(tikicpulib REQUIRED)' 'add_library(kernels SHARED add.cpp)' \
    'target_link_libraries(kernels PUBLIC tikicpulib::Ascend910B1)' 'target_compile_options(kernels PRIVATE -DDROP_FLAG)' \
    'add_executable(demo main.cpp)' 'target_link_libraries(demo PRIVATE kernels ascendcl)'
  succeeds build
  fails "$scratch/build/demo"
  said 'add.cpp:40: error[pipe-race]'
}

"$3"
