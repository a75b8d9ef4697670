"""The nudgelab command."""

import argparse
import sys

from .cases import command as cases
from .errors import UserError


def main() -> None:
    parser = argparse.ArgumentParser(prog="nudgelab")
    cases.add_arguments(parser.add_subparsers(required=True).add_parser("cases"))
    arguments = parser.parse_args()
    try:
        arguments.run(arguments)
    except UserError as error:
        sys.exit(f"nudgelab: {error}")
