# The Python package. pip builds it through pyproject.toml. A build with tests makes it too, and
# leaves it ready to import in this folder of the build tree.

if(SKBUILD)
  set(required REQUIRED)
endif()
find_package(Python 3.11 ${required} COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  cprim_skip_test(python "this needs Python 3.11 and its headers")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/cprim)

# Now and not in the build, because scripts/lint only configures.
file(MAKE_DIRECTORY ${package})
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_bindings.py
    ${CMAKE_CURRENT_BINARY_DIR}/bindings.inc ${package}/_bindings.pyi)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
file(GLOB headers ${root}/include/cprim/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  write_bindings.py cprim/_calls.py ${headers})

function(cprim_add_extension target name)
  Python_add_library(${target} MODULE ${ARGN})
  cprim_configure_target(${target})
  target_include_directories(${target} PRIVATE ../include)
  if(Python_SOABI MATCHES "^cpython-[0-9]+t")
    # A free-threaded Python has no stable ABI.
    set(abi ${Python_SOABI})
  else()
    # The stable ABI has the buffer protocol from 3.11.
    set(abi abi3)
    target_compile_definitions(${target} PRIVATE Py_LIMITED_API=0x030b0000)
  endif()
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .${abi}.so
    LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)
  if(SKBUILD)
    install(TARGETS ${target} DESTINATION cprim COMPONENT python)
  endif()
endfunction()

cprim_add_extension(cprim_python_core _core module/array.c module/core.c)
target_compile_definitions(cprim_python_core PRIVATE PLATFORM_NAME="${cprim_platform}")

cprim_add_extension(cprim_python _libcprim
  module/calls.c module/holds.c module/library.c module/operands.c)
add_dependencies(cprim_python cprim_python_core)
# cprim.h cannot tell when a graph ends, or whether memory is pinned. platform/platform.h can.
target_include_directories(cprim_python PRIVATE ../libprim ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cprim_python PRIVATE cprim_static cprim_hip)
# The process may hold another cprim, and another GPU runtime.
target_link_options(cprim_python PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  install(FILES ${package}/_bindings.pyi DESTINATION cprim COMPONENT python)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cprim
  cprim/*.py cprim/*.pyi)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cprim/${source} ${package}/${source} SYMBOLIC)
endforeach()

cprim_register_test(python ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/tests)
set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
