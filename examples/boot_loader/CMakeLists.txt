cmake_minimum_required(VERSION 3.18)
project(boot_loader C)

set(PUBLIC_KEY "" CACHE FILEPATH "The signer's ML-DSA-65 public key, as 1,952 raw bytes")
if(NOT EXISTS "${PUBLIC_KEY}")
  message(FATAL_ERROR "Set PUBLIC_KEY to the file of a raw ML-DSA-65 public key.")
endif()
file(READ "${PUBLIC_KEY}" key HEX)
string(REGEX REPLACE "(..)" "0x\\1," key "${key}")
file(CONFIGURE OUTPUT public_key.inc CONTENT "${key}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PUBLIC_KEY}")

set(RINGMUL_FAMILIES mldsa CACHE STRING "")
set(RINGMUL_PROFILE size CACHE STRING "")
add_subdirectory(../.. ringmul EXCLUDE_FROM_ALL)

foreach(program loader application)
  add_executable(${program} ${program}.c)
  target_link_options(${program} PRIVATE -nostartfiles --specs=nano.specs -Wl,--gc-sections
                      -T${PROJECT_SOURCE_DIR}/memory.ld)
endforeach()
target_link_libraries(loader PRIVATE ringmul::ringmul)
target_include_directories(loader PRIVATE "${PROJECT_BINARY_DIR}")
target_link_options(loader PRIVATE LINKER:--defsym=program_start=0)
target_link_options(application PRIVATE LINKER:--defsym=program_start=0x10000)

# The image fills its slot, so that no byte of the slot goes unsigned.
add_custom_command(TARGET application POST_BUILD
                   COMMAND "${CMAKE_OBJCOPY}" -O binary --gap-fill 0xFF --pad-to 0x20000
                           $<TARGET_FILE:application> image.bin)
