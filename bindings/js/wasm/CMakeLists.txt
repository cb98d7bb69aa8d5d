# Links the library into a WebAssembly module. build.sh runs this with toolchain.cmake.
cmake_minimum_required(VERSION 3.21)
project(p2d_wasm LANGUAGES C)

find_program(WASM_OPT wasm-opt REQUIRED)
set(CMAKE_EXECUTABLE_SUFFIX .wasm)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_C_FLAGS_RELEASE "-O2 -fno-vectorize -fno-slp-vectorize -DNDEBUG")

# The stack comes first so that overflowing it traps. Below 2 GiB, an address is a positive JavaScript number.
add_link_options(LINKER:--stack-first,-z,stack-size=1048576,--max-memory=2147483648,--strip-debug)
# Strength reduction gives each loop more variables, which take bytes here and save no address arithmetic.
add_link_options(LINKER:-mllvm,-disable-lsr)

add_subdirectory(../../.. p2d EXCLUDE_FROM_ALL)
# A page waits for every byte. The SIMD kernels, where most of a step is spent, are far slower under -Oz.
# Link-time optimisation keeps the bits, since nothing in this link is compiled with fast maths.
target_compile_options(p2d PRIVATE -Oz -flto)
target_compile_options(p2d_kernels_wasm PRIVATE -Os -flto)

# Its scenes work out their arguments, which Clang would fuse as it folds constants.
add_compile_options(-ffp-contract=off)
add_subdirectory(../../../tests/determinism determinism EXCLUDE_FROM_ALL)

set(exports "${PROJECT_BINARY_DIR}/exports.txt")
add_executable(module callbacks.c)
target_link_libraries(module PRIVATE p2d::p2d)
target_link_options(module PRIVATE -mexec-model=reactor LINKER:--export=malloc,--export=free "-Wl,@${exports}")
set_target_properties(module PROPERTIES LINK_DEPENDS "${exports}")

# The determinism test goes through the same optimiser as the module that ships. Low memory is the far end of the stack.
# Rebuilding the control flow from its graph saves about 0.4% of the bytes.
foreach(target module p2d_determinism)
    add_custom_command(OUTPUT ${target}.opt.wasm DEPENDS ${target} VERBATIM
        COMMAND "${WASM_OPT}" --flatten --rereloop -Os -Os --low-memory-unused --strip-producers -Os
            $<TARGET_FILE:${target}> -o ${target}.opt.wasm)
    add_custom_target(${target}_opt DEPENDS ${target}.opt.wasm)
endforeach()
