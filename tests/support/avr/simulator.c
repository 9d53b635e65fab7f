/* Runs the flash image on its standard input, and prints what that writes to GPIOR0. The core is an
 * ATmega2560 with memory throughout its address space, as external RAM would give it. */
#include <simavr/sim_avr.h>

#include <stdio.h>

enum { GPIOR0 = 0x3E, LAST_ADDRESS = 0xFEFF };

static void print(avr_t *avr, avr_io_addr_t address, uint8_t byte, void *context) {
    (void)avr;
    (void)address;
    (void)context;
    putchar(byte);
}

int main(void) {
    static uint8_t image[256 * 1024];
    avr_t *avr = avr_make_mcu_by_name("atmega2560");
    avr->ramend = LAST_ADDRESS;
    avr_init(avr);
    avr_loadcode(avr, image, (uint32_t)fread(image, 1, sizeof image, stdin), 0);
    avr_register_io_write(avr, GPIOR0, print, NULL);
    int state = cpu_Running;
    while (state == cpu_Running) {
        state = avr_run(avr);
    }
    return state != cpu_Done;
}
