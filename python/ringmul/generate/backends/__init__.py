"""From plans to machine code, one package for each instruction set."""
