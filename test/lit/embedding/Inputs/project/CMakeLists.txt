# A front end outside genx's tree.
cmake_minimum_required(VERSION 3.20)
project(Outside C CXX)
find_package(Genx 0.1 REQUIRED)

# Its own ODS, which uses ours.
list(TRANSFORM Genx_ODS_DIRS PREPEND -I OUTPUT_VARIABLE ods_flags)
add_custom_target(operations ALL
  "${Genx_LLVM_PREFIX}/bin/mlir-tblgen" --gen-op-decls --op-include-regex=^toy ${ods_flags}
  "${PROJECT_SOURCE_DIR}/Toy.td" -o Toy.h.inc VERBATIM)

# One program for both languages, since it takes long to link.
add_executable(outside main.c build.cpp)
target_link_libraries(outside PRIVATE Genx::Dialects)
