# Sets, for this compiler and target:
#   P2D_EXACT_FLAGS        what code needs to compute the same bits everywhere
#   P2D_LEAN_FLAGS         what leaves out bytes that buy no speed
#   P2D_LEAN_SCALAR_FLAGS  more of that, for all but the kernels
#   P2D_OPTIMIZE_FLAGS     what optimises a build type that would not be, with P2D_OPTIMIZE
#   P2D_SMALL_FLAGS        what optimises for size, in a build that is optimised
#   P2D_LANE_SETS          the instruction sets that kernels are built for
#   P2D_<SET>_FLAGS        what switches one of those on
include(CheckCSourceCompiles)

# Asks the compiler, since CMAKE_SYSTEM_PROCESSOR does not see -m32 or a universal Apple build.
function(p2d_check_target result condition)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" ${result})
endfunction()

p2d_check_target(P2D_TARGET_X86_64 "defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))")
p2d_check_target(P2D_TARGET_X86_32 "defined(__i386__) || defined(_M_IX86)")
p2d_check_target(P2D_TARGET_AARCH64 "defined(__aarch64__) || defined(_M_ARM64)")
p2d_check_target(P2D_TARGET_WASM "defined(__wasm__)")

set(P2D_LANE_SETS SCALAR)
if(P2D_TARGET_X86_64 OR P2D_TARGET_X86_32)
    list(APPEND P2D_LANE_SETS SSE2 AVX2 AVX512)
elseif(P2D_TARGET_AARCH64)
    list(APPEND P2D_LANE_SETS NEON)
elseif(P2D_TARGET_WASM)
    set(P2D_LANE_SETS WASM)
endif()

# The exact flags follow a parent project's on the command line, so they undo its fast maths. They also
# switch off link-time optimisation, which would compile our code again under the parent's flags.
if(MSVC)
    set(P2D_EXACT_FLAGS /fp:precise)
    if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
        list(APPEND P2D_EXACT_FLAGS /clang:-ffp-contract=off)
    else()
        list(APPEND P2D_EXACT_FLAGS /GL- $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics>)
    endif()
    set(P2D_AVX2_FLAGS /arch:AVX2)
    set(P2D_AVX512_FLAGS /arch:AVX512)
else()
    set(P2D_EXACT_FLAGS -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto)
    set(P2D_AVX2_FLAGS -mavx2)
    set(P2D_AVX512_FLAGS -mavx512f -mavx512dq -mavx512vl -mavx512bw)
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        # GCC's vectoriser fuses a rotation product despite -ffp-contract=off.
        list(APPEND P2D_EXACT_FLAGS -fno-tree-vectorize)
        # The kernels' loops stay aligned, what is hot is marked inline, and no code is copied to save a jump or a test.
        set(P2D_LEAN_FLAGS -falign-functions=1 -falign-jumps=1 -falign-labels=1 -fno-inline-functions
            -freorder-blocks-algorithm=simple -fno-tree-ch -fno-thread-jumps -fno-tree-pre)
        set(P2D_LEAN_SCALAR_FLAGS -falign-loops=1 -fira-region=one)
        if(P2D_TARGET_X86_64 OR P2D_TARGET_X86_32)
            # Else a struct of a few words is cleared by `rep stos`, which takes longer to start than a call does.
            list(APPEND P2D_LEAN_FLAGS -mstringop-strategy=libcall)
        endif()
        # One lane stores four neighbouring fields of a record, which GCC takes for overflowing the first.
        set(P2D_SCALAR_FLAGS -Wno-stringop-overflow)
        if(MINGW)
            # GCC spills AVX registers with aligned moves, but cannot align the Windows stack that far.
            list(APPEND P2D_AVX2_FLAGS -Wa,-muse-unaligned-vector-move)
            list(APPEND P2D_AVX512_FLAGS -Wa,-muse-unaligned-vector-move)
        endif()
    endif()
    if(P2D_TARGET_X86_32)
        list(APPEND P2D_EXACT_FLAGS -msse2 -mfpmath=sse)
    elseif(P2D_TARGET_WASM)
        list(APPEND P2D_EXACT_FLAGS -msimd128)
    endif()
endif()

if(CMAKE_C_COMPILER_ID MATCHES "Clang")
    # Clang warns when one floating-point flag undoes another, in whatever order, under a name that changed in Clang 18.
    list(APPEND P2D_EXACT_FLAGS -Wno-unknown-warning-option -Wno-overriding-option -Wno-overriding-t-option)
endif()

set(P2D_OPTIMIZE_FLAGS "")
set(P2D_SMALL_FLAGS "")
set(p2d_is_release $<CONFIG:Release,RelWithDebInfo,MinSizeRel>)
if(MSVC AND P2D_OPTIMIZE)
    # Run-time checks cannot be optimised. These variables are copies, which only our own folder sees.
    foreach(flags CMAKE_C_FLAGS CMAKE_C_FLAGS_DEBUG)
        string(REGEX REPLACE "[/-](RTC[1csu]+|Od|Ob0)" "" ${flags} "${${flags}}")
    endforeach()
    set(CMAKE_MSVC_RUNTIME_CHECKS "")
    set(P2D_OPTIMIZE_FLAGS $<$<NOT:${p2d_is_release}>:/O2>)
elseif(P2D_OPTIMIZE)
    set(P2D_OPTIMIZE_FLAGS $<$<NOT:${p2d_is_release}>:-O2>)
    set(P2D_SMALL_FLAGS -Os)
elseif(NOT MSVC)
    set(P2D_SMALL_FLAGS $<${p2d_is_release}:-Os>)
endif()

if(PROJECT_IS_TOP_LEVEL)
    if(MSVC)
        add_compile_options(/W3 $<$<BOOL:${P2D_WERROR}>:/WX>)
    else()
        add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion $<$<BOOL:${P2D_WERROR}>:-Werror>)
    endif()
    if(MINGW)
        add_compile_options(-Wno-float-conversion) # Its isfinite macro warns on any double.
    endif()
endif()
