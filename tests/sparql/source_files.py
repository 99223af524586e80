"""The real sources, read with none of lexgraph's code, for answers to check the graph against."""

import csv
import io
import json
import re
import zipfile
from collections import defaultdict
from functools import cached_property
from types import SimpleNamespace

from lxml import etree

REPAIRS = {
    "check.xml": (b'end="4">in</rel>', b'end="4">in</arg>'),
    "rend.xml": (b"src=COCA Corpus, Biblical reference>", b'src="COCA Corpus, Biblical reference">'),
    "AMR-UMR-91-rolesets.xml": (b"</example>\n      </example>", b"</example>"),
}
ARTICLES = [
    "a",
    "an",
    "the",
    "one's",
    "someone's",
    "somebody's",
    "my",
    "your",
    "his",
    "her",
    "its",
    "our",
    "their",
]


def words(text):
    """Of a lemma or a name, whatever its letter case, separators and articles."""
    first, *others = re.findall(r"[^\s_.:-]+", text.lower()) or [""]
    return (first, *(word for word in others if word not in ARTICLES))


def folded(name):
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def squeezed(text):
    return " ".join((text or "").split())


class SourceFiles:
    def __init__(self, folder):
        self.folder = folder

    def files(self, archive, pattern):
        with zipfile.ZipFile(next(self.folder.glob(archive))) as found:
            for name in sorted(found.namelist()):
                if re.search(pattern, name):
                    yield name.rpartition("/")[2], found.read(name)

    def documents(self, archive, pattern):
        parser = etree.XMLParser(remove_comments=True)
        for name, data in self.files(archive, pattern):
            yield name, etree.fromstring(data.replace(*REPAIRS.get(name, (b"", b""))), parser)

    def table(self, name):
        [(_, data)] = self.files("finnish-*.zip", f"gen_lemmas/{name}.tsv$")
        return list(csv.DictReader(io.StringIO(data.decode()), delimiter="\t", quoting=csv.QUOTE_NONE))

    def _rolesets(self, archive, pattern):
        bearers = defaultdict(list)
        for name, root in self.documents(archive, pattern):
            for element in root.iter("roleset"):
                bearers[element.get("id").strip()].append((name, element))
        found = {}
        for id, rivals in bearers.items():
            # Of two with one id, that in the file named after it keeps it, and then one in `frames/`.
            rivals.sort(key=lambda rival: (rival[0] != f"{id.rpartition('.')[0]}.xml", "AMR-" in rival[0]))
            for number, (name, element) in enumerate(rivals, 1):
                found[id if number == 1 else f"{id}~{number}"] = _roleset(name, element)
        return found

    @cached_property
    def rolesets(self):
        return self._rolesets("propbank-c66e0cc.zip", r"/frames/[^/]+\.xml$|/AMR-UMR-91-rolesets.xml$")

    @cached_property
    def nouns(self):
        return self._rolesets("nombank-*.zip", r"/frames/[^/]+\.xml$")

    @cached_property
    def framesets(self):
        return {f"{row['base'].lower()}.{row['number']}": row for row in self.table("pb-defs")}

    @cached_property
    def classes(self):
        found = {}

        def add(element, parent):
            id = element.get("ID")
            roles = dict(parent.roles) if parent else {}
            for role in element.xpath("THEMROLES/THEMROLE | THEMROLE"):
                if roles.get(role.get("type").strip(), ("",))[0] != id:
                    roles[role.get("type").strip()] = id, role
            found[id] = this = SimpleNamespace(
                id=id,
                lineage=[id, *(parent.lineage if parent else [])],
                roles=roles,
                members=[(m.get("name").strip().lstrip("?"), m) for m in element.xpath("MEMBERS/MEMBER")],
                frames=[*(parent.frames if parent else []), *element.xpath("FRAMES/FRAME")],
            )
            for subclass in element.xpath("SUBCLASSES/VNSUBCLASS | VNSUBCLASS"):
                add(subclass, this)

        for _, root in self.documents("verbnet-ae8e9cf.zip", r"/verbnet3.4/[^/]+\.xml$"):
            add(root, None)
        return found

    def family(self, id):
        return [each for each in self.classes.values() if id in each.lineage]

    @cached_property
    def frames(self):
        return {
            root.get("name"): SimpleNamespace(
                elements=[element.get("name") for element in root.iterfind("{*}FE")],
                units=[(unit.get("name"), unit.get("POS").lower()) for unit in root.iterfind("{*}lexUnit")],
            )
            for _, root in self.documents("framenet-*.zip", r"/frame/[^/]+\.xml$")
        }

    @cached_property
    def semlink(self):
        [(_, data)] = self.files("semlink-*.zip", "instances/pb-vn2.json$")
        return json.loads(data)

    @cached_property
    def stated(self):
        """By relation, then by the keys of the two ends: the sources that state PropBank's links."""
        links = defaultdict(lambda: defaultdict(set))
        frames = {folded(name): name for name in self.frames}
        for id, roleset in self.rolesets.items():
            for said in self.class_statements[id]:
                links["verbClass"][f"pb:{id}", f"vn:{said.verb_class}"].add(said.source)
                for member in said.members:
                    links["classMember"][f"pb:{id}", f"vn:{member}"].add(said.source)
                if said.role:
                    ends = f"pb:{id}.{said.argument}", f"vn:{said.verb_class}.{said.role}"
                    links["thematicRole"][ends].add(said.source)
            for argument, link in roleset.links:
                frame = frames.get(folded(link.get("class", "")))
                if frame and link.get("resource").lower() == "framenet":
                    links["frame"][f"pb:{id}", f"fn:{frame}"].add("propbank")
                    for element in self.frames[frame].elements if argument else ():
                        if folded(element) == folded(link.text):
                            links["frameElement"][f"pb:{id}.{argument}", f"fn:{frame}.{element}"].add(
                                "propbank"
                            )
        return links

    @cached_property
    def class_statements(self):
        """For each roleset, what is said of it and VerbNet, by the rules under Links in docs/findings.md."""
        named = {name: id for id in self.classes for name in (id.lower(), re.sub(r"^\D*", "", id))}
        members = defaultdict(list)
        for each in self.classes.values():
            seen = defaultdict(int)
            for verb, _ in each.members:
                seen[verb] += 1
                part = re.sub("[. ]", "_", verb) + (f"~{seen[verb]}" if seen[verb] > 1 else "")
                members[each.lineage[-1], folded(verb)].append((each.id, f"{each.id}.{part}"))

        def listed(id, roleset):
            top = self.classes[id].lineage[-1]
            found = [member for verb in roleset.verbs for member in members.get((top, verb), ())]
            return [member for member in found if member[0] == id] or found

        statements = defaultdict(list)
        for id, roleset in self.rolesets.items():
            written = [
                ("propbank", link.get("version", "").endswith("3.4"), link.get("class"), argument, link.text)
                for argument, link in roleset.links
                if link.get("resource").lower() == "verbnet"
            ]
            for number, roles in self.semlink.get(id, {}).items():
                pairs = [("", ""), *((a.upper(), role) for a, role in roles.items())]
                written += [("semlink", False, number, roleset.name_of(a), role) for a, role in pairs]
            written = [
                (source, is_current, re.sub(r"^(\D+\d.*?)(\s*\1)+$", r"\1", name.strip().lower()), *rest)
                for source, is_current, name, *rest in written
            ]
            current = {named.get(name) for _, is_current, name, _, _ in written if is_current}
            for source, is_current, name, argument, role in written:
                verb_class = named.get(name)
                if argument is None or (is_current and not verb_class):
                    continue
                near = verb_class or named.get(re.sub(r"^\D*", "", name).partition("-")[0])
                own = listed(near, roleset) if near else []
                if not verb_class and own:
                    own = listed(own[0][0], roleset)
                if not verb_class or verb_class not in current:
                    if not own:
                        continue
                    verb_class = own[0][0]
                roles = {folded(name): name for name in self.classes[verb_class].roles}
                statements[id].append(
                    SimpleNamespace(
                        source=source,
                        is_current=is_current,
                        verb_class=verb_class,
                        members=[key for _, key in own],
                        argument=argument,
                        written_role=role if argument else "",
                        role=roles.get(folded(role)) if argument else None,
                    )
                )
        return statements


def _roleset(file, element):
    roles, links = {}, [("", link) for link in element.iterfind("lexlinks/lexlink")]
    for role in element.iterfind("roles/role"):
        number, tag = role.get("n").upper(), role.get("f", "").strip(" -").upper()
        name = f"ARGM-{tag}" if number == "M" and tag else f"ARG{number}"
        name += "~2" if name in roles else ""
        roles[name] = squeezed(role.get("descr"))
        links += [(name, link) for link in role.iter("rolelink") if squeezed(link.text)]
    aliases = [(squeezed(alias.text), alias.get("pos")) for alias in element.iterfind("aliases/alias")]

    def name_of(argument):
        return argument and next((n for n in roles if n == argument or n.startswith(f"{argument}-")), None)

    return SimpleNamespace(
        file=file,
        element=element,
        description=squeezed(element.get("name")) or None,
        aliases=aliases,
        verbs=list(dict.fromkeys(map(folded, [a for a, _ in aliases] or [element.getparent().get("lemma")]))),
        roles=roles,
        links=links,
        name_of=name_of,
    )
