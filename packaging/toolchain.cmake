# Compiles with g++ 12 against the C and C++ libraries of a Debian 11 root, which ASCSIM_SYSROOT names in the
# environment. ASCSIM_TARGET is its architecture.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR $ENV{ASCSIM_TARGET})
set(CMAKE_SYSROOT $ENV{ASCSIM_SYSROOT})
set(triple ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(CMAKE_CXX_COMPILER ${triple}-g++-12)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/${triple}/pkgconfig)

# A user's program has loaded the system's C++ library before ascsim's, so ascsim cannot bring a newer one. Left alone,
# g++ would take its own headers and libraries before those of the root.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include OUTPUT_VARIABLE own_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(headers ${CMAKE_SYSROOT}/usr/include)
# Those warnings would all be about the older std::function.
set(CMAKE_CXX_FLAGS_INIT "-nostdinc -Wno-uninitialized -Wno-maybe-uninitialized -Wno-psabi")
foreach(folder ${headers}/c++/10 ${headers}/${triple}/c++/10 ${own_headers} ${headers}/${triple} ${headers})
  string(APPEND CMAKE_CXX_FLAGS_INIT " -isystem \"${folder}\"")
endforeach()
string(APPEND CMAKE_CXX_FLAGS_INIT " -include \"${CMAKE_CURRENT_LIST_DIR}/bit_cast.h\"")

set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-z,defs")
foreach(folder usr/lib/gcc/${triple}/10 usr/lib/${triple} lib/${triple})
  set(folder "\"${CMAKE_SYSROOT}/${folder}\"")
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -B${folder} -L${folder} -Wl,-rpath-link,${folder}")
endforeach()
set(CMAKE_SHARED_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
