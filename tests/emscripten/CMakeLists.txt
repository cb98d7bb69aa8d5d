# run.sh builds game/ with Emscripten. Here it is built for this machine, where it must pass too.
if(NOT WIN32)
    add_executable(emscripten_jobs game/jobs.c)
    target_link_libraries(emscripten_jobs PRIVATE p2d::p2d ${P2D_SYSTEM_LIBRARIES})
    add_test(NAME emscripten/jobs COMMAND emscripten_jobs)
endif()
