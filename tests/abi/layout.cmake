# What layout.c asserts on.

# Reads headers as one text without comments. Semicolons, which CMake takes for list separators, become '|'.
function(read_declarations result)
    set(all "")
    foreach(header IN LISTS ARGN)
        file(READ "${header}" text)
        string(REGEX REPLACE "/\\*[^*]*\\*+([^/*][^*]*\\*+)*/" "" text "${text}")
        string(REPLACE ";" "|" text "${text}")
        string(APPEND all "${text}")
    endforeach()
    set(${result} "${all}" PARENT_SCOPE)
endfunction()

# Appends to `lines`: <kind>_STRUCT(type, last field), and <kind>_FIELD(type, field, field before) for each
# field but the first, which is always at offset 0.
function(list_structs kind text)
    string(REGEX MATCHALL "typedef struct [a-z0-9_]+ {[^}]*}" structs "${text}")
    foreach(struct IN LISTS structs)
        string(REGEX MATCH "p2_[a-z0-9_]+" type "${struct}")
        if(struct MATCHES "[[:,]|[ {](bool|long|enum) ")
            message(SEND_ERROR "${type} has an array, a bit-field, a bool, a long, an enum, or two fields in one")
        endif()
        string(REGEX MATCHALL "[a-z0-9_]+\\|" fields "${struct}")
        string(REPLACE "|" "" fields "${fields}")
        list(POP_FRONT fields before)
        foreach(field IN LISTS fields)
            string(APPEND lines "${kind}_FIELD(${type}, ${field}, ${before})\n")
            set(before ${field})
        endforeach()
        string(APPEND lines "${kind}_STRUCT(${type}, ${before})\n")
    endforeach()
    set(lines "${lines}" PARENT_SCOPE)
endfunction()

# Lists every struct, field and constant of the present and the frozen headers in layout_list.h. Also writes the frozen
# headers to old/ with a prefix on every name, so that one file can include both sets.
function(write_layout_lists frozen_folder output)
    file(GLOB frozen_headers "${frozen_folder}/p2d/*.h")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${P2D_HEADERS} ${P2D_LEVEL_HEADER} ${frozen_headers})
    set(lines "")
    foreach(header IN LISTS frozen_headers)
        file(READ "${header}" text)
        string(REGEX REPLACE "p2_|P2_|P2D_" "old_\\0" text "${text}")
        string(REPLACE "<p2d/" "<old/" text "${text}")
        cmake_path(GET header FILENAME name)
        file(CONFIGURE OUTPUT "${output}/old/${name}" CONTENT "@text@" @ONLY)
        string(APPEND lines "#include <old/${name}>\n")
    endforeach()

    read_declarations(present ${P2D_HEADERS} ${P2D_LEVEL_HEADER})
    list_structs(PRESENT "${present}")
    read_declarations(frozen ${frozen_headers})
    list_structs(FROZEN "${frozen}")
    string(REGEX REPLACE "FROZEN_FIELD\\([a-z0-9_]+, [a-z_]*filler[^\n]*\n" "" lines "${lines}") # A filler may get a name.

    string(REGEX MATCHALL "P2_[A-Z0-9_]+ =" constants "${frozen}")
    list(TRANSFORM constants REPLACE "(.*) =" "FROZEN_CONSTANT(\\1)\n")
    string(APPEND lines ${constants})
    file(CONFIGURE OUTPUT "${output}/layout_list.h" CONTENT "@lines@" @ONLY)
endfunction()
