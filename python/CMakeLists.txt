# The Python package. pip builds it through pyproject.toml. A build with tests makes it too, and
# leaves it ready to import in this folder of the build tree.

if(SKBUILD)
  set(required REQUIRED)
elseif(NOT DEFINED Python_ROOT_DIR)
  # scripts/test installs NumPy and pytest for the system's Python.
  set(Python_ROOT_DIR /usr)
  set(Python_FIND_VIRTUALENV STANDARD)
endif()
find_package(Python 3.11 ${required} COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(WARNING "The Python package is not built or tested: it needs Python 3.11 and its headers")
  add_test(NAME python COMMAND false)
  set_tests_properties(python PROPERTIES DISABLED ON)
  return()
endif()

Python_add_library(cprim_python MODULE module/array.c module/calls.c module/module.c)
cprim_configure_target(cprim_python)
# The stable ABI has the buffer protocol from 3.11.
target_compile_definitions(cprim_python PRIVATE Py_LIMITED_API=0x030b0000)
target_link_libraries(cprim_python PRIVATE cprim_static)
# The process may hold another cprim, and another GPU runtime.
target_link_options(cprim_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${CMAKE_CURRENT_BINARY_DIR}/cprim)
set_target_properties(cprim_python PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  install(TARGETS cprim_python DESTINATION cprim COMPONENT python)
  return()
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cprim cprim/*.py)
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cprim/${source} ${package}/${source} SYMBOLIC)
endforeach()

cprim_register_test(python ${Python_EXECUTABLE} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/tests)
set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
