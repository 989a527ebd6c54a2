"""Runs one function of the library over files, a batch at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from plainly.errors import InputError
from plainly.files.formats import Format, format_of
from plainly.files.lines import GivenTexts
from plainly.files.options import Caution, Note, ReadOptions, WriteOptions
from plainly.files.reading import input_format, open_table
from plainly.files.source import ByteSource
from plainly.files.table import OutputSpec, RowBatch, Table
from plainly.files.values import Column
from plainly.files.writing import check_output, check_writable_as, open_output, writer_for

Added = Mapping[str, Column]

_PRINTED_AS = {Format.XLSX: Format.CSV, Format.PARQUET: Format.JSONL, Format.JSON: Format.JSONL}


@dataclass(frozen=True)
class Job:
    #: Gives the columns to add for some texts, by name. Takes `lang=` if there is `lang_column`.
    answer: Callable[..., Added]
    read: ReadOptions = field(default_factory=ReadOptions)
    write: WriteOptions = field(default_factory=WriteOptions)
    note: Note = lambda message: None
    #: Is told of the rows that were just written, and the bytes of input that they stand for.
    progress: Callable[[int, float], None] = lambda rows, size: None
    #: Whether to read and write while a batch is worked on.
    overlap: bool = True
    #: The column that has the language of each text.
    lang_column: str | None = None
    #: Whether the answers hide personal details, which the texts beside them would give away.
    masks: bool = False

    def run_on_texts(self, texts: list[str], output: Path | None = None) -> None:
        check_output(output, [], self.write.overwrite)
        kind = self._output_format(output, Format.TXT)
        self._write([GivenTexts(texts, self.read, self.note)], output, kind)

    def run(self, inputs: Sequence[Path | None], output: Path | None = None) -> None:
        """`None` is standard input or output. A folder gets a file for each input."""
        sources = list(map(ByteSource, inputs))
        if output is None or not output.is_dir():
            outputs = {output: sources}
        else:
            outputs = {output / self._name_in_folder(source): [source] for source in sources}
            if len(outputs) < len(sources):
                raise InputError(f"two inputs would have the same name in {output}")
        for path in outputs:
            check_output(path, sources, self.write.overwrite)
        for path, own in outputs.items():
            kind = self._output_format(path, input_format(own[0].path, self.read))
            with ExitStack() as opened:
                tables = [
                    opened.enter_context(
                        open_table(source, self.read, self.note, needs_names=kind.has_header)
                    )
                    for source in own
                ]
                self._write(tables, path, kind)

    def _name_in_folder(self, source: ByteSource) -> str:
        if source.path is None:
            raise InputError("standard input has no name to go by; write it to a file")
        kind = input_format(source.path, self.read)
        written = self.write.format or self._holding_answers(kind)
        if source.parts:
            return f"{source.path.resolve().name.removesuffix('.parquet')}.{written}"
        if written is kind:
            return source.path.name
        plain = source.path.with_suffix("") if source.compression else source.path
        return f"{plain.stem}.{written}"

    def _output_format(self, output: Path | None, like: Format) -> Format:
        readable = _PRINTED_AS.get(like, like)
        kind = self._holding_answers(self.write.format or format_of(output, "--to") or readable)
        if kind is Format.CONLLU and {"lang", "sentences", "tokens"} - set(self._no_answers()):
            raise InputError(
                "only `plainly analyze` writes CoNLL-U, from lang, sentences and tokens"
            )
        check_writable_as(kind, output)
        return kind

    def _holding_answers(self, kind: Format) -> Format:
        """On a line, anything but one text or one list of texts is a JSON object."""
        types = [column.type for column in self._no_answers().values()]
        is_plain = types in ([pa.string()], [pa.list_(pa.string())])
        return Format.JSONL if kind is Format.TXT and not is_plain else kind

    def _no_answers(self) -> Added:
        """The added columns, empty. Asking for them also checks the languages and models."""
        return self.answer(pa.nulls(0, pa.string()))

    def _write(self, tables: Sequence[Table], output: Path | None, kind: Format) -> None:
        prefix = self.write.prefix
        types = {prefix + name: column.type for name, column in self._no_answers().items()}
        spec = OutputSpec(tables, types, self.write, self.note)
        with open_output(output) as stream, closing(writer_for(kind, stream, spec)) as writer:
            for table in tables:
                before = 0.0
                for rows, added, share in self._answered(table):
                    writer.write(table, rows, {prefix + name: added[name] for name in added})
                    stream.flush()
                    self.progress(len(rows.texts), (share - before) * table.source.size)
                    before = share
            writer.finish()
        replaced = spec.added.keys()
        is_kept = (
            it.text_name not in {*replaced, *spec.dropped(it, [it.text_name])} for it in tables
        )
        if self.masks and kind not in (Format.TXT, Format.CONLLU) and any(is_kept):
            self.note(Caution("the output still has the unmasked texts; --drop-text omits them"))

    def _answered(self, table: Table) -> Iterator[tuple[RowBatch, Added, float]]:
        """Each batch with its answers, and the share of the input that is read with it."""
        source, done = table.source, 0

        def answer(rows: RowBatch, share: float) -> tuple[RowBatch, Added, float]:
            nonlocal done
            given = {"lang": table.labels(rows, self.lang_column)} if self.lang_column else {}
            try:
                added = self.answer(rows.texts, **given)
            except InputError as error:  # its index counts from the start of this batch
                raise table.error(
                    f"after {done:,} texts, {error}" if done else str(error)
                ) from None
            done += len(rows.texts)
            return rows, added, share

        with closing(table.batches()) as batches, ThreadPoolExecutor(1, "plainly") as worker:
            if source.is_pipe or not self.overlap:  # a pipe may wait for the answer
                yield from (answer(rows, source.share_read()) for rows in batches)
                return
            earlier = None
            for rows in batches:
                started = worker.submit(answer, rows, source.share_read())
                if earlier:
                    yield earlier.result()
                earlier = started
            if earlier:
                yield earlier.result()
