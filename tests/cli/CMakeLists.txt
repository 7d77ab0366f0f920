cprim_register_test(cli_devices ${CMAKE_CURRENT_SOURCE_DIR}/devices.sh $<TARGET_FILE:cprim_cli>
  ${cprim_platform} ${PROJECT_VERSION})
foreach(name find lists fasta grep)
  cprim_register_test(cli_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh $<TARGET_FILE:cprim_cli>)
endforeach()
if(cprim_platform STREQUAL "host")
  cprim_register_test(cli_one_device ${CMAKE_CURRENT_SOURCE_DIR}/one_device.sh
    $<TARGET_FILE:cprim_cli>)
endif()
if(cprim_platform STREQUAL "host" AND NOT CPRIM_SANITIZE)
  cprim_register_test(cli_short_of_memory ${CMAKE_CURRENT_SOURCE_DIR}/short_of_memory.sh
    $<TARGET_FILE:cprim_cli>)
endif()
