"""ringmul inspect"""

import json

import click

from ringmul.cli import streams
from ringmul.cli.key_options import load, password_option, scheme_option


@click.command()
@click.argument("file", type=streams.FILE, required=False)
@click.option("--key", "--in", "key", type=streams.FILE, help="The same as FILE.")
@scheme_option
@password_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def inspect(
    file: str | None, key: str | None, scheme: str | None, password_file: str | None, as_json: bool
) -> None:
    """Check a key file and say what it holds.

    It prints nothing secret. The two keys of a pair have the same fingerprint, the SHA-256 of the
    raw public key. - is the standard input.

    \b
    Examples:
      ringmul inspect key.pem
      ringmul inspect pk.bin --scheme kyber768 --json
    """
    name = file or key
    if not name or (file and key):
        raise click.UsageError("Give one key file.")
    found = load(name, scheme, password_file=password_file)
    public = found.public_key
    facts = {
        "scheme": public.scheme.name,
        "kind": "public" if public is found.key else "private",
        "encoding": found.encoding,
        "container": found.container,
        "form": found.form,
        "fingerprint": public.fingerprint(),
    }
    if as_json:
        click.echo(json.dumps(facts, indent=2))
    else:
        click.echo("\n".join(f"{label:<12} {value}" for label, value in facts.items() if value))
