# Fails unless the object file OBJECT exports the table TABLE and nothing else. Any other symbol would be
# code that the linker could choose for a processor that cannot run it.
execute_process(COMMAND ${NM} --extern-only --defined-only --demangle ${OBJECT}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "^[0-9a-f]+ [DR] bitsieve::kernels::${TABLE}\n$")
  message(FATAL_ERROR "${OBJECT} exports:\n${symbols}")
endif()
