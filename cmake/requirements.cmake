# Holds flags against requirements.tsv, the one statement of what each back end needs. Bundles and
# generated multipliers read it too. Its columns are:
#
#   condition      for the preprocessor
#   hidden_flags   matches the flags that break the requirement without changing any macro
#   warn_for       matches the compiler's command line where missing the requirement deserves a
#                  warning, as the CPU could have run the back end
#   instead        the --cpu of a bundle that does without it
#   cause          ends the sentence "The NAME back end ..."

# Sets ringmul_requirements to the rows' names, and ringmul_<column>_<name> to each field.
function(ringmul_read_requirements table)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(STRINGS "${table}" rows)
  set(names "")
  list(POP_FRONT rows columns)
  string(REPLACE "\t" ";" columns "${columns}")
  foreach(row IN LISTS rows)
    string(REPLACE "\t" ";" fields "${row}")
    list(GET fields 0 name)
    list(APPEND names ${name})
    foreach(column field IN ZIP_LISTS columns fields)
      if(field STREQUAL "-")
        set(field "")
      endif()
      set(ringmul_${column}_${name} "${field}" PARENT_SCOPE)
    endforeach()
  endforeach()
  set(ringmul_requirements ${names} PARENT_SCOPE)
endfunction()

ringmul_read_requirements("${CMAKE_CURRENT_LIST_DIR}/requirements.tsv")

function(ringmul_requirements_of result backend)
  set(names "")
  foreach(name IN LISTS ringmul_requirements)
    if(" ${ringmul_backends_${name}} " MATCHES " ${backend} ")
      list(APPEND names ${name})
    endif()
  endforeach()
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Asks the compiler about the flags in ARGN. Sets `unmet` to the requirements that they miss,
# `hidden` to those of them that no macro shows, and `complaint` if the compiler refuses. Its own
# `command_line` is searched, as that has response files read and overridden flags removed.
function(ringmul_probe)
  set(text "")
  foreach(name IN LISTS ringmul_requirements)
    string(APPEND text "#if ${ringmul_condition_${name}}\nmeets_${name}_\n#endif\n")
  endforeach()
  ringmul_write(probe.c "${text}")
  separate_arguments(driver NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
    separate_arguments(target UNIX_COMMAND
                       "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
    list(APPEND driver ${target})
  endif()
  execute_process(COMMAND "${CMAKE_C_COMPILER}" ${driver} ${ARGN} -w -v -E "${ringmul_written}/probe.c"
                  WORKING_DIRECTORY "${ringmul_BINARY_DIR}"
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE log)
  string(REGEX MATCH "[/\\\\-]cc1(\\.exe)?\"? [^\n]*" command_line "${log}")
  string(REPLACE "${ringmul_written}" "" command_line "${command_line}")
  set(unmet "")
  set(hidden "")
  foreach(name IN LISTS ringmul_requirements)
    if(ringmul_hidden_flags_${name} AND command_line MATCHES "${ringmul_hidden_flags_${name}}")
      list(APPEND hidden ${name})
    endif()
    if(name IN_LIST hidden OR NOT output MATCHES "meets_${name}_")
      list(APPEND unmet ${name})
    endif()
  endforeach()
  set(complaint "")
  if(NOT status EQUAL 0)
    string(REGEX MATCH "[^\n]*error[^\n]*" complaint "${log}\nerror: ${status}")
  endif()
  foreach(result unmet hidden complaint command_line)
    set(${result} "${${result}}" PARENT_SCOPE)
  endforeach()
endfunction()

# The condition of one requirement, with the macro that stands for its hidden flags.
function(ringmul_condition result name)
  set(condition "(${ringmul_condition_${name}})")
  if(ringmul_hidden_flags_${name})
    string(TOUPPER "RINGMUL_FLAGS_BREAK_${name}" macro)
    string(APPEND condition " && !defined(${macro})")
  endif()
  set(${result} "${condition}" PARENT_SCOPE)
endfunction()

# Makes each source of a target stop if its real flags rule the back end out, or if they allow one
# of the FASTER back ends. `hidden` is as from ringmul_probe, and `flags` are those that it was
# given: a hidden flag that was not among them is looked for when CMake knows them all.
function(ringmul_check_when_compiling target backend)
  cmake_parse_arguments("" "" "" "FASTER;HIDDEN;FLAGS" ${ARGN})
  foreach(name IN LISTS ringmul_requirements)
    string(TOUPPER "RINGMUL_FLAGS_BREAK_${name}" macro)
    set(pattern "${ringmul_hidden_flags_${name}}")
    if(name IN_LIST _HIDDEN)
      target_compile_definitions(${target} PRIVATE ${macro})
    elseif(pattern AND NOT "${_FLAGS}" MATCHES "${pattern}")
      set(found "$<FILTER:$<TARGET_PROPERTY:COMPILE_OPTIONS>,INCLUDE,${pattern}>")
      target_compile_definitions(${target} PRIVATE "$<$<BOOL:${found}>:${macro}>")
    endif()
  endforeach()

  set(remedy "auto")
  if(RINGMUL_BACKEND STREQUAL "auto")
    set(remedy "a back end that fits, such as portable: CMake could not see these flags")
  endif()
  set(text "#if 0\n")
  ringmul_requirements_of(names ${backend})
  foreach(name IN LISTS names)
    ringmul_condition(condition ${name})
    string(APPEND text "#elif !(${condition})\n#error \"ringmul: the ${backend} back end "
           "${ringmul_cause_${name}}. Change the flags, or set RINGMUL_BACKEND to ${remedy}.\"\n")
  endforeach()
  foreach(faster IN LISTS _FASTER)
    ringmul_requirements_of(names ${faster})
    list(REMOVE_ITEM names ${ringmul_met_at_run_time})
    set(conditions "")
    foreach(name IN LISTS names)
      ringmul_condition(condition ${name})
      list(APPEND conditions "${condition}")
    endforeach()
    list(JOIN conditions " && " conditions)
    string(APPEND text "#elif ${conditions}\n#error \"ringmul: CMake took the ${backend} back end, "
           "but flags that it could not see allow a faster one. Set RINGMUL_BACKEND=${faster}.\"\n")
  endforeach()
  ringmul_write(requirements.h "${text}#endif\n")
  target_compile_options(${target} PRIVATE "-include${ringmul_written}/requirements.h")
endfunction()
