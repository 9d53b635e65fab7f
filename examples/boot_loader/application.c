#include "program.h"

void reset(void) {
    stop("The application runs.", 1);
}
