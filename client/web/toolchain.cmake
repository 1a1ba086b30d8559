# Sets the variable `name` to the program of that name, or stops CMake and says why it will not do.
# The program must be of that major version or later, or succeed with the probe's arguments.
# Nothing is cached, so running cmake again finds what has been installed since.
#   spate_web_tool(name description VERSION major | PROBE argument...)
function(spate_web_tool name description)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" VERSION PROBE)
  find_program(found ${name})
  set(path ${found})
  unset(found CACHE)
  set(${name} ${path} PARENT_SCOPE)
  if(arg_VERSION)
    set(arg_PROBE --version)
  endif()

  execute_process(COMMAND ${path} ${arg_PROBE} RESULT_VARIABLE failure OUTPUT_VARIABLE output
                  ERROR_VARIABLE errors)
  string(REGEX MATCH "[0-9]+" major "${output}")
  if(NOT path)
    set(cause "there is no ${name} on the PATH.")
  elseif(failure)
    set(cause "${path} failed (${failure}):\n ${errors}")
  elseif(arg_VERSION AND NOT major GREATER_EQUAL arg_VERSION)
    set(cause "${path} is version ${major}.")
  else()
    return()
  endif()
  message(FATAL_ERROR "The browser client needs ${description}, but ${cause}\n"
                      "On Debian, `./run build` installs what it needs. For a server with no page, "
                      "give cmake -DSPATE_WEB=OFF, or use `./run --no-web`.")
endfunction()
