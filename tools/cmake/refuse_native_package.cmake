if(CPACK_FACEDIR_NATIVE)
  message(FATAL_ERROR "This build is tuned to this machine and may crash on others. "
                      "Run tools/package, or configure with -DFACEDIR_NATIVE=OFF.")
endif()
