cprim_register_test(cli_devices ${CMAKE_CURRENT_SOURCE_DIR}/devices.sh $<TARGET_FILE:cprim_cli>
  ${cprim_platform} ${PROJECT_VERSION})
cprim_register_test(cli_find ${CMAKE_CURRENT_SOURCE_DIR}/find.sh $<TARGET_FILE:cprim_cli>)
if(cprim_platform STREQUAL "host" AND NOT CPRIM_SANITIZE)
  cprim_register_test(cli_short_of_memory ${CMAKE_CURRENT_SOURCE_DIR}/short_of_memory.sh
    $<TARGET_FILE:cprim_cli>)
endif()
