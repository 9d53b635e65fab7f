"""A whole multiplier for any ring: `ringmul plan` and `ringmul generate`.

task -> ranking, over the methods -> program -> sources
"""
