add_executable(cprim_cli
  check.c
  check_print.c
  check_process.c
  common.c
  devices.c
  find.c
  find_device.c
  find_file.c
  find_key.c
  find_source.c
  main.c)
cprim_configure_target(cprim_cli)
set_target_properties(cprim_cli PROPERTIES OUTPUT_NAME cprim)
target_link_libraries(cprim_cli PRIVATE cprim_static)
target_include_directories(cprim_cli PRIVATE ../libprim)
