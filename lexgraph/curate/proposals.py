"""Starting a lexicon: rolesets are proposed in bulk, and each is accepted as a draft, corrected or rejected.

A proposal is not in the graph. An acceptance is noted first and its drafts are saved second, and it counts
only while they exist. So after a kill between the two, or when a draft is deleted, the proposal waits again.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from lexgraph import places
from lexgraph.curate import draft as rules
from lexgraph.curate import draft_file, proposal_file, saving
from lexgraph.curate.draft import Draft
from lexgraph.curate.drafts import MAX_BATCH, Drafts
from lexgraph.curate.proposal_file import Correction, Decision, Judged, ProposedRoleset
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import GraphReader, browse
from lexgraph.graph.links import Threshold
from lexgraph.graph.wordnets import translated_verbs, wordnet_of
from lexgraph.ids import id_of, prefix_of
from lexgraph.languages import covers, language_tag
from lexgraph.listing import Listing, cut, some
from lexgraph.places import PathLike
from lexgraph.tabular import Cells
from lexgraph.text import search_key
from lexgraph.usage import VerbUse

# A proposal is `covered` if a roleset of its verb already translates its origin or a paraphrase.
STATUSES = ("waiting", "accepted", "rejected", "covered")

Named = str | ProposedRoleset | Iterable[str | ProposedRoleset]
ReadUses = Callable[[Iterable[PathLike], str, Counter[str]], Iterable[VerbUse]]


class ProposalList(Listing[ProposedRoleset]):
    def cells(self) -> Cells:
        columns = ("id", "verb", "origin", "description", "instances", "confidence", "status", "roleset")
        rows = (
            (
                *(getattr(one, name) for name in columns),
                "; ".join(f"{role.label} {role.description}" for role in one.roles),
                *(" ".join(one.paraphrases), " ".join(one.overlapping)),
                *(one.evidence, next(iter(one.examples), ""), one.correction.note),
            )
            for one in self
        )
        return (*columns, "roles", "paraphrases", "overlapping", "evidence", "example", "note"), rows


class Started(NamedTuple):
    language: str
    verbs: int
    counts: Counter[str]  # of the proposals, by status
    has_wordnet: bool
    left_out: Counter[str]  # by what they are, such as `instances that are not verbs`


class Proposals:
    """The workspace's proposed rolesets. One is named by its id, `comprar=buy.01`, or by its verb alone."""

    def __init__(self, graph: GraphReader, read_uses: ReadUses) -> None:
        self.graph, self._read_uses = graph, read_uses
        self.workspace = places.workspace_folder(graph.workspace)

    def start(
        self, language: str, corpora: PathLike | Iterable[PathLike] = (), wordnet: bool = True
    ) -> Started:
        """Propose rolesets from corpora, by name or path, and from the language's wordnet if there is one.

        These take the place of the language's earlier proposals. What you have decided stays decided.
        """
        from lexgraph.curate.proposing import SenseFinder

        language, connection, left_out = language_tag(language), self.graph.connection, Counter[str]()
        given = list(corpora) if isinstance(corpora, Iterable) and not isinstance(corpora, str) else [corpora]
        if covers(language, "en"):
            raise LexgraphError(
                "English has PropBank; `lexgraph expand` proposes rolesets for verbs that it lacks"
            )
        found = wordnet_of(connection, language) if wordnet else None
        if not found and not given:
            others = ", ".join(tag for tag in browse.wordnet_languages(connection) if tag != "en") or "none"
            lack = f"the graph has no wordnet for {language} (it has {others}), so " if wordnet else ""
            raise LexgraphError(f"{lack}name a corpus whose verbs are labelled with English rolesets")
        proposal_file.load_decisions(self.workspace)  # refuse a bad file before the work
        finder = SenseFinder(connection, found, self._read_uses(given, language, left_out) if given else ())
        proposed = finder.proposals(language, finder.verbs(), left_out)
        if not proposed:
            raise LexgraphError(
                f"nothing can be proposed for {language}: no verb of it leads to an English roleset"
            )
        with saving.changing(self.workspace):
            proposal_file.save(self.workspace, language, self._with_decided(language, proposed))
        now = self._current(language)
        counts = Counter(one.status for one in now)
        return Started(language, len({one.verb for one in now}), counts, bool(found), +left_out)

    def _with_decided(self, language: str, proposed: list[ProposedRoleset]) -> Iterator[ProposedRoleset]:
        """A sense that was decided must not come back under another origin, so it keeps its old proposal."""
        decided: dict[str, list[Judged]] = defaultdict(list)
        for _, judged in self._standings(language).values():
            decided[judged.verb].append(judged)
        ids = {judged.id for own in decided.values() for judged in own}
        for one in proposed:
            if one.id in ids or not any(
                one.origin in judged.others or judged.origin in one.others
                for judged in decided.get(one.verb, ())
            ):
                yield one
        if missing := ids - {one.id for one in proposed}:
            yield from (one for one in proposal_file.load(self.workspace, language) if one.id in missing)

    def languages(self) -> list[str]:
        """Those that have been started."""
        return proposal_file.languages(self.workspace)

    def language(self, typed: str) -> str:
        """The started language that this code names."""
        tag, known = language_tag(typed), self.languages()
        found = [tag] if tag in known else [other for other in known if covers(other, tag)]
        if len(found) > 1:
            raise LexgraphError(f"{tag} could be {' or '.join(found)}: name one")
        if not found:
            others = f"; there are some for {', '.join(known)}" if known else ""
            raise LexgraphError(f"nothing is proposed for {tag}: run `lexgraph lexicon start {tag}`{others}")
        return found[0]

    def queue(
        self,
        language: str,
        verbs: str | Iterable[str] = (),
        *,
        status: str = "waiting",
        min_confidence: float | None = None,
        min_instances: int = 0,
        limit: int | None = None,
        skip: int = 0,
    ) -> ProposalList:
        """Commonest first. `status` is one of `STATUSES`, or `all`."""
        if status not in (*STATUSES, "all"):
            raise LexgraphError(f"a proposal is {', '.join(STATUSES)} or `all`, not {status[:60]!r}")
        threshold = Threshold(min_confidence=min_confidence)
        language, named = self.language(language), [verbs] if isinstance(verbs, str) else list(verbs)
        current = self._current(language)
        by_name = _by_name(current) if named else {}
        wanted = {one.id for name in named for one in _called(name, by_name, language)}
        chosen = (
            one
            for one in current
            if status in (one.status, "all") and one.instances >= min_instances
            if threshold.admits("inferred", one.confidence)
            if not wanted or one.id in wanted
        )
        page = cut(chosen, limit, skip)
        return ProposalList(page, page.total, page.skip)

    def accept(
        self,
        language: str,
        proposals: Named,
        *,
        verb: str = "",
        origin: str = "",
        description: str = "",
        roles: Iterable[str] = (),
        counterparts: Mapping[str, str] | None = None,
        remove: Iterable[str | int] = (),
        note: str = "",
    ) -> Decision:
        """Save them as drafts. The other arguments correct a single one, as they do in `Drafts.create`.

        `remove` holds labels of the origin's roles, and numbers of examples, counted from 1.
        """
        crossed, unwanted = tuple((counterparts or {}).items()), tuple(map(str, remove))
        correction = Correction(note, verb, origin, description, tuple(roles), crossed, unwanted)
        found = self.find(language, proposals)
        if any(correction[1:]) and len(found) > 1:
            raise LexgraphError(f"a correction is for one proposal, and these are {len(found):,}")
        return self.decide("accepted", [(one, correction) for one in found])

    def reject(self, language: str, proposals: Named, *, note: str = "") -> Decision:
        return self.decide("rejected", [(one, Correction(note)) for one in self.find(language, proposals)])

    def find(self, language: str, proposals: Named) -> list[ProposedRoleset]:
        """As they stand now. A verb alone names its only proposal, or its only waiting one."""
        language = self.language(language)
        by_name = _by_name(self._current(language))
        found = {}
        for named in [proposals] if isinstance(proposals, str | ProposedRoleset) else proposals:
            if not isinstance(named, str) and named.language != language:
                raise LexgraphError(f"{named.id} was proposed for {named.language}, not for {language}")
            name = named if isinstance(named, str) else named.id
            fitting = _called(name, by_name, language)
            fitting = [one for one in fitting if one.status == "waiting"] or fitting
            if len(fitting) > 1:
                raise LexgraphError(f"{name} could be {some([one.id for one in fitting])}: name one")
            found[fitting[0].id] = fitting[0]
        return list(found.values())

    def decide(self, verdict: str, chosen: Sequence[tuple[ProposedRoleset, Correction]]) -> Decision:
        """Accept or reject proposals of one language, each with its own correction: all of them, or none."""
        if not chosen:
            raise LexgraphError(f"there is no proposal to be {verdict}")
        language = chosen[0][0].language
        judged = [
            Judged(
                one.verb,
                one.origin,
                one.others,
                typed._replace(note=saving.one_line(typed.note, "the note")),
            )
            for one, typed in chosen
        ]
        if repeated := self._repeated(language, verdict, judged):
            return repeated
        made: list[Decision] = []

        def record(drafts: Sequence[Draft]) -> None:
            self._check_are_open(language, judged)
            for place, draft in enumerate(drafts):
                judged[place] = judged[place]._replace(draft=draft.id, revision=saving.revision(draft))
            earlier = proposal_file.load_decisions(self.workspace)
            number = max((decision.number for decision in earlier), default=0) + 1
            made.append(Decision(number, language, verdict, tuple(judged)))
            proposal_file.save_decisions(self.workspace, [*earlier, *made])

        if verdict == "rejected":
            with saving.changing(self.workspace):
                record(())
            return made[0]
        if len(chosen) > MAX_BATCH:
            raise LexgraphError(f"accept at most {MAX_BATCH:,} proposals at once, not {len(chosen):,}")
        drafts = Drafts(self.graph)
        copy_of = cache(lambda id: drafts.copy_of(id, "translation", language))
        patterns = [(typed.verb or one.verb, self._draft(one, typed, copy_of)) for one, typed in chosen]
        try:
            drafts.create_each(patterns, record)
        except saving.GraphBehindError as error:
            error.saved = made[0]
            raise
        return made[0]

    def undo(self, number: int | None = None) -> Decision:
        """Take back the last decision, or that one. It is refused if one of its drafts has been edited."""
        decision = self.last() if number is None else self._numbered(number)
        if not decision:
            raise LexgraphError("there is no decision on a proposal left to undo")
        standing = (one for owner, one in self._standings(decision.language).values() if owner is decision)
        revisions, behind = {one.draft: one.revision for one in standing if one.draft}, None
        drafts = Drafts(self.graph)
        edited = (one.id for one in drafts if revisions.get(one.id, "") not in ("", saving.revision(one)))
        if revisions and (ids := list(edited)):
            raise saving.ConflictError(
                f"undoing decision {decision.number} would lose your later edits to {some(ids, 5)}; "
                "delete a draft yourself, and its proposal waits again"
            )
        try:
            if revisions:
                drafts.delete_each(revisions)
        except saving.GraphBehindError as error:
            behind = error
        undone = decision._replace(is_undone=True)
        with saving.changing(self.workspace):
            every = proposal_file.load_decisions(self.workspace)
            proposal_file.save_decisions(
                self.workspace, (undone if d.number == undone.number else d for d in every)
            )
        if behind:
            behind.saved = undone
            raise behind
        return undone

    def last(self) -> Decision | None:
        """The one that `undo` would take back."""
        return next(
            (d for d in reversed(proposal_file.load_decisions(self.workspace)) if not d.is_undone), None
        )

    def export(self, language: str, path: PathLike, *, notes: bool = False, force: bool = False) -> list[str]:
        """Write the language's drafts as frame files, in a folder or a zip. Returns the files' names."""
        from lexgraph.curate.frame_files import export

        return export(self.graph, language_tag(language), path, notes, force)

    def _numbered(self, number: int) -> Decision:
        for decision in proposal_file.load_decisions(self.workspace):
            if decision.number == number:
                if decision.is_undone:
                    raise LexgraphError(f"decision {number} is undone already")
                return decision
        raise LexgraphError(f"decision {number} is not on record")

    def _standings(self, language: str) -> dict[str, tuple[Decision, Judged]]:
        """By each proposal's id, the decision that holds."""
        last, owners = {}, {}
        for decision in proposal_file.load_decisions(self.workspace):
            for judged in () if decision.is_undone else decision.proposals:
                owners[judged.draft] = judged  # a deleted draft's id may have gone to another
                if decision.language == language:
                    last[judged.id] = decision, judged
        drafts = draft_file.listing(self.workspace)
        return {
            id: (decision, judged)
            for id, (decision, judged) in last.items()
            if not judged.draft or (judged.draft in drafts and owners[judged.draft] is judged)
        }

    def _current(self, language: str) -> list[ProposedRoleset]:
        standings, translated = self._standings(language), translated_verbs(self.graph.connection, language)
        decisions = (d for d in proposal_file.load_decisions(self.workspace) if d.language == language)
        typed = {one.id: one.correction for d in decisions for one in d.proposals if any(one.correction)}
        current = []
        for one in proposal_file.load(self.workspace, language):
            facts: dict[str, Any] = {"correction": typed[one.id]} if one.id in typed else {}
            own = translated.get(one.verb)
            if one.id in standings:
                decision, judged = standings[one.id]
                facts = {"status": decision.verdict, "roleset": judged.draft, "correction": judged.correction}
            elif own and (covering := [own[id] for id in (one.origin, *one.paraphrases) if id in own]):
                facts |= {"status": "covered", "roleset": covering[0]}
            current.append(one._replace(**facts) if facts else one)
        return current

    def _repeated(self, language: str, verdict: str, judged: Sequence[Judged]) -> Decision | None:
        """The decision that says just this already, as when a form is sent twice."""
        standings = self._standings(language)
        decision = standings[judged[0].id][0] if judged[0].id in standings else None
        is_same = (
            decision
            and decision.verdict == verdict
            and [j[:4] for j in decision.proposals] == [j[:4] for j in judged]
        )
        return decision if is_same and all(one.id in standings for one in judged) else None

    def _check_are_open(self, language: str, judged: Iterable[Judged]) -> None:
        standings = self._standings(language)
        for one in judged:
            if one.id in standings and (draft := standings[one.id][1].draft):
                raise saving.ConflictError(f"{one.id} was accepted as {draft}: edit or delete that draft")

    def _draft(self, proposal: ProposedRoleset, typed: Correction, copy_of: Callable[[str], Draft]) -> Draft:
        copy = copy_of(typed.origin.strip() or f"pb:{proposal.origin}")
        origin, labels = copy.origin.key if copy.origin else "", [role.counterpart for role in copy.roles]
        if prefix_of(origin) != "pb":
            raise LexgraphError(
                f"an origin is a roleset of the English PropBank, which {typed.origin} is not"
            )
        unwanted = {item.strip().upper() for item in typed.remove}
        examples = {str(number): text for number, text in enumerate(proposal.examples, 1)}
        if unknown := sorted(unwanted - {*labels, *examples}):
            raise LexgraphError(f"{proposal.id} has no role or example {unknown[0][:60]!r} to remove")
        kept = tuple(role for role in copy.roles if role.counterpart not in unwanted)
        roles = rules.merged(rules.renumbered(kept, dict(typed.counterparts)), typed.roles)
        # The examples have the labels of the proposed origin, which lead to those of the chosen one.
        own = {role.counterpart: role.label for role in roles if role.counterpart}
        if id_of(origin) != proposal.origin and (pairs := self.graph.align(f"pb:{proposal.origin}", origin)):
            own = {pair.left: own[pair.right] for pair in pairs if pair.right in own}
        draft = copy._replace(
            description=typed.description.strip() or copy.description,
            roles=roles,
            examples=tuple(rules.relabelled(text, own) for n, text in examples.items() if n not in unwanted),
            notes=(typed.note, f"Proposed as {proposal.id} by lexgraph lexicon start. {proposal.evidence}"),
        )
        return rules.checked(draft)


def _by_name(proposals: Iterable[ProposedRoleset]) -> dict[str, list[ProposedRoleset]]:
    """Under its id and its verb, as they are written and as they may be typed."""
    found = defaultdict(list)
    for one in proposals:
        for name in (one.id, one.verb, _loosely(one.id), _loosely(one.verb)):
            found[name].append(one)
    return found


def _loosely(name: str) -> str:
    """It ends in a space, and so is no proposal's exact name."""
    return "=".join(map(search_key, name.split("="))) + " "


def _called(name: str, by_name: Mapping[str, list[ProposedRoleset]], language: str) -> list[ProposedRoleset]:
    if found := by_name.get(name) or by_name.get(_loosely(name)):
        return found
    near = [one.id for one in by_name.get(_loosely(name.partition("=")[0]), ())]
    advice = f"there is {some(near)}" if near else "`lexgraph draft new` drafts a roleset without one"
    raise UnknownIdError(f"no proposal for {language} is called {name[:60]!r}; {advice}")
