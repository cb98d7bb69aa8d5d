# Fails if LIBRARY holds anything whose result differs between machines: a fused multiply-add, a
# reciprocal estimate, x87 arithmetic, or a call to a libm function that need not be correctly rounded.
cmake_minimum_required(VERSION 3.21)

function(forbid text pattern)
    string(REGEX MATCHALL "${pattern}" found "${text}")
    if(found)
        list(TRANSFORM found REPLACE "^.*[ \t]_?([^ \t\n]+)[ \t\n]$" "\\1")
        list(REMOVE_DUPLICATES found)
        message(SEND_ERROR "${LIBRARY} uses: ${found}")
    endif()
endfunction()

execute_process(COMMAND "${OBJDUMP}" -d --no-show-raw-insn "${LIBRARY}" OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
set(fused "v?fn?m(add|sub)[a-z0-9]*|fml[as]|fcmla")
set(estimates "v?(rcp|rsqrt)[0-9]*[ps][sd]|fr(ecp|sqrt)[es]")
forbid("${code}" "\t(${fused}|${estimates})[ \t.]")
if(code MATCHES "file format [a-z0-9-]*(i386|x86-64)")
    forbid("${code}" "\tf(add|sub|mul|div|sqrt)r?[pslt]?[ \t\n]")
endif()

execute_process(COMMAND "${NM}" -u "${LIBRARY}" OUTPUT_VARIABLE calls COMMAND_ERROR_IS_FATAL ANY)
forbid("${calls}" " _?(a?(sin|cos|tan)h?|sincos|atan2|exp2?|expm1|log(2|10|1p)?|pow|hypot|cbrt|fma)[fl]?\n")
