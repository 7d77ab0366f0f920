cprim_add_test(wave wave.c wave_kernels.hip)
if(cprim_platform STREQUAL "host")
  cprim_add_test(host strictness.c wave_kernels.hip)
endif()
