set(cpu_flags "-mcpu=cortex-m23 -mfloat-abi=soft")
include("${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake")
