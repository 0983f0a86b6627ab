pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)

set(FORMFIT_SHARED "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "The folder of outside test data")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC _POSIX_C_SOURCE=200809L
                           PRIVATE SHARED_FOLDER="${FORMFIT_SHARED}")
if(FORMFIT_SANITIZE)
  target_compile_definitions(test_support PUBLIC WITH_SANITIZERS)
endif()
target_link_libraries(test_support PUBLIC formfit_static PkgConfig::CMOCKA Threads::Threads)

# Each LAYER/test_NAME.c is the program LAYER_NAME, linked with the other sources of its folder.
file(GLOB test_sources CONFIGURE_DEPENDS */test_*.c)
foreach(source ${test_sources})
  string(REGEX MATCH "([^/]+)/test_([^/]+)\\.c$" matched ${source})
  set(layer ${CMAKE_MATCH_1})
  set(name ${layer}_${CMAKE_MATCH_2})
  file(GLOB helpers CONFIGURE_DEPENDS ${layer}/*.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]+$")
  if(helpers AND NOT TARGET ${layer}_helpers)
    add_library(${layer}_helpers STATIC ${helpers})
    target_link_libraries(${layer}_helpers PUBLIC test_support)
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:${layer}_helpers> test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

# The Python tests in property/ drive this one.
add_executable(property_judge property/judge.c property/every_way.c)
target_link_libraries(property_judge PRIVATE test_support)
