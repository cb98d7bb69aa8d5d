add_executable(rollback rollback.c match.c)
target_link_libraries(rollback PRIVATE p2d::p2d)

add_test(NAME examples/rollback COMMAND rollback)
set_tests_properties(examples/rollback PROPERTIES LABELS examples)
