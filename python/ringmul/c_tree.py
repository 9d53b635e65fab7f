"""Where the C sources and their tables are: in the checkout, or inside an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "c").is_dir()
ROOT = PACKAGE.parents[1] if IN_CHECKOUT else PACKAGE / "c"
