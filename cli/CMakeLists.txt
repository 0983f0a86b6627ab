find_package(Threads REQUIRED)
pkg_check_modules(YAML IMPORTED_TARGET yaml-0.1)
pkg_check_modules(CURL libcurl)
if(NOT YAML_FOUND OR NOT CURL_FOUND)
  message(FATAL_ERROR "The command needs libyaml and libcurl: run scripts/packages build, "
                      "or pass -DFORMFIT_CLI=OFF to build only the library.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ${PROJECT_SOURCE_DIR}/src/http/*.c)
list(FILTER sources EXCLUDE REGEX "/cli/(mcp/[^/]*|commands/mcp.c)$") # Until adaptation links
add_executable(formfit ${sources})
set_target_properties(formfit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(formfit PRIVATE _XOPEN_SOURCE=700)
# libcurl is loaded when a request is made, since linking it would slow every command's start.
target_include_directories(formfit PRIVATE . ${CURL_INCLUDE_DIRS})
target_link_libraries(formfit PRIVATE formfit_objects PkgConfig::YAML Threads::Threads
                                      ${CMAKE_DL_LIBS})
