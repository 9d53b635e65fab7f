/* Stands in for src/base/dead_stack.h, whose assembly touches only memory that C cannot reach. */
#define WIPES_DEAD_STACK
#define own_frame() ((uintptr_t)0x100000)
#define wipe_dead_stack(lowest) ((void)(lowest))
