cmake_minimum_required(VERSION 3.20)
project(formfit VERSION 0.2.0 LANGUAGES C)

# As another project's part, formfit builds only its library and leaves the parent's settings alone.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)

option(FORMFIT_CLI "Build the formfit command" ${is_top_level})
option(FORMFIT_HTTP "Build libformfit-http, which the command also needs" OFF)
option(FORMFIT_PYTHON "Build the Python package" OFF)
option(FORMFIT_TESTS "Build the tests" OFF)
option(FORMFIT_PORTABLE "Use no vector instructions in the JSON reader" OFF)
option(FORMFIT_WERROR "Treat warnings as errors" OFF)
set(FORMFIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(is_top_level AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ${is_top_level})

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(FORMFIT_WERROR)
  add_compile_options(-Werror)
endif()
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # GCC stores vectors on the stack as if Windows aligned it to more than 16 bytes.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
  add_link_options(-static-libgcc)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64"
   AND CMAKE_C_FLAGS_RELEASE MATCHES -O3)
  # GCC clears and copies structs with `rep stos` and `rep movs`, which are slow to start.
  add_compile_options(-mstringop-strategy=libcall)
endif()
if(FORMFIT_SANITIZE)
  add_compile_options(-fsanitize=${FORMFIT_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${FORMFIT_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 IMPORTED_TARGET libpcre2-8)
if(NOT PCRE2_FOUND)
  message(FATAL_ERROR "formfit needs PCRE2: install libpcre2-dev (Debian) or pcre2-devel (Fedora).")
endif()
pkg_check_modules(IDN2 IMPORTED_TARGET libidn2)
if(NOT IDN2_FOUND)
  message(WARNING "Without libidn2, internationalised host names cannot be judged.")
endif()

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER core_sources EXCLUDE REGEX "/src/http/[^/]*$")
add_library(formfit_objects OBJECT ${core_sources})
target_include_directories(formfit_objects PUBLIC include src)
target_link_libraries(formfit_objects PUBLIC PkgConfig::PCRE2)
# Gathering an entry's fields in a vector takes longer than storing them one by one.
set_source_files_properties(src/json/reader.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Their loops are short, and each turn of an unrolled one has a prediction of its own.
  set_source_files_properties(src/validate/evaluate.c src/validate/assertions.c
    PROPERTIES COMPILE_OPTIONS -funroll-loops)
endif()
if(FORMFIT_PORTABLE)
  target_compile_definitions(formfit_objects PUBLIC FF_PORTABLE)
endif()
if(IDN2_FOUND)
  target_link_libraries(formfit_objects PUBLIC PkgConfig::IDN2)
  target_compile_definitions(formfit_objects PUBLIC FF_HAVE_IDN2)
endif()

# For programs in this tree, which also call the library's internal functions.
add_library(formfit_static STATIC)
target_link_libraries(formfit_static PUBLIC formfit_objects)
set_target_properties(formfit_static PROPERTIES OUTPUT_NAME formfit_internal)

include(GNUInstallDirs)
include(cmake/libraries.cmake)

# All that is installed.
add_custom_target(formfit_products)
add_dependencies(formfit_products formfit_shared formfit_archive)

if(FORMFIT_CLI OR FORMFIT_PYTHON)
  add_subdirectory(files)
endif()

if(FORMFIT_CLI OR FORMFIT_HTTP)
  add_subdirectory(src/http)
  add_dependencies(formfit_products formfit_http)
endif()

if(FORMFIT_CLI)
  add_subdirectory(cli)
  add_dependencies(formfit_products formfit)
endif()

if(FORMFIT_PYTHON)
  add_subdirectory(python)
endif()

if(FORMFIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(is_top_level)
  add_subdirectory(bench)
  add_subdirectory(fuzz)
endif()
