"""FrameNet: the frame stands where a roleset would, and its elements are the roles."""

from collections.abc import Iterator

from lexgraph.annotations.formats import OnError, root_of
from lexgraph.annotations.framenet import Filler, FrameSentence, read_framenet
from lexgraph.archives import InputFile
from lexgraph.corpus.convert.phrases import phrase_argument, voice_of
from lexgraph.corpus.inputs import Options
from lexgraph.corpus.records import Argument, Instance

_POS = {"v": "v", "n": "n", "a": "j"}


def instances(file: InputFile, options: Options, on_error: OnError) -> Iterator[Instance]:
    document = file.name.rpartition("/")[2].removesuffix(".gz").removesuffix(".xml")
    root = root_of(file)
    for number, sentence in enumerate(read_framenet(file, on_error), 1):
        text = " ".join(sentence.words)
        for target in sentence.targets:
            id = f"{root}/{target.id}" if target.id else ""
            if id in options.repeated:
                continue
            lemma, _, pos = target.unit.rpartition(".")
            word = target.words[0]
            yield Instance(
                file.name,
                target.line,
                document,
                number,
                text,
                word + 1,
                "",
                f"fn:{target.frame}",
                options.release or "1.7",
                options.language or "en",
                lemma.partition("[")[0].partition("(")[0].strip(" _").replace(" ", "_").lower(),
                _POS.get(pos, "other"),
                voice_of(sentence.tags, word) if pos == "v" else "",
                id,
                tuple(_argument(sentence, filler, word) for filler in target.fillers),
            )


def _argument(sentence: FrameSentence, filler: Filler, target: int) -> Argument:
    if not filler.words:
        return Argument(filler.element, function="understood")
    argument = phrase_argument(filler.element, sentence.words, sentence.tags, filler.words, target)
    if filler.layer > 1:
        return argument._replace(function="second layer", marker="")
    if filler.function in ("Ext", "Obj"):
        function = "subject" if filler.function == "Ext" else "object"
    elif filler.phrase.startswith(("S", "VP", "QUO")):
        function = "clause"
    else:
        function = "oblique" if filler.phrase.startswith("PP") else "modifier"
    # FrameNet calls the by-phrase of a passive external.
    return argument._replace(function="oblique" if argument.marker == "by" else function)
