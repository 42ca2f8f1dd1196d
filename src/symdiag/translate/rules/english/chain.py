"""The walk through a chain: who `it` is, which cases are open, and what has been taken back."""

from collections.abc import Sequence

from symdiag.logic.program import Opaque, Role, Statement, Withdrawal
from symdiag.logic.terms import TRUE, App, Term, conjoin, conjuncts, negate, substitute
from symdiag.translate.rules.english.assertions import Assertions
from symdiag.translate.rules.english.discourse import Link
from symdiag.translate.rules.english.draft import Draft, not_read
from symdiag.translate.rules.english.grammar import Break, TooHardError
from symdiag.translate.rules.english.meaning import PRONOUN, choice, claimed, is_modal
from symdiag.translate.rules.english.pieces import Cutter, Piece, Use
from symdiag.translate.rules.english.puzzle import Puzzle
from symdiag.translate.rules.english.text import talk
from symdiag.translate.rules.english.text import vocabulary as v
from symdiag.translate.rules.english.text.tokens import Sentence, Words, label_of, phrase_at, sentences, source

_CONCLUDING_SENTENCES = 2
_MAX_ANTECEDENTS = 6


class ChainReader:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._grammar = puzzle.grammar
        self._assertions = Assertions(puzzle.grammar, puzzle.question)
        self._cutter = Cutter(puzzle.grammar, self._assertions)
        self._draft = Draft()
        self._step, self._text = 0, ""
        self._known = {part for given in puzzle.givens for part in conjuncts(given.literal)}
        self._topic: Term | None = None
        """The last claim that named anyone."""
        self._case: Statement | None = None
        """The assumption that the literal reading is under."""
        self._open: set[Term] = set()
        """Whatever was supposed, and has not since been denied."""
        self._adrift = False
        """Something was supposed in words that were not read, so the rest may be hypothetical."""
        self._introduced = 0
        """The last step that an unread heading may govern."""
        self._provisional: list[str] = []
        """Claims that something cannot be known. If the chain goes on deducing, they meant `not yet`."""
        self._deduced: list[str] = []
        self._tried: list[str] = []
        """The claims from the first that came with no reason, which may have been a trial."""
        self._latest: list[Statement] = []
        """The claims of the last sentence that made any."""
        self._is_fresh = True
        """Whether this sentence has yet to make one."""

    def read(self, steps: Sequence[str]) -> Draft:
        parted = [list(sentences(text)) for text in steps]
        remaining = sum(map(len, parted))
        is_led_into = was_item = False  # a heading's scene lasts through the list under it
        for self._step, (self._text, found) in enumerate(zip(steps, parted, strict=True), 1):
            for sentence in found:
                self._assertions.concluding = remaining <= _CONCLUDING_SENTENCES
                remaining -= 1
                self._assertions.last_words = () if remaining or sentence.bullet or is_led_into else sentence.words
                if not (is_led_into or (sentence.bullet and was_item)):
                    self._grammar.enter(Break.SENTENCE)
                self._sentence(self._spelt_out(sentence), ends_step=sentence is found[-1])
                was_item = bool(sentence.bullet) and (is_led_into or was_item)
                is_led_into = sentence.tokens[-1].word == ":"
        return self._draft

    def _spelt_out(self, sentence: Sentence) -> Sentence:
        """Under `From left to right:`, the item `2. Ann` says that Ann is second."""
        digits = sentence.bullet.strip("().")
        left_out = self._grammar.list_item(int(digits), sentence.words) if digits.isdecimal() else ()
        return sentence._replace(
            tokens=[*(sentence.tokens[0]._replace(word=word) for word in left_out), *sentence.tokens]
        )

    def _sentence(self, sentence: Sentence, *, ends_step: bool) -> None:
        words = sentence.words
        if sentence.asks:
            self._adrift |= words[0] in talk.WONDERING or "if" in words
            self._introduced = self._step + ends_step if words[0] in v.AUXILIARIES else self._introduced
            self._reconsider(words)
            return
        try:
            pieces = self._cutter.pieces(sentence.tokens, ends_step=ends_step)
        except TooHardError:
            self._grammar.enter(Break.UNREAD)
            pieces = [Piece(Use.UNREAD, sentence.tokens, Link.NONE)]
        self._is_fresh = True
        for piece in pieces:
            if piece.use is not Use.PLAN and not (piece.use is not Use.UNREAD and self._claim(piece, pieces)):
                self._unread(piece)
        if words[-1] == ":" and (not pieces or pieces[-1].use in (Use.UNREAD, Use.PLAN)):
            is_open = not talk.MENTIONING.isdisjoint(words) if not pieces else not talk.SCOPING.isdisjoint(words)
            self._introduced = self._step + ends_step if is_open else self._introduced

    # What was read

    def _claim(self, piece: Piece, sentence: list[Piece]) -> bool:
        formula = self._resolved(piece, sentence)
        found = formula and claimed(formula)
        if not formula or not found:
            return False
        literal, charitable, is_tentative = found
        if literal == TRUE:
            return True
        if self._grammar.antecedents(literal, ""):
            self._topic = literal
        quote = source(self._text, piece.tokens)
        if piece.use is Use.SUPPOSITION:
            self._case = self._draft.add(Role.ASSUME, self._step, literal, quote)
            self._draft.doubtful.add(self._case.id)
            self._open.add(literal)
            return True
        self._open.discard(negate(literal))
        is_answer = piece.use is Use.ANSWER
        if self._case and (is_answer or negate(literal) == self._case.formula):
            self._case = None
        uses = (self._case.id,) if self._case else ()
        statement = self._draft.add(Role.ANSWER if is_answer else Role.CLAIM, self._step, literal, quote, uses)
        self._latest, self._is_fresh = [statement] if self._is_fresh else [*self._latest, statement], False
        self._draft.kinder[statement.id] = charitable
        if piece.is_doubtful or is_tentative or self._is_hypothetical(piece) or self._restates_question(statement):
            self._draft.doubtful.add(statement.id)
        is_reasoned = literal in self._known or any(each.link in (Link.THEREFORE, Link.BECAUSE) for each in sentence)
        (self._deduced if is_reasoned and not self._tried else self._tried).append(statement.id)
        self._note(statement)
        return True

    def _is_hypothetical(self, piece: Piece) -> bool:
        if piece.use is Use.ANSWER and self._assertions.concluding:
            return False
        return self._adrift or bool(self._open) or self._step <= self._introduced or "would" in piece.words

    def _restates_question(self, statement: Statement) -> bool:
        is_first = len(self._draft.statements) == 1 and not self._assertions.concluding
        return is_first and statement.formula == self._puzzle.question.proposition

    def _note(self, statement: Statement) -> None:
        formula = statement.formula
        if is_modal(formula):
            self._provisional += [statement.id] * (statement.role is Role.CLAIM)
            return
        if statement.role is Role.CLAIM and formula not in self._known:
            self._draft.doubtful.update(self._provisional)
            self._provisional.clear()
        match formula:
            case App("implies", (condition, _)) if not self._known.issuperset(conjuncts(condition)):
                self._open |= {condition} if formula not in self._known else set()
        if statement.id not in self._draft.doubtful:
            self._known.update(conjuncts(formula))

    def _resolved(self, piece: Piece, sentence: list[Piece]) -> Term | None:
        """The piece's formula, with one reading for each thing that its pronoun could stand for."""
        formula = piece.formula
        if PRONOUN.name not in formula.names:
            return formula
        pronouns = {word for word in piece.words if word in v.PRONOUNS}
        if len(pronouns) != 1:
            return None
        (pronoun,) = pronouns
        antecedents = self._grammar.antecedents
        earlier = antecedents(self._topic, pronoun) if self._topic else []
        inner = antecedents(formula, "") if not v.CONDITIONALS.isdisjoint(piece.words) else []
        ahead = sentence[1:2] if piece is sentence[0] and piece.link is Link.BECAUSE else []
        meant = list(dict.fromkeys([*inner, *earlier, *(term for p in ahead for term in antecedents(p.formula, ""))]))
        ways = [substitute(formula, {PRONOUN.name: term}) for term in meant]
        if not 0 < len(ways) <= _MAX_ANTECEDENTS:
            return None
        return choice("pronoun", *([conjoin(ways), *ways] if pronoun == "they" else ways))

    # What was not

    def _unread(self, piece: Piece) -> None:
        words = piece.words
        mentioned = self._grammar.mentioned(words)
        lack = next((at for at in range(2, len(words) + 1) if self._assertions.is_ignorance(words[:at])), 0)
        symbols = () if lack else tuple(mentioned)
        self._draft.opaques.append(Opaque(self._step, not_read(source(self._text, piece.tokens)), symbols))
        self._topic = None if mentioned else self._topic
        refers = bool(mentioned) or any(label_of(word) or word in talk.REFERRING for word in words)
        tries = refers and not talk.TRYING.isdisjoint(words[:lack] if lack else words)
        is_heading = label_of(words[0]) or words[0] == "option"
        if tries or is_heading or piece.use is Use.SUPPOSITION or not talk.SUPPOSING.isdisjoint(words):
            self._adrift, self._case = True, None
        self._reconsider(words)

    def _reconsider(self, words: Words) -> None:
        """A chain that doubts itself is not held to what it said. One that meets a conflict drops what it tried."""
        denies = any(phrase_at(words, talk.DENIALS, at) for at in range(len(words)))
        conflicts = not talk.CONFLICTS.isdisjoint(words) and v.NEGATIONS.isdisjoint(words)
        doubts = not talk.SECOND_THOUGHTS.isdisjoint(words)
        if not (denies or conflicts or doubts):
            return
        self._draft.doubtful.update(self._tried, (each.id for each in self._latest), self._deduced if doubts else ())
        self._tried, self._deduced = [], [] if doubts else self._deduced
        if not self._case and not talk.RETRACTIONS.isdisjoint(words) and v.NEGATIONS.isdisjoint(words):
            self._draft.withdrawals += [Withdrawal(self._step, each.id) for each in self._latest]
            self._latest = []
        self._case = None
