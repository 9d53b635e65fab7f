"""Tables for the portable C kernels."""

from ringmul.algebra.ntt import centred
from ringmul.generate.machine.builder import chunks
from ringmul.generate.plan import NttPlan


def ntt_roots_header(plan: NttPlan, prefix: str) -> str:
    """Constants for Montgomery multiplication in 32-bit words."""
    ntt, macro = plan.ntt, prefix.upper()
    q = ntt.modulus
    roots = [centred(ntt.root(node) << 32, q) for node in range(ntt.residues)]
    rows = "".join(f"    {', '.join(map(str, row))},\n" for row in chunks(roots, 8))
    return f"""\
#define {macro}_PRIME {q}
#define {macro}_PRIME_INVERSE {pow(q, -1, 1 << 32)}U /* modulo 2^32 */

/* These and the roots are scaled by 2^32. The final scale is 2^32 / {ntt.residues}. */
#define {macro}_ONE ({centred(1 << 32, q)})
#define {macro}_FINAL_SCALE ({centred(pow(ntt.residues, -1, q) << 64, q)})

/* Root k is {ntt.psi}^(k with its {ntt.layers} bits reversed). */
static const int32_t {prefix}_roots[{ntt.residues}] = {{
{rows}}};
"""
