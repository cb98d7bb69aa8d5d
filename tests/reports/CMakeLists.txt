include(../support/Programs.cmake)
