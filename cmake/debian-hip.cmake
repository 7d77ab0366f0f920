# A toolchain file for Debian's and Ubuntu's own HIP packages, whose layout CMake does not know.
# Platform.cmake takes it by itself where hipcc is the distribution's and there is no /opt/rocm.

file(GLOB bitcode /usr/lib/*/amdgcn/bitcode /usr/lib/llvm-*/lib/clang/*/amdgcn/bitcode)
if(NOT bitcode)
  message(FATAL_ERROR "cprim: hipcc has no device libraries; install rocm-device-libs")
endif()
list(GET bitcode 0 bitcode)

# The clang that hipcc drives is the one that matches the device libraries.
execute_process(COMMAND hipcc --version OUTPUT_VARIABLE hipcc_version ERROR_QUIET)
string(REGEX MATCH "clang version ([0-9]+)" hipcc_version "${hipcc_version}")
find_program(CMAKE_HIP_COMPILER NAMES clang++-${CMAKE_MATCH_1} clang++ REQUIRED)

set(CMAKE_HIP_FLAGS_INIT "--rocm-path=/usr --rocm-device-lib-path=${bitcode}")
set(CMAKE_HIP_FLAGS "${CMAKE_HIP_FLAGS_INIT}" CACHE STRING "Flags for the HIP compiler")
set(CMAKE_HIP_COMPILER_ROCM_ROOT ${CMAKE_CURRENT_LIST_DIR}/debian-hip)
