/* The start of the `virt` board's RAM, where it jumps at reset. QEMU loads each section in place
 * and starts with zeroed RAM, so nothing is copied. */
MEMORY {
    CODE (rx) : ORIGIN = 0x80000000, LENGTH = 1M
    DATA (rw) : ORIGIN = 0x80100000, LENGTH = 1M
}
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.reset)) *(.text*) *(.rodata*) *(.srodata*) } > CODE
    .stack (NOLOAD) : {
        . += 4K;
        driver_stack_end = .;
    } > DATA
    .data : { *(.data*) *(.sdata*) } > DATA
    .bss (NOLOAD) : { *(.sbss*) *(.bss*) *(COMMON) } > DATA
}
