add_executable(hello hello.c)
target_link_libraries(hello PRIVATE p2d::p2d)

# Free fall gives 4 - 9.8 * 0.5^2 / 2 = 2.775 m at half a second, and a unit box rests with its centre at 0.5 m.
add_test(NAME examples/hello COMMAND hello)
set_tests_properties(examples/hello PROPERTIES
    LABELS examples
    PASS_REGULAR_EXPRESSION "0\\.50 s: y = 2\\.7[678] m.*2\\.00 s: y = 0\\.50 m.*asleep")
