"""What needs the generator, the checker or the lab together: proofs and trials of real files."""
