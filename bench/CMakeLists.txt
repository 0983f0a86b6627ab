# Each runners/NAME.c becomes the program bench_NAME, built only on request.
add_library(bench_common STATIC EXCLUDE_FROM_ALL runners/common/runner.c)
file(GLOB runners CONFIGURE_DEPENDS runners/*.c)
foreach(source ${runners})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE bench_common formfit_static)
endforeach()
