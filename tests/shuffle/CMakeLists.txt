cprim_add_test(shuffle ../copy/arena.c calls.c in_kernel.c in_kernel.hip)

# <cprim/device.hpp> must compile with nothing else on the include path.
add_library(device_header_alone OBJECT)
cprim_configure_target(device_header_alone)
cprim_add_sources(device_header_alone alone.hip)
target_include_directories(device_header_alone PRIVATE ${PROJECT_SOURCE_DIR}/include)
if(cprim_platform STREQUAL "host")
  target_link_libraries(device_header_alone PRIVATE cprim_hip)
endif()
