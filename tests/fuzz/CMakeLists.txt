# run.sh sets this, and builds everything with Clang's instrumentation.
option(P2D_LIBFUZZER "Link the fuzz targets with libFuzzer instead of the seeded driver" OFF)
mark_as_advanced(P2D_LIBFUZZER)

# The targets run the scalar kernels and compare the wide ones with them, so those need no instrumentation,
# which would take most of the build's time.
foreach(set sse2 avx2 avx512 neon)
    if(P2D_LIBFUZZER AND TARGET p2d_kernels_${set})
        target_compile_options(p2d_kernels_${set} PRIVATE -fno-sanitize=all -fno-sanitize=fuzzer-no-link -g0)
    endif()
endforeach()

add_library(fuzz_common OBJECT calls.c input.c moments.c)
target_link_libraries(fuzz_common PUBLIC p2d_harness ${P2D_SYSTEM_LIBRARIES})
add_custom_target(tests_fuzz)

function(p2d_add_fuzzer name seeded_inputs)
    add_executable(fuzz_${name} fuzz_${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_common)
    add_dependencies(tests_fuzz fuzz_${name})
    if(P2D_LIBFUZZER)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE seeded.c)
        file(GLOB regressions CONFIGURE_DEPENDS regressions/${name}-*)
        add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${seeded_inputs} ${regressions})
    endif()
endfunction()

p2d_add_fuzzer(api 300)
p2d_add_fuzzer(clip 3000)
p2d_add_fuzzer(geometry 30000)
p2d_add_fuzzer(load 2000)

# Each format's sample is compiled in.
foreach(sample format1 format2)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../snapshot/${sample}.p2d)
    file(READ ../snapshot/${sample}.p2d bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    file(CONFIGURE OUTPUT ${sample}.inc CONTENT "${bytes}\n")
endforeach()
target_include_directories(fuzz_load PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

if(TARGET p2d::level)
    p2d_add_fuzzer(level 3000)
    file(COPY ../level_files/maps DESTINATION "${CMAKE_CURRENT_BINARY_DIR}")
    target_compile_definitions(fuzz_level PRIVATE MAPS="${CMAKE_CURRENT_BINARY_DIR}/maps")
    target_link_libraries(fuzz_level PRIVATE p2d::level)
endif()
