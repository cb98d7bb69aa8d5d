/* JavaScript cannot make a C function pointer. So each callback is imported, and its address is exported. */
#include <p2d/p2d.h>

#define CALLBACK(name)                                                                                                 \
    __attribute__((import_module("callbacks"), import_name(#name))) p2_##name##_fn js_##name;                          \
    __attribute__((export_name("address_of_" #name))) p2_##name##_fn *address_of_##name(void) { return js_##name; }

CALLBACK(error)
CALLBACK(filter)
CALLBACK(accept)
CALLBACK(mix)
CALLBACK(pre_solve)
CALLBACK(draw_piece)
CALLBACK(draw_line)
CALLBACK(draw_point)
