find_package(Threads REQUIRED)
pkg_check_modules(YAML IMPORTED_TARGET yaml-0.1)
if(NOT YAML_FOUND OR NOT CURL_FOUND)
  message(FATAL_ERROR "The command needs libyaml and libcurl: run scripts/packages build, "
                      "or pass -DFORMFIT_CLI=OFF to build only the library.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cli/(mcp/[^/]*|commands/mcp.c)$") # Until adaptation links
add_executable(formfit ${sources})
set_target_properties(formfit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(formfit PRIVATE _XOPEN_SOURCE=700)
target_include_directories(formfit PRIVATE .)
target_link_libraries(formfit PRIVATE formfit_objects PkgConfig::YAML Threads::Threads formfit_http)
install(TARGETS formfit)

# Installs what `formfit ARGUMENT...` prints, which a program for another machine cannot do here.
function(install_output name folder)
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET formfit POST_BUILD COMMAND formfit ${ARGN} > ${name} BYPRODUCTS ${name})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${folder})
  endif()
endfunction()
install_output(formfit.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
install_output(formfit.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)
install_output(_formfit ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completions zsh)
install_output(formfit.bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
