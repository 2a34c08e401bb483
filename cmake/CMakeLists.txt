# Installs what cargo has built, as a package that other projects find with find_package(Genx).
cmake_minimum_required(VERSION 3.20)
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
file(STRINGS "${root}/Cargo.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Genx VERSION ${version} LANGUAGES NONE)

set(built "${root}/target/release")
if(DEFINED ENV{GENX_BUILT})
  set(built "$ENV{GENX_BUILT}")
endif()
set(GENX_BUILD "${built}" CACHE PATH "The folder into which cargo has built the workspace")
set(GENX_LLVM "/usr/lib/llvm-22" CACHE PATH "The installation of LLVM and MLIR that it was built with")

# The declarations that dialects/glue includes, and those of the ops.
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
function(declare header source)
  execute_process(
    COMMAND "${GENX_LLVM}/bin/mlir-tblgen" ${source} ${ARGN} -I . -I "${GENX_LLVM}/include"
            -o "${generated}/${header}.h.inc"
    WORKING_DIRECTORY "${root}/dialects/ods"
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()
declare(enum Keywords.td --gen-enum-decls)
declare(visa.typedef Visa.td --gen-typedef-decls --typedefs-dialect=visa)
declare(ops Visa.td --gen-op-decls)
foreach(dialect genx lsc visa)
  declare(${dialect}.dialect Visa.td --gen-dialect-decls --dialect=${dialect})
  declare(${dialect}.attrdef Visa.td --gen-attrdef-decls --attrdefs-dialect=${dialect})
endforeach()

include(CMakePackageConfigHelpers)
configure_package_config_file(GenxConfig.cmake.in GenxConfig.cmake INSTALL_DESTINATION lib/cmake/Genx)
write_basic_package_version_file(GenxConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

foreach(program lsp-server ocloc opt run translate)
  install(PROGRAMS "${GENX_BUILD}/genx-${program}" DESTINATION bin)
endforeach()
foreach(library c.a opencl.so runtime.so)
  install(FILES "${GENX_BUILD}/libgenx_${library}" DESTINATION lib)
endforeach()
install(FILES "${root}/bindings/c/include/genx.h" DESTINATION include)
install(DIRECTORY "${root}/bindings/c/include/genx/" "${root}/dialects/glue/" "${generated}/" DESTINATION include/genx
        FILES_MATCHING PATTERN "*.h" PATTERN "*.h.inc")
install(DIRECTORY "${root}/dialects/ods" DESTINATION include/genx)
install(FILES "${PROJECT_BINARY_DIR}/GenxConfig.cmake" "${PROJECT_BINARY_DIR}/GenxConfigVersion.cmake"
        DESTINATION lib/cmake/Genx)
