include(../harness/SceneTests.cmake)
p2d_add_scene_tests(faults)
