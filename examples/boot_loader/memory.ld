/* 64 KiB of flash each for the loader and the image, and then the image's signature. */
MEMORY {
    FLASH (rx) : ORIGIN = program_start, LENGTH = 64K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4K
}
image_start = 0x10000;
image_end = 0x20000;
image_signature = 0x20000;
stack_end = ORIGIN(RAM) + LENGTH(RAM);

ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
    .ARM.exidx : { *(.ARM.exidx*) } > FLASH
    .data : { *(.data*) *(.bss*) } > RAM
    ASSERT(SIZEOF(.data) == 0, "these programs have no start-up code for variables")
}
