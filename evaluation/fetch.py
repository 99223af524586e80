"""Downloads the corpora, vocabularies and older releases that tests and benchmarks use.

python -m evaluation.fetch [NAME…]

The names, addresses and licences are in evaluation/downloads.toml. The files go to evaluation/fetched/.
"""

import argparse
import sys
from fnmatch import fnmatchcase
from hashlib import sha256
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from evaluation import data
from lexgraph.errors import SourceError
from lexgraph.files import replacing
from lexgraph.sources import Pin, download


def fetch(name, facts, folder):
    """Take from one download the files that the folder lacks. A file gets its name only if its hash fits."""
    wanted = {folder / file: part for file, part in facts["files"].items() if not (folder / file).exists()}
    if not wanted:
        return
    archive = folder / "archives" / f"{name}.zip"
    known = {key: value for key, value in facts.items() if key != "files"}
    try:
        download([Pin(name, version="", file=archive.name, **known)], archive.parent)
    except SourceError as error:
        cause = str(error).partition(". ")[0]  # the rest is advice on builds
        raise SourceError(f"{cause}. Try again, or save {facts['address']} as {archive}") from error
    try:
        with ZipFile(archive) as whole:
            for path, part in wanted.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(path) as file:
                    if (found := take(whole, part, file)) != part["sha256"]:
                        raise BadZipFile(f"the hash of {path.name} is {found}, not {part['sha256']}")
    except BadZipFile as error:
        raise SourceError(f"{archive} is not as pinned: {error}. Delete it to download it again") from error
    archive.unlink()


def take(whole, part, file):
    """Write the member, or a zip of the members, and return the hash that downloads.toml describes."""
    members = {name.partition("/")[2]: name for name in whole.namelist() if not name.endswith("/")}
    if "member" in part:
        if part["member"] not in members:
            raise BadZipFile(f"it has no {part['member']}")
        file.write(content := whole.read(members[part["member"]]))
        return sha256(content).hexdigest()
    digest = sha256()
    with ZipFile(file, "w", ZIP_DEFLATED) as smaller:
        for path, name in sorted(members.items()):
            if any(fnmatchcase(path, pattern) for pattern in part["members"]):
                smaller.writestr(name, content := whole.read(name))
                digest.update(f"{sha256(content).hexdigest()}  {path}\n".encode())
    return digest.hexdigest()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(data.DOWNLOADS))
    names = parser.parse_args(arguments).names
    if unknown := set(names) - set(data.DOWNLOADS):
        parser.error(f"there is no download {min(unknown)}; there are {', '.join(data.DOWNLOADS)}")
    status = 0
    for name in names or data.DOWNLOADS:
        facts = data.DOWNLOADS[name]
        try:
            fetch(name, facts, data.FETCHED)
        except (SourceError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            status = 1
        else:
            print(f"{facts['title']}. Credit: {facts['credit']}. Licence: {facts['licence']}.")
    return status


if __name__ == "__main__":
    sys.exit(main())
