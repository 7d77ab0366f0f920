# A C-only project that uses cprim. .ci/check-package builds it outside the checkout, with
# first_search.c beside it.
cmake_minimum_required(VERSION 3.22)
project(cprim_user LANGUAGES C)

if(CPRIM_URL)
  include(FetchContent)
  FetchContent_Declare(cprim GIT_REPOSITORY ${CPRIM_URL} GIT_TAG main)
  set(settings_before "${CMAKE_C_FLAGS} ${CMAKE_BUILD_TYPE} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  FetchContent_MakeAvailable(cprim)
  if(NOT settings_before STREQUAL
      "${CMAKE_C_FLAGS} ${CMAKE_BUILD_TYPE} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    message(FATAL_ERROR "cprim changed this project's settings")
  endif()
  if(TARGET test_support OR TARGET cprim-bench OR TARGET first_search)
    message(FATAL_ERROR "cprim builds more than itself as a subproject")
  endif()
else()
  find_package(cprim 0.1 REQUIRED)
  find_package(cprim REQUIRED COMPONENTS static)
  add_executable(with_static first_search.c)
  target_link_libraries(with_static PRIVATE cprim::static)
endif()

add_executable(with_shared first_search.c)
target_link_libraries(with_shared PRIVATE cprim::cprim)
